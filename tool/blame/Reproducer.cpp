#include "tool/blame/Reproducer.h"

#include "tool/blame/FaultTest.h"
#include "tool/mir/Parts.h"
#include "tool/reduce/Reducer.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/support/Escape.h"
#include "tool/support/Workers.h"
#include "tool/syntax/Registers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// MIR from one stage, and flags that take it past the guilty pass.
struct Attempt {
  size_t Start;
  LlcFlags Flags;
};

} // namespace

/// The simplest come first. A pass may need what earlier ones leave in memory,
/// as virtregrewriter does, so the later ones start ever further back.
static Expected<std::vector<Attempt>>
listAttempts(const ReproducerRequest &Request, size_t FirstMir) {
  const LlcPipeline &Pipeline = Request.Pipeline;
  size_t Good = Request.Fault.Good, Bad = Request.Fault.Bad;
  bool InPrinter = Bad > Pipeline.lastStage();
  StringRef ListFlag = Pipeline.Flags.listingFlag();
  LlcFlags Base = Pipeline.Flags.withoutPasses();
  std::optional<LlcFlags> Stop = Pipeline.Flags;
  if (!InPrinter) {
    Base = Base.without({"filetype"});
    if (Error E = Pipeline.flagsFor(Request.Compiler, Bad).moveInto(Stop))
      return E;
  }

  std::vector<Attempt> Attempts;
  if (Good < FirstMir)
    return Attempts;
  for (size_t Back = 0, Start = SIZE_MAX; Start != FirstMir;
       Back += 1 + Back / 2) {
    Start = Good - std::min(Back, Good - FirstMir);
    if (!InPrinter && (Back == 0 || !ListFlag.empty())) {
      ArrayRef<LlcPass> Passes =
          ArrayRef(Pipeline.Passes).slice(Start, Bad - Start);
      Attempts.push_back(
          {Start, Base.without({"O2", "global-isel"})
                      .with(ListFlag.empty() ? "run-pass" : ListFlag,
                            join(map_range(Passes, std::mem_fn(&LlcPass::Name)),
                                 ","))});
    }
    if (!ListFlag.empty() || !Stop)
      continue;
    LlcFlags Flags = Stop->without({"start-before", "start-after"});
    Attempts.push_back(
        {Start,
         Start < Pipeline.lastStage()
             ? Flags.with("start-before", Pipeline.Passes[Start].spelling())
             : Flags.with("start-after",
                          Pipeline.passBefore(Start).spelling())});
  }
  return Attempts;
}

/// llc prints no class for a named register that only a stand-in defines, and
/// then nobody can read its output.
static std::string withNumberedRegisters(StringRef Text) {
  MirFile File("", Text);
  EditList Edits;
  for (const FunctionText &Function : File.functions()) {
    RegisterOrder Order;
    auto Mention = [&](const RegisterMention &M) { Order.mention(M.Id); };
    forEachListedMention(Function, Mention);
    forEachLaterMention(Function, Mention);
    unsigned Free = 0;
    for (unsigned Index : seq(Order.size()))
      Free = std::max(Free, decimalValue(Order.name(Index)).value_or(0) + 1);
    forEachLaterMention(Function, [&](const RegisterMention &M) {
      if (!M.Id.Number)
        Edits.push_back(
            File.replace(M.Id.Text, utostr(Free + *Order.find(M.Id))));
    });
  }
  sortEdits(Edits);
  return applyEdits(Text, Edits);
}

/// The dump as llc can read it, with no other function unless OnlyOne is false.
static std::string cutOut(const StageDump &Dump, StringRef Function,
                          bool OnlyOne) {
  const MirFile &File = *Dump.File;
  EditList Edits;
  if (OnlyOne && Dump.Functions.contains(Function))
    Edits = removeOtherFunctions(File, Function);
  sortEdits(Edits);
  std::string Text = repairedForLlc(applyEdits(File.text(), Edits));
  return withNumberedRegisters(StringRef(Text).rsplit("\n# RUN: ").first);
}

static std::string runLine(const LlcFlags &Flags, StringRef Path) {
  return "# RUN: llc " + quoteForLit(Flags.words()) +
         (Path.ends_with(".mir") ? "" : " -x mir") + " -o - %s";
}

/// Checks that are quicker than the real one, and then that one. A run of llc
/// costs several times as much as a pass of the LLVM that we link, which often
/// has the same fault.
static std::vector<FaultCheck> listChecks(const FaultCheck &Real) {
  constexpr unsigned FewRuns = 32;
  std::vector<FaultCheck> Checks;
  if (Real.Fault.Kind == Finding::Compared) {
    FaultCheck Quick = Real;
    if (Quick.Validator.Runs == 0)
      Quick.Validator.Runs = FewRuns;
    std::vector<std::string> Passes =
        splitPassList(Real.Flags.value("run-pass"));
    if (auto Linked =
            expectedToOptional(parsePipeline(printLLVMPasses(Passes)))) {
      Checks.push_back(Quick);
      Checks.back().Linked = std::move(Linked);
    }
    Checks.push_back(Quick);
  }
  Checks.push_back(Real);
  return Checks;
}

static Reproducer finishMir(const Finding &Fault, StringRef Text,
                            size_t Instructions, const Verdict &Shown) {
  auto [Run, Rest] = Text.split('\n');
  StringRef Values = StringRef(Shown.Details).split('\n').first.trim();
  std::string Comment = "The code " + Fault.claim() + ": " +
                        (Values.empty() ? Shown.Summary : Values.str());
  return {(Run + " | FileCheck %s\n\n# " + escapeLine(Comment) + "\n\n" + Rest)
              .str(),
          counted(Instructions, "instruction")};
}

/// Whichever check guides the reducer, the real one must accept the result.
static Expected<Reproducer> reduceMir(const ReproducerRequest &Request,
                                      StringRef Text, const GpuTarget &Target,
                                      const FaultCheck &Real) {
  for (FaultCheck &Check : listChecks(Real)) {
    FaultTest Test(std::move(Check), Request.With.Jobs);
    if (!cantFail(Test.passes(Text)))
      continue;
    ReductionProgress Progress(Test, /*KeepsLines=*/false);
    Progress.setText(Text);
    Expected<std::string> Best = reduce(
        MirFile(Request.Path, Text), Target, Test, Progress,
        [](StringRef) { return Error::success(); }, ReductionGoal::Reviewable);
    if (!Best)
      return Best.takeError();
    if (std::optional<Verdict> Shown = Real.examine(*Best))
      return finishMir(Real.Fault, *Best, Progress.instructions(), *Shown);
  }
  return errorIn(Request.Input.Path,
                 "cannot make a test: llc shows the fault only at times");
}

Expected<Reproducer> makeReproducer(const ReproducerRequest &Request) {
  const auto &[Compiler, Input, Pipeline, Fault, With, Path] = Request;
  Dumps Stages(Compiler, Input, Pipeline, With);
  auto Attempts =
      listAttempts(Request, Stages.firstStage() + Stages.hasReference());
  if (!Attempts)
    return Attempts.takeError();

  // Another function matters only if it is called, so that is tried last.
  for (bool OnlyOne : {true, false}) {
    for (auto [Start, Flags] : *Attempts) {
      if (Error E = Stages.prepare(Start))
        return E;
      const StageDump &Dump = Stages.at(Start);
      if (!Dump.File || (!OnlyOne && Dump.Functions.size() == 1))
        continue;
      // The IR section may be all that names the GPU, and it is likely to go.
      GpuTarget Target = findTargets(*Dump.File).front();
      if (!Flags.has("mcpu"))
        Flags = Flags.withTarget(Target);
      std::string Text =
          runLine(Flags, Path) + "\n" + cutOut(Dump, Fault.Function, OnlyOne);
      if (errorToBool(runIsolated(Path, [&] {
                        return readFunctions(MirFile(Path, Text), Target, 1);
                      }).takeError()))
        continue;

      // These are what blame will know when it is given the test.
      ValidateOptions Validator = With.Validator;
      LlcPipeline Own = LlcPipeline::ofList(Flags);
      bool IsList = !Flags.listingFlag().empty();
      Validator.BeforeHasWaits =
          IsList ? std::nullopt : Pipeline.hasWaits(Start);
      Validator.AfterHasWaits =
          IsList ? Own.hasWaits(Own.lastStage()) : Pipeline.hasWaits(Fault.Bad);
      Validator.UsesSolver = Fault.Result.IsFromSolver;
      FaultCheck Check = {Compiler, Flags, Fault, Validator};
      if (std::optional<Verdict> Shown = Check.examine(Text)) {
        Check.NeedsWrongValue = showsWrongValue(*Shown);
        return reduceMir(Request, Text, Target, Check);
      }
    }
  }
  if (!Input.IsMir)
    return makeIRReproducer(Request);
  return errorIn(Input.Path, "cannot make a test: llc does not show the fault "
                             "on the MIR that it prints for this file");
}

} // namespace mirfix
