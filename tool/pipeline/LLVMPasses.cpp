// Runs LLVM's own machine passes by name, as `llc -run-pass` does.

#include "tool/mir/FunctionWriter.h"
#include "tool/mir/Input.h"
#include "tool/pipeline/LLVMRegistry.h"
#include "tool/pipeline/OtherTargets.h"
#include "tool/pipeline/PassGroup.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {
namespace {

/// Calls back between two passes without disturbing the analyses they share.
class Checkpoint : public MachineFunctionPass {
public:
  explicit Checkpoint(std::function<void()> Reached)
      : MachineFunctionPass(ID), Reached(std::move(Reached)) {}

private:
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &) override {
    Reached();
    return false;
  }

  static inline char ID;
  std::function<void()> Reached;
};

class LLVMFunctionRun {
public:
  LLVMFunctionRun(const GroupInput &In, ParsedFile &Parsed,
                  const ParsedFunction &Function)
      : In(In), Parsed(Parsed), Function(Function), MF(Function.MF) {}

  Expected<PipelineResult> run(ArrayRef<std::string> Passes, size_t Made);

private:
  void choosePasses(ArrayRef<std::string> Passes, size_t Made);
  void runChosen();
  void afterPass();
  uint64_t fingerprint() const;

  const GroupInput &In;
  ParsedFile &Parsed;
  const ParsedFunction &Function;
  MachineFunction &MF;
  std::vector<std::unique_ptr<MachineFunctionPass>> Chosen;
  /// One rewrite for each chosen pass. Those before Finished have run.
  PipelineResult Result;
  size_t Finished = 0;
  uint64_t Fingerprint = 0;
};

} // namespace

void LLVMFunctionRun::choosePasses(ArrayRef<std::string> Passes, size_t Made) {
  MachineFunctionProperties Form = MF.getProperties();
  StringRef Place = Function.Text.place();
  for (const std::string &Name : Passes) {
    std::unique_ptr<MachineFunctionPass> P = createLLVMPass(Name);
    if (!In.permits("llvm:" + Name, Place, Made + Chosen.size()) ||
        !advanceForm(*P, Form))
      continue;
    Chosen.push_back(std::move(P));
    Result.Rewrites.push_back(
        {"llvm:" + Name, "", Function.Text.Name, In.File.offsetOf(Place)});
  }
}

/// With a single pass, the edits tell whether it changed anything.
uint64_t LLVMFunctionRun::fingerprint() const {
  if (Chosen.size() == 1)
    return Finished;
  std::string Text;
  raw_string_ostream OS(Text);
  MF.print(OS);
  return xxh3_64bits(Text);
}

void LLVMFunctionRun::afterPass() {
  assert(Finished < Chosen.size() && "each pass runs once");
  if (!Parsed.reportedError().empty())
    reportFatalUsageError(Parsed.reportedError());
  if (!MF.getProperties().hasFailsVerification())
    if (std::optional<std::string> Complaint = findVerifierError(MF))
      reportFatalUsageError("its result fails the machine verifier: " +
                            Twine(*Complaint));
  Rewrite &Own = Result.Rewrites[Finished++];
  if (uint64_t Now = fingerprint(); std::exchange(Fingerprint, Now) != Now)
    Own.What = "rewrite function '" + Function.Text.Name + "'";
}

void LLVMFunctionRun::runChosen() {
  TargetMachine &TM = targetMachine(In.Targets.front());
  TM.getObjFileLowering()->Initialize(MF.getContext(), TM);
  legacy::FunctionPassManager Manager(&Parsed.module());
  Manager.add(new TargetLibraryInfoWrapperPass(TM.getTargetTriple()));
  TargetPassConfig *Config = TM.createPassConfig(Manager);
  Manager.add(Config);
  Manager.add(Parsed.moduleInfoPass());
  for (std::unique_ptr<MachineFunctionPass> &P : Chosen) {
    Manager.add(P.release());
    Manager.add(new Checkpoint([this] { afterPass(); }));
  }
  Config->setInitialized();
  Fingerprint = fingerprint();
  // Finalising would free the symbols that the functions still refer to.
  Manager.doInitialization();
  Manager.run(MF.getFunction());
}

Expected<PipelineResult> LLVMFunctionRun::run(ArrayRef<std::string> Passes,
                                              size_t Made) {
  choosePasses(Passes, Made);
  if (Chosen.empty())
    return PipelineResult();
  const FunctionText &Text = Function.Text;
  setActivity("running " + Result.Rewrites.front().Pass + " on function '" +
              Text.Name + "'");
  SourceMap Source(In.File, Function);
  FunctionWriter Writer(Parsed, Function, Source, FunctionWriter::Any);
  if (std::optional<Failure> Failed = runRecoverably([&] { runChosen(); })) {
    Parsed.abandon();
    const Rewrite &Culprit =
        Result.Rewrites[std::min(Finished, Chosen.size() - 1)];
    return In.File.errorAt(Text.place(), Culprit.Pass +
                                             " failed on function '" +
                                             Text.Name + "': " + Failed->Cause);
  }
  if (Error E = Writer.edits().moveInto(Result.Edits)) {
    Diagnostic Failure = toDiagnostic(std::move(E));
    if (Parsed.version().isForeign())
      Failure.Message += "; --llc names an llc of its own version";
    return toError(std::move(Failure));
  }
  if (Result.Edits.empty())
    for (Rewrite &Run : Result.Rewrites)
      Run.What.clear();
  else if (In.Options.PrintChanged)
    Result.Log =
        In.printChanged(Result.Rewrites.back().Pass, Text, Result.Edits);
  return std::move(Result);
}

static Expected<PipelineResult>
runForFirstTarget(const GroupInput &In, ArrayRef<std::string> Passes) {
  return forEachPart(
      In, [&](ParsedFile &Parsed, size_t Made) -> Expected<PipelineResult> {
        PipelineResult Result;
        for (const ParsedFunction &Function : Parsed.functions()) {
          if (!In.isSelected(Function.Text) ||
              In.Off.touches(Function.Text.Text) || Function.MF.empty())
            continue;
          Expected<PipelineResult> Own =
              LLVMFunctionRun(In, Parsed, Function)
                  .run(Passes, Made + Result.Rewrites.size());
          if (!Own)
            return Own.takeError();
          append(Result, std::move(*Own));
        }
        return Result;
      });
}

/// Undoes the change of each function that it would break for another target.
static Error undoUnportable(const GroupInput &In, ArrayRef<std::string> Passes,
                            PipelineResult &Result) {
  std::string Text = applyEdits(In.File.text(), Result.Edits);
  MirFile After(In.File.path(), Text);
  StringSet<> Undone;
  auto IsChanged = [&](const FunctionText &Function) {
    return !Undone.contains(Function.Name) &&
           Function.Text != After.functions()[indexOf(In.File, Function)].Text;
  };
  for (const GpuTarget &Target : In.Targets.drop_front()) {
    GroupInput Other = {In.File, Target, In.Options, In.Off, In.Origin};
    Expected<InvalidFunctions> Unportable = findUnportableFunctions(
        In.File, After, Target, In.Options.Jobs, IsChanged,
        [&](ParsedFile &Parsed, const ParsedFunction &Function) {
          return LLVMFunctionRun(Other, Parsed, Function)
              .run(Passes, 0)
              .takeError();
        });
    if (!Unportable)
      return Unportable.takeError();
    for (const auto &[Index, Fault] : *Unportable) {
      const FunctionText &Function = In.File.functions()[Index];
      Undone.insert(Function.Name);
      Result.Notes.push_back(
          {printLLVMPasses(Passes),
           formatv("function '{0}' keeps its old text, because the result for "
                   "{1} would not do for {2}: {3}; -mcpu picks one GPU",
                   Function.Name, describeTarget(In.Targets.front()),
                   describeTarget(Target), Fault.Message),
           Function.Name, In.File.offsetOf(Function.place())});
    }
  }
  dropEditsOf(In.File, Undone, Result.Edits);
  for (Rewrite &Run : Result.Rewrites)
    if (Undone.contains(Run.Function))
      Run.What.clear();
  return Error::success();
}

Expected<PipelineResult> runLLVMPasses(const GroupInput &In,
                                       ArrayRef<std::string> Passes) {
  Expected<PipelineResult> Result = runForFirstTarget(In, Passes);
  if (!Result)
    return Result;
  if (In.Targets.size() > 1 && !Result->Edits.empty())
    if (Error E = undoUnportable(In, Passes, *Result))
      return E;
  if (!In.Budget)
    erase_if(Result->Rewrites, [](const Rewrite &R) { return R.What.empty(); });
  return Result;
}

} // namespace mirfix
