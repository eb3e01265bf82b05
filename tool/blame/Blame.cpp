// A correct call costs three runs of llc: the call itself, which also lists the
// passes, and one each for the first and the last stage.

#include "tool/blame/Blame.h"

#include "tool/blame/Bisect.h"
#include "tool/blame/Crash.h"
#include "tool/support/Workers.h"

namespace mirfix {
namespace {

constexpr StringLiteral Verify = "verify-machineinstrs";

class CallJudge {
public:
  CallJudge(const Llc &Compiler, const LlcInput &Input,
            const BlameOptions &With)
      : Compiler(Compiler), Input(Input), With(With) {}

  Expected<CallFindings> run(const LlcFlags &Flags);

private:
  Error findPipeline(const LlcFlags &Flags, std::optional<LlcRun> &Whole);
  Expected<bool> failsVerifier(std::optional<LlcRun> &Whole);
  Error judgeFailure(Dumps &Stages, std::optional<LlcRun> &Whole);
  Error judgeFunctions(Dumps &Stages, size_t Last);

  const Llc &Compiler;
  const LlcInput &Input;
  const BlameOptions &With;
  CallFindings Result;
  LlcPipeline &Pipeline = Result.Pipeline;
};

} // namespace

/// Sets Whole to the run of the call itself, unless that is the last stage's.
Error CallJudge::findPipeline(const LlcFlags &Flags,
                              std::optional<LlcRun> &Whole) {
  setActivity("compiling");
  bool ListsPasses = !Flags.listingFlag().empty();
  if (ListsPasses)
    Pipeline = LlcPipeline::ofList(Flags);
  if (ListsPasses && !Flags.isOn(Verify))
    return Error::success();
  if (Error E = Compiler.run(ListsPasses ? Flags : withListing(Flags), Input)
                    .moveInto(Whole))
    return E;
  if (ListsPasses)
    return Error::success();

  std::vector<std::string> Listing = Whole->Listing;
  if (Listing.empty() && Whole->crashed())
    if (Error E = listPassesOf(Compiler, Flags).moveInto(Listing))
      return E;
  if (!Listing.empty())
    return LlcPipeline::ofListing(Compiler, Flags, Listing).moveInto(Pipeline);
  if (!Whole->succeeded())
    return Compiler.failure(*Whole, Input);
  return errorIn(Input.Path, Compiler.name() + " lists no passes for "
                                               "-debug-pass=Arguments");
}

/// Invalid code often shows only later, and as another failure. If the verifier
/// objects, the call becomes one that runs it.
Expected<bool> CallJudge::failsVerifier(std::optional<LlcRun> &Whole) {
  if (Pipeline.Flags.has(Verify))
    return false;
  LlcFlags Verifying = Pipeline.Flags.with(Verify);
  Expected<LlcRun> Run = Compiler.run(Verifying, Input);
  if (!Run)
    return Run.takeError();
  if (!Run->crashed() || !StringRef(Run->Messages).contains("Bad machine code"))
    return false;
  Pipeline.Flags = Verifying;
  Whole = std::move(*Run);
  return true;
}

Error CallJudge::judgeFailure(Dumps &Stages, std::optional<LlcRun> &Whole) {
  if (!Whole->timedOut())
    if (Error E = failsVerifier(Whole).takeError())
      return E;
  if (!Whole->crashed())
    return Compiler.failure(*Whole, Input);
  Expected<Finding> Crash = blameCrash(Compiler, Input, Stages, *Whole);
  if (!Crash)
    return Crash.takeError();
  // The passes before it can still be judged, though that clears no function.
  if (Crash->Good > Stages.firstStage())
    if (Error E = judgeFunctions(Stages, Crash->Good))
      return E;
  erase_if(Result.Findings, [&](const Finding &Found) {
    return With.JudgesEachPass ? Found.Pass.empty() : !Found.isFault();
  });
  Result.Findings.push_back(std::move(*Crash));
  return Error::success();
}

Error CallJudge::judgeFunctions(Dumps &Stages, size_t Last) {
  size_t First = Stages.firstStage();
  if (Error E = Stages.prepare({First, Last}))
    return E;
  if (Input.IsMir && !Stages.at(First).File)
    return Compiler.failure(Stages.at(First).Run, Input);
  std::vector<std::string> Functions;
  for (size_t Stage : {First, Last})
    if (const StageDump &Dump = Stages.at(Stage);
        Dump.File && Functions.empty())
      for (const FunctionText &Function : Dump.File->functions())
        Functions.push_back(Function.Name);
  if (Functions.empty() && !Stages.at(Last).File)
    return Compiler.failure(Stages.at(Last).Run, Input);

  std::vector<std::vector<Finding>> Findings(Functions.size());
  if (With.JudgesEachPass)
    if (Error E = judgeEachPass(Stages, Last, Functions).moveInto(Findings))
      return E;
  Expected<std::vector<Verdict>> Overall =
      Stages.compare(First, Last, Functions);
  if (!Overall)
    return Overall.takeError();
  std::optional<Finding> Latest;
  for (auto [Function, Whole, Own] : zip_equal(Functions, *Overall, Findings)) {
    // Steps that pass, or cannot be judged, may still add up to a difference.
    if (Own.empty() || (Whole.Is == Verdict::Differs &&
                        none_of(Own, std::mem_fn(&Finding::isFault)))) {
      auto Found = searchStages(Stages, Last, Function, Whole,
                                Latest ? &*Latest : nullptr);
      if (!Found)
        return Found.takeError();
      if (!Found->front().Pass.empty())
        Latest = Found->front();
      append_range(Own, *Found);
    }
    append_range(Result.Findings, Own);
  }
  return Error::success();
}

Expected<CallFindings> CallJudge::run(const LlcFlags &Flags) {
  std::optional<LlcRun> Whole;
  if (Error E = findPipeline(With.JudgesEachPass && !Flags.has(Verify)
                                 ? Flags.with(Verify)
                                 : Flags,
                             Whole))
    return E;
  Dumps Stages(Compiler, Input, Pipeline, With);
  size_t First = Stages.firstStage(), Last = Pipeline.lastStage();
  auto HasFailed = [&] { return Whole && !Whole->succeeded(); };
  if (!HasFailed() && First < Last) {
    if (Error E = Stages.prepare({First, Last}))
      return E;
    if (!Whole || Stages.at(Last).Run.crashed())
      Whole = Stages.at(Last).Run;
  }
  if (!HasFailed() && First < Last) {
    if (Error E = judgeFunctions(Stages, Last))
      return E;
    // We verify each function that we read.
    if (any_of(Stages.at(Last).Unreadable,
               [](const auto &Entry) { return !Entry.second.empty(); }))
      if (Error E = failsVerifier(Whole).takeError())
        return E;
  }
  if (HasFailed()) {
    Result.Findings.clear();
    if (Error E = judgeFailure(Stages, Whole))
      return E;
  }
  if (!With.JudgesEachPass)
    std::stable_partition(Result.Findings.begin(), Result.Findings.end(),
                          std::mem_fn(&Finding::isFault));
  return std::move(Result);
}

Expected<CallFindings> blameCall(const Llc &Compiler, const LlcInput &Input,
                                 const LlcFlags &Flags,
                                 const BlameOptions &With) {
  return CallJudge(Compiler, Input, With).run(Flags);
}

} // namespace mirfix
