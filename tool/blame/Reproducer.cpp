#include "tool/blame/Reproducer.h"

#include "tool/blame/FaultTest.h"
#include "tool/mir/Parts.h"
#include "tool/reduce/Reducer.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/support/Escape.h"
#include "tool/support/Workers.h"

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

/// The dump as llc can read it, with no other function unless OnlyOne is false.
static std::string cutOut(const StageDump &Dump, StringRef Function,
                          bool OnlyOne) {
  const MirFile &File = *Dump.File;
  EditList Edits;
  if (OnlyOne && Dump.Functions.contains(Function))
    Edits = removeOtherFunctions(File, Function);
  sortEdits(Edits);
  std::string Text = repairedForLlc(applyEdits(File.text(), Edits));
  return StringRef(Text).rsplit("\n# RUN: ").first.str();
}

static std::string runLine(const LlcFlags &Flags, StringRef Path) {
  return "# RUN: llc " + quoteForLit(Flags.words()) +
         (Path.ends_with(".mir") ? "" : " -x mir") + " -o - %s";
}

static Expected<Reproducer> reduceMir(const ReproducerRequest &Request,
                                      StringRef Text, const GpuTarget &Target,
                                      FaultTest &Test, Verdict Shown) {
  if (Request.Fault.Kind == Finding::Compared && showsWrongValue(Shown))
    Test.requireWrongValue();
  ReductionProgress Progress(Test, /*KeepsLines=*/false);
  Progress.setText(Text);
  Expected<std::string> Best = reduce(
      MirFile(Request.Path, Text), Target, Test, Progress,
      [](StringRef) { return Error::success(); }, ReductionGoal::Reviewable);
  if (!Best)
    return Best.takeError();
  if (auto Last = expectedToOptional(Test.examine(*Best)); Last && *Last)
    Shown = **Last;

  auto [Run, Rest] = StringRef(*Best).split('\n');
  StringRef Values = StringRef(Shown.Details).split('\n').first.trim();
  std::string Comment = "The code " + Request.Fault.claim() + ": " +
                        (Values.empty() ? Shown.Summary : Values.str());
  return Reproducer{
      (Run + " | FileCheck %s\n\n# " + escapeLine(Comment) + "\n\n" + Rest)
          .str(),
      counted(Progress.instructions(), "instruction")};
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
      FaultTest Test(Compiler, Flags, Fault, Validator, With.Jobs);
      if (auto Shown = expectedToOptional(Test.examine(Text)); Shown && *Shown)
        return reduceMir(Request, Text, Target, Test, **Shown);
    }
  }
  if (!Input.IsMir)
    return makeIRReproducer(Request);
  return errorIn(Input.Path, "cannot make a test: llc does not show the fault "
                             "on the MIR that it prints for this file");
}

} // namespace mirfix
