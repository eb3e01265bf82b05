#include "tool/blame/Dumps.h"

#include "tool/blame/Calls.h"
#include "tool/pipeline/Comparison.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

bool Dumps::hasReference() const {
  return !Input.IsMir && Pipeline.LastIRStage < Pipeline.lastStage() &&
         Pipeline.Passes[Pipeline.LastIRStage].Name != "irtranslator";
}

size_t Dumps::firstStage() const {
  return Input.IsMir ? 0 : Pipeline.LastIRStage + !hasReference();
}

Expected<std::optional<LlcFlags>> Dumps::flagsFor(size_t Stage) const {
  std::optional<LlcFlags> Flags;
  if (Stage == firstStage() && hasReference())
    Flags = Pipeline.Flags.withoutStop()
                .without({"filetype", "fast-isel"})
                .with("global-isel")
                .with("global-isel-abort", "0")
                .with("stop-after", "irtranslator");
  else if (Error E = Pipeline.flagsFor(Compiler, Stage).moveInto(Flags))
    return E;
  // The whole call has been verified, if at all, and it takes long.
  if (Flags)
    Flags = Flags->without({"verify-machineinstrs"});
  return Flags;
}

static void readOutline(StageDump &Dump, StringRef Path) {
  // A RUN line is how a file names its target. At the end, it moves no line.
  std::string &Text = Dump.Run.Output;
  if (GpuTarget Target = targetOf(*Dump.Flags);
      !Target.CPU.empty() || !StringRef(Text).contains("\"target-cpu\""))
    Text += "\n# RUN: llc " + LlcFlags(Target).text() + "\n";
  Dump.File.emplace(Path, Text);
  for (const FunctionText &Function : Dump.File->functions())
    Dump.Functions[Function.Name] = &Function;
}

Error Dumps::prepare(ArrayRef<size_t> Stages) {
  std::vector<StageDump *> New;
  std::vector<LlcFlags> Calls;
  for (size_t Stage : Stages) {
    if (Made.contains(Stage))
      continue;
    setActivity(
        "compiling up to " +
        (Stage ? Pipeline.passBefore(Stage).spelling() : "the first pass"));
    StageDump &Dump = Made[Stage];
    if (Error E = flagsFor(Stage).moveInto(Dump.Flags))
      return E;
    if (!Dump.Flags) {
      Dump.Obstacle = "llc cannot stop there";
      continue;
    }
    New.push_back(&Dump);
    Calls.push_back(*Dump.Flags);
  }
  auto Runs = Compiler.runEach(Calls, Input, With.Jobs);
  if (!Runs)
    return Runs.takeError();
  for (auto [Dump, Run] : zip_equal(New, *Runs)) {
    Dump->Run = std::move(Run);
    // One stage that hangs is stepped over. More would take too long.
    if (Dump->Run.timedOut() && ++Timeouts > 1)
      return Compiler.failure(Dump->Run, Input);
    if (Dump->Run.succeeded())
      readOutline(*Dump, Input.Path);
    else
      Dump->Obstacle = causeOf(Compiler.failure(Dump->Run, Input));
  }
  return Error::success();
}

/// What can be told without parsing.
static std::string knownObstacle(const StageDump &Dump, StringRef Function) {
  if (!Dump.File)
    return Dump.Obstacle;
  const FunctionText *Text = Dump.Functions.lookup(Function);
  if (!Text)
    return "llc does not print it";
  if (const Field *Failed = Text->field("failedISel");
      Failed && Failed->asBool() == true)
    return "GlobalISel gives up on it";
  return Dump.Unreadable.lookup(Function);
}

void Dumps::findUnreadable(StageDump &Dump,
                           ArrayRef<std::string> Functions) const {
  for (const std::string &Name : Functions) {
    if (!knownObstacle(Dump, Name).empty() || Dump.Unreadable.contains(Name))
      continue;
    const MirFile &File = *Dump.File;
    GpuTarget Target = findTargets(File).front();
    targetMachine(Target); // So that each child need not make it.
    auto Read = runIsolated(File.path(), [&]() -> Error {
      auto Parsed =
          ParsedFile::parse(File, Target, indexOf(File, *Dump.Functions[Name]));
      if (Parsed)
        Parsed->abandon();
      return Parsed.takeError();
    });
    Dump.Unreadable[Name] =
        Read ? "" : "its MIR cannot be read: " + causeOf(Read.takeError());
  }
}

Expected<std::string> Dumps::obstacle(size_t Stage, StringRef Function) {
  if (Error E = prepare(Stage))
    return E;
  findUnreadable(Made[Stage], Function.str());
  return knownObstacle(Made[Stage], Function);
}

void Dumps::judge(StageDump &Before, StageDump &After,
                  ArrayRef<std::string> Functions,
                  const ValidateOptions &Validator,
                  StringMap<Verdict> &Verdicts) const {
  std::vector<std::string> Open;
  for (const std::string &Name : Functions) {
    std::string Obstacle = knownObstacle(After, Name);
    if (Obstacle.empty())
      Obstacle = knownObstacle(Before, Name);
    if (!Obstacle.empty())
      Verdicts[Name] = {Verdict::Unknown, Obstacle};
    else if (Before.Functions[Name]->Text == After.Functions[Name]->Text)
      Verdicts[Name] = {Verdict::Identical};
    else
      Open.push_back(Name);
  }
  if (Open.empty())
    return;

  targetMachine(findTargets(*Before.File).front());
  auto Compared = runIsolated(Input.Path, [&] {
    StringSet<> Names(from_range, Open);
    auto IsOpen = [&](const FunctionText &F) { return Names.contains(F.Name); };
    return compareFiles(
        MirFile(BeforeName, Before.File->text()),
        MirFile(AfterName, After.File->text()),
        {.Jobs = With.Jobs, .Validator = Validator, .Wanted = IsOpen});
  });
  if (Compared) {
    for (const std::string &Name : Open)
      Verdicts[Name] = {Verdict::Unknown, "its MIR cannot be read"};
    for (FunctionVerdict &Each : *Compared)
      Verdicts[Each.Name] = std::move(Each.Result);
    return;
  }

  // One function must not cost the others their verdicts.
  std::string Cause = causeOf(Compared.takeError());
  findUnreadable(Before, Open);
  findUnreadable(After, Open);
  auto IsReadable = [&](StringRef Name) {
    return knownObstacle(Before, Name).empty() &&
           knownObstacle(After, Name).empty();
  };
  if (!all_of(Open, IsReadable))
    return judge(Before, After, Open, Validator, Verdicts);
  if (Open.size() == 1) {
    Verdicts[Open.front()] = {Verdict::Unknown, "the validator " + Cause};
    return;
  }
  size_t Half = Open.size() / 2;
  judge(Before, After, ArrayRef(Open).take_front(Half), Validator, Verdicts);
  judge(Before, After, ArrayRef(Open).drop_front(Half), Validator, Verdicts);
}

Expected<std::vector<Verdict>> Dumps::compare(size_t Before, size_t After,
                                              ArrayRef<std::string> Functions) {
  assert(firstStage() <= Before && Before <= After && "they are out of order");
  if (Error E = prepare({Before, After}))
    return E;
  if (After > 0)
    setActivity("validating up to " + Pipeline.passBefore(After).spelling());
  ValidateOptions Validator = With.Validator;
  Validator.AfterIsOnDisk = true;
  Validator.FusesAny = Pipeline.Flags.value("fp-contract") == "fast";
  Validator.BeforeHasWaits = Pipeline.hasWaits(Before);
  Validator.AfterHasWaits = Pipeline.hasWaits(After);
  StringMap<Verdict> Verdicts;
  judge(Made[Before], Made[After], Functions, Validator, Verdicts);
  std::vector<Verdict> Results;
  for (const std::string &Name : Functions)
    Results.push_back(Verdicts[Name]);
  return Results;
}

Expected<Verdict> Dumps::compareOne(size_t Before, size_t After,
                                    const std::string &Function) {
  Expected<std::vector<Verdict>> Verdicts = compare(Before, After, Function);
  if (!Verdicts)
    return Verdicts.takeError();
  return std::move(Verdicts->front());
}

} // namespace mirfix
