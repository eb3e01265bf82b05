// The stack dump names a pass too, but only by its title, which tells neither
// its name nor its instance. So this bisects with -stop-after.

#include "tool/blame/Crash.h"

#include "tool/interpreter/Program.h"
#include "tool/mir/Parts.h"
#include "tool/mir/Verifier.h"
#include "tool/search/CrashSignature.h"
#include "tool/support/Workers.h"

namespace mirfix {

/// llc verifies nothing between selection and finalize-isel, so our own
/// verifier looks for the first of those stages with the same complaint.
static Error moveIntoSelection(Dumps &Stages, StringRef Complaint,
                               Finding &Found) {
  const LlcPipeline &Pipeline = Stages.pipeline();
  std::optional<size_t> Selected = Pipeline.stageAfter("amdgpu-isel");
  if (!Selected || Found.Bad != Pipeline.stageAfter("finalize-isel"))
    return Error::success();
  while (Found.Bad > *Selected) {
    Expected<std::string> Obstacle =
        Stages.obstacle(Found.Good, Found.Function);
    if (!Obstacle)
      return Obstacle.takeError();
    if (!StringRef(*Obstacle).contains(Complaint))
      break;
    Found.Bad = Found.Good--;
  }
  return Error::success();
}

static bool copiesVectorToScalar(const StageDump &Dump, StringRef Function) {
  const FunctionText *Text = Dump.Functions.lookup(Function);
  if (!Text)
    return false;
  const MirFile &File = *Dump.File;
  auto Copies = runIsolated(File.path(), [&]() -> Expected<bool> {
    auto Parsed = ParsedFile::parse(File, findTargets(File).front(),
                                    indexOf(File, *Text));
    if (!Parsed)
      return Parsed.takeError();
    return takeSnapshot(Parsed->functions().front().MF)->Stage.HasVectorCopies;
  });
  return expectedToOptional(std::move(Copies)).value_or(false);
}

/// The verifier objects to a copy from a VGPR to an SGPR only once the code has
/// left SSA form. The pass at fault is the first that should have left none.
static Error moveToIllegalCopy(Dumps &Stages, Finding &Found) {
  const LlcPipeline &Pipeline = Stages.pipeline();
  std::optional<size_t> First = Pipeline.stageAfter("instruction-select");
  if (!First)
    First = Pipeline.stageAfter("si-fix-sgpr-copies");
  for (size_t Stage = First.value_or(Found.Bad); Stage < Found.Bad; ++Stage) {
    if (Error E = Stages.prepare(Stage))
      return E;
    if (copiesVectorToScalar(Stages.at(Stage), Found.Function)) {
      Found.Good = Stage - 1;
      Found.Bad = Stage;
      break;
    }
  }
  return Error::success();
}

/// The lines of llc's report that say most: the verifier's, or else the cause.
static std::string quoteReport(const LlcRun &Run) {
  constexpr size_t LongestLine = 240;
  StringRef Rest = Run.Messages;
  size_t Complaint = Rest.find("*** Bad machine code");
  if (Complaint != StringRef::npos)
    Rest = Rest.substr(Complaint).split("\n\n").first;
  std::string Lines;
  while (!Rest.empty())
    if (StringRef Line = takeLine(Rest).trim();
        Complaint != StringRef::npos
            ? Line.starts_with("- instruction") || Line.starts_with("- operand")
            : Line.starts_with("LLVM ERROR") || Line.contains("Assertion"))
      Lines += ("  " + Line.take_front(LongestLine) + "\n").str();
  return Lines;
}

Expected<Finding> blameCrash(const Llc &Compiler, const LlcInput &Input,
                             Dumps &Stages, LlcRun Failed) {
  const LlcPipeline &Pipeline = Stages.pipeline();
  // The stage after the last is the assembly, if llc goes that far.
  bool Prints =
      Pipeline.Flags.listingFlag().empty() && !Pipeline.Flags.stopsEarly();
  Finding Found = {.Bad = Pipeline.lastStage() + Prints,
                   .AfterFlags = Pipeline.Flags};
  std::vector<size_t> Open;
  for (size_t Stage = Input.IsMir ? 0 : 1; Stage < Found.Bad; ++Stage)
    Open.push_back(Stage);
  std::optional<size_t> Good;
  while (!Open.empty()) {
    auto Middle = Open.begin() + Open.size() / 2;
    setActivity("looking for the pass that fails");
    auto Flags = Pipeline.flagsFor(Compiler, *Middle);
    if (!Flags)
      return Flags.takeError();
    if (!*Flags) {
      Open.erase(Middle);
      continue;
    }
    Expected<LlcRun> Run = Compiler.run(**Flags, Input);
    if (!Run)
      return Run.takeError();
    if (Run->timedOut())
      return Compiler.failure(*Run, Input);
    if (Run->crashed()) {
      std::tie(Found.Bad, Found.AfterFlags) = std::tuple(*Middle, **Flags);
      Failed = std::move(*Run);
      Open.erase(Middle, Open.end());
    } else {
      Good = *Middle;
      Open.erase(Open.begin(), Middle + 1);
    }
  }
  if (!Good)
    return Compiler.failure(Failed, Input);

  Found.Good = *Good;
  Found.Function = Failed.crashedFunction();
  StringRef Complaint = firstComplaint(Failed.Messages);
  Found.Kind = Complaint.empty() ? Finding::Crash : Finding::VerifierFailure;
  if (!Complaint.empty())
    if (Error E = moveIntoSelection(Stages, Complaint, Found))
      return E;
  if (Complaint == "illegal copy from vector register to SGPR")
    if (Error E = moveToIllegalCopy(Stages, Found))
      return E;
  Found.Pass = Found.Bad > Pipeline.lastStage()
                   ? "amdgpu-asm-printer"
                   : Pipeline.passBefore(Found.Bad).spelling();
  Found.Result = {Verdict::Differs,
                  crashSignature(Failed.Status, Failed.Messages)};
  Found.Remarks = quoteReport(Failed);
  return Found;
}

} // namespace mirfix
