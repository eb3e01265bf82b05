// Runs LLVM's own machine passes by name, as `llc -run-pass` does.

#include "passes/isa/Names.h"
#include "tool/mir/FunctionWriter.h"
#include "tool/pipeline/Stage.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

static PassRegistry &registry() {
  static PassRegistry &Registry = []() -> PassRegistry & {
    PassRegistry &All = *PassRegistry::getPassRegistry();
    amdgpuTarget();
    initializeCore(All);
    initializeAnalysis(All);
    initializeCodeGen(All);
    initializeGlobalISel(All);
    initializeTarget(All);
    return All;
  }();
  return Registry;
}

static bool requiresAnalysis(const Pass &P, const char &ID) {
  AnalysisUsage Usage;
  P.getAnalysisUsage(Usage);
  return is_contained(Usage.getRequiredSet(), &ID);
}

/// Null unless the name is that of a pass on one machine function.
static std::unique_ptr<MachineFunctionPass> createPass(StringRef Name) {
  const PassInfo *Info = registry().getPassInfo(Name);
  if (!Info || !Info->getNormalCtor())
    return nullptr;
  std::unique_ptr<Pass> P;
  // Some passes refuse to be made outside a whole pipeline.
  bool IsMachinePass = false;
  runRecoverably([&] {
    P.reset(Info->createPass());
    IsMachinePass = P->getPassKind() == PT_Function &&
                    requiresAnalysis(*P, MachineModuleInfoWrapperPass::ID);
  });
  return std::unique_ptr<MachineFunctionPass>(
      IsMachinePass ? static_cast<MachineFunctionPass *>(P.release())
                    : nullptr);
}

bool isLLVMMachinePass(StringRef Name) { return createPass(Name) != nullptr; }

std::vector<StringRef> llvmPassNames() {
  struct : PassRegistrationListener {
    std::vector<StringRef> Names;
    void passEnumerate(const PassInfo *Info) override {
      Names.push_back(Info->getPassArgument());
    }
  } Listener;
  registry().enumerateWith(&Listener);
  sort(Listener.Names);
  return Listener.Names;
}

namespace {

/// Gives access to what a pass says of the forms that it takes and leaves.
struct PassProperties : MachineFunctionPass {
  /// If the pass accepts this form, makes it the form that the pass leaves.
  static bool apply(const MachineFunctionPass &P,
                    MachineFunctionProperties &Form) {
    MachineFunctionProperties Required =
        (P.*&PassProperties::getRequiredProperties)();
    if (requiresAnalysis(P, LiveVariablesID))
      Required.setIsSSA();
    if (!Form.verifyRequiredProperties(Required))
      return false;
    Form.reset((P.*&PassProperties::getClearedProperties)());
    Form.set((P.*&PassProperties::getSetProperties)());
    return true;
  }
};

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

class FunctionRun {
public:
  FunctionRun(const StageInput &In, ParsedFile &Parsed,
              const ParsedFunction &Function)
      : In(In), Parsed(Parsed), Function(Function), MF(Function.MF) {}

  Expected<PipelineResult> run(ArrayRef<std::string> Passes, size_t Made);

private:
  void choosePasses(ArrayRef<std::string> Passes, size_t Made);
  void runChosen();
  void afterPass();
  uint64_t fingerprint() const;

  const StageInput &In;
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

void FunctionRun::choosePasses(ArrayRef<std::string> Passes, size_t Made) {
  MachineFunctionProperties Form = MF.getProperties();
  StringRef Place = Function.Text.place();
  for (const std::string &Name : Passes) {
    std::unique_ptr<MachineFunctionPass> P = createPass(Name);
    if (!In.permits("llvm:" + Name, Place, Made + Chosen.size()) ||
        !PassProperties::apply(*P, Form))
      continue;
    Chosen.push_back(std::move(P));
    Result.Rewrites.push_back(
        {"llvm:" + Name, "", Function.Text.Name, In.File.offsetOf(Place)});
  }
}

/// With a single pass, the edits tell whether it changed anything.
uint64_t FunctionRun::fingerprint() const {
  if (Chosen.size() == 1)
    return Finished;
  std::string Text;
  raw_string_ostream OS(Text);
  MF.print(OS);
  return xxh3_64bits(Text);
}

void FunctionRun::afterPass() {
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

void FunctionRun::runChosen() {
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

Expected<PipelineResult> FunctionRun::run(ArrayRef<std::string> Passes,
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
  if (Error E = Writer.edits().moveInto(Result.Edits))
    return E;
  if (Result.Edits.empty())
    for (Rewrite &Run : Result.Rewrites)
      Run.What.clear();
  else if (In.Options.PrintChanged)
    Result.Log =
        In.printChanged(Result.Rewrites.back().Pass, Text, Result.Edits);
  if (!In.Budget)
    erase_if(Result.Rewrites, [](const Rewrite &R) { return R.What.empty(); });
  return std::move(Result);
}

Expected<PipelineResult> runLLVMStage(const StageInput &In,
                                      ArrayRef<std::string> Passes) {
  return forEachPart(
      In, [&](ParsedFile &Parsed, size_t Made) -> Expected<PipelineResult> {
        PipelineResult Result;
        for (const ParsedFunction &Function : Parsed.functions()) {
          if (!In.isSelected(Function.Text) ||
              In.Off.touches(Function.Text.Text) || Function.MF.empty())
            continue;
          Expected<PipelineResult> Own =
              FunctionRun(In, Parsed, Function)
                  .run(Passes, Made + Result.Rewrites.size());
          if (!Own)
            return Own.takeError();
          append(Result, std::move(*Own));
        }
        return Result;
      });
}

} // namespace mirfix
