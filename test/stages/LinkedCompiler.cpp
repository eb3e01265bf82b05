#include "test/stages/Compiler.h"

#include "passes/isa/Names.h"
#include "test/stages/VerifyChanges.h"
#include "tool/mir/ParsedFile.h"
#include "tool/support/Recovery.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MIRPrinter.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <csignal>

namespace mirfix {
namespace {

/// Shows each function to a callback, and changes nothing.
class Observer : public MachineFunctionPass {
public:
  explicit Observer(std::function<void(const MachineFunction &)> See)
      : MachineFunctionPass(ID), See(std::move(See)) {}

private:
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &MF) override {
    See(MF);
    return false;
  }

  static inline char ID;
  std::function<void(const MachineFunction &)> See;
};

/// Keeps a list of its machine passes, and can put an observer before each.
struct ObservedPasses : legacy::PassManager {
  void add(Pass *P) override {
    const PassInfo *Info = Pass::lookupPassInfo(P->getPassID());
    if (Info && Info->getPassArgument() == "machineverifier") {
      delete P;
      return PassManager::add(createVerifyChangesPass(Verified));
    }
    AnalysisUsage Usage;
    P->getAnalysisUsage(Usage);
    if (P->getPassKind() == PT_Function &&
        is_contained(Usage.getRequiredSet(),
                     &MachineModuleInfoWrapperPass::ID)) {
      if (Observer *First = Before ? Before(*P) : nullptr)
        PassManager::add(First);
      Names.push_back(Info && !Info->isAnalysis() ? Info->getPassArgument()
                                                  : "");
    }
    PassManager::add(P);
  }

  std::function<Observer *(const Pass &)> Before;
  /// Empty for an analysis, after which llc may not stop.
  std::vector<StringRef> Names;
  size_t Verified = 0;
};

} // namespace

template <typename T> static cl::opt<T> &optionNamed(StringRef Name) {
  return *static_cast<cl::opt<T> *>(cl::getRegisteredOptions().at(Name));
}

static TargetMachine &configure(const Compilation &How, StringRef StartAfter,
                                bool Verifies = false) {
  [[maybe_unused]] static const bool IsInitialized = [] {
    amdgpuTarget();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    PassRegistry &Registry = *PassRegistry::getPassRegistry();
    initializeCore(Registry);
    initializeCodeGen(Registry);
    initializeGlobalISel(Registry);
    return true;
  }();
  // LLVM takes these from its command line only.
  static auto &Start = optionNamed<std::string>("start-after");
  static auto &Verify = optionNamed<cl::boolOrDefault>("verify-machineinstrs");
  static auto &GlobalISel = optionNamed<cl::boolOrDefault>("global-isel");
  Start = StartAfter.str();
  Verify = Verifies ? cl::BOU_TRUE : cl::BOU_FALSE;
  GlobalISel =
      How.Mode == CompileMode::GlobalISel ? cl::BOU_TRUE : cl::BOU_FALSE;
  TargetMachine &TM = targetMachine(How.Target);
  TM.setOptLevel(How.Mode == CompileMode::O0 ? CodeGenOptLevel::None
                                             : CodeGenOptLevel::Default);
  return TM;
}

/// Adds everything up to the assembly printer.
static void addCodeGenPasses(TargetMachine &TM, ObservedPasses &Passes,
                             MachineModuleInfoWrapperPass *Functions) {
  Passes.add(new TargetLibraryInfoWrapperPass(TM.getTargetTriple()));
  TargetPassConfig *Config = TM.createPassConfig(Passes);
  Config->setDisableVerify(true);
  Passes.add(Config);
  Passes.add(Functions);
  Config->addISelPasses();
  Config->addMachinePasses();
  Config->setInitialized();
}

static std::vector<StringRef> passesAfter(CompileMode Mode, StringRef Start) {
  TargetMachine &TM =
      configure({{"amdgcn-amd-amdhsa", "gfx900", ""}, Mode}, Start);
  ObservedPasses Passes;
  addCodeGenPasses(TM, Passes, new MachineModuleInfoWrapperPass(&TM));
  return Passes.Names;
}

std::vector<StopPoint> findDumpPoints(CompileMode Mode) {
  std::vector<StopPoint> Points;
  StringMap<unsigned> Instances;
  for (auto [Index, Name] : enumerate(passesAfter(Mode, "")))
    if (!Name.empty()) {
      unsigned Instance = Instances[Name]++;
      Points.push_back(
          {Instance ? (Name + "," + Twine(Instance)).str() : Name.str(),
           unsigned(Index + 1)});
    }
  return Points;
}

std::vector<StopPoint> findStopPoints(CompileMode Mode) {
  size_t NumPasses = passesAfter(Mode, "").size();
  std::vector<StopPoint> Points;
  for (const StopPoint &Each : findDumpPoints(Mode)) {
    std::vector<StringRef> Rest = passesAfter(Mode, Each.Pass);
    if (!Rest.empty() || Each.PassesBefore == NumPasses)
      Points.push_back({Each.Pass, unsigned(NumPasses - Rest.size()),
                        is_contained(Rest, "phi-node-elimination"),
                        !is_contained(Rest, "virtregrewriter") &&
                            !is_contained(Rest, "regallocfast")});
  }
  return Points;
}

/// Work's error, or the cause if LLVM gave up, crashed or hung on an input of
/// this size.
static Error recovering(size_t Bytes, function_ref<std::string()> Work) {
  sigevent Abort = {.sigev_signo = SIGABRT, .sigev_notify = SIGEV_SIGNAL};
  timer_t Timer = nullptr;
  timer_create(CLOCK_PROCESS_CPUTIME_ID, &Abort, &Timer);
  scope_exit Stop([&] { timer_delete(Timer); });
  itimerspec Limit = {.it_value = {.tv_sec = time_t(1 + Bytes / 4096)}};
  timer_settime(Timer, 0, &Limit, nullptr);

  // On some of its own dumps, llc asks for more memory than there is. LLVM's
  // handler then aborts, which can be recovered from.
  remove_bad_alloc_error_handler();
  std::string Cause;
  if (std::optional<Failure> Failed = runRecoverably([&] { Cause = Work(); }))
    Cause = Failed->Cause + "\n" + Failed->Printed;
  return Cause.empty() ? Error::success() : createStringError(Twine(Cause));
}

static size_t hashOf(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  hash_code Hash = hash_combine(
      Frame.getStackSize(), Frame.getNumObjects(), Frame.getMaxCallFrameSize(),
      MF.getProperties().hasRegBankSelected(), MF.getProperties().hasNoVRegs());
  for (const MachineBasicBlock &MBB : MF) {
    Hash = hash_combine(Hash, &MBB);
    for (const MachineInstr &MI : MBB.instrs()) {
      Hash = hash_combine(Hash, MI.getOpcode(), MI.getFlags());
      for (const MachineOperand &MO : MI.operands())
        Hash = hash_combine(Hash, MO, MO.isReg() && MO.isUndef());
    }
  }
  return Hash;
}

namespace {

class LinkedCompiler : public Compiler {
public:
  LinkedCompiler(Compilation How,
                 std::function<void(const MachineFunction &)> Finished)
      : How(std::move(How)), Finished(std::move(Finished)) {}

  Expected<std::vector<std::string>> dump(StringRef Path,
                                          ArrayRef<StopPoint> At) override;
  Expected<std::string> compile(StringRef Mir, const StopPoint &From,
                                CodeGenFileType Output) override;
  Error assemble(StringRef Assembly) override;

  bool DumpsOnlyChanges = false;

private:
  Compilation How;
  std::function<void(const MachineFunction &)> Finished;
};

} // namespace

Expected<std::vector<std::string>>
LinkedCompiler::dump(StringRef Path, ArrayRef<StopPoint> At) {
  TargetMachine &TM = configure(How, "");
  // We read call sites, but llc makes none, and its passes don't keep them
  // true.
  bool ReadsCallSites = TM.Options.EmitCallSiteInfo;
  TM.Options.EmitCallSiteInfo = false;
  scope_exit Restore([&] { TM.Options.EmitCallSiteInfo = ReadsCallSites; });

  std::vector<std::string> Dumps(At.size());
  DenseMap<const Function *, size_t> Hashes;
  Error E = recovering(/*Bytes=*/1 << 20, [&]() -> std::string {
    LLVMContext Context;
    bool Failed = false;
    Context.setDiagnosticHandlerCallBack(
        [](const DiagnosticInfo *Info, void *Flag) {
          *static_cast<bool *>(Flag) |= Info->getSeverity() == DS_Error;
        },
        &Failed);
    SMDiagnostic Fault;
    std::unique_ptr<Module> M = parseIRFile(
        Path, Fault, Context, ParserCallbacks([&](StringRef, StringRef) {
          return TM.createDataLayout().getStringRepresentation();
        }));
    if (!M)
      return Fault.getMessage().str();
    M->setTargetTriple(TM.getTargetTriple());
    for (Function &F : *M)
      if (!F.hasFnAttribute("target-cpu"))
        F.addFnAttr("target-cpu", How.Target.CPU);

    ObservedPasses Passes;
    auto *Functions = new MachineModuleInfoWrapperPass(&TM);
    Passes.Before = [&](const Pass &) -> Observer * {
      const StopPoint *Here = find_if(At, [&](const StopPoint &Stop) {
        return Stop.PassesBefore == Passes.Names.size();
      });
      if (Here == At.end())
        return nullptr;
      return new Observer([&, Here](const MachineFunction &MF) {
        if (DumpsOnlyChanges) {
          size_t Now = hashOf(MF);
          if (std::exchange(Hashes[&MF.getFunction()], Now) == Now)
            return;
        }
        raw_string_ostream OS(Dumps[Here - At.begin()]);
        printMIR(OS, Functions->getMMI(), MF);
      });
    };
    addCodeGenPasses(TM, Passes, Functions);
    Passes.add(new Observer([](const MachineFunction &) {}));
    Passes.run(*M);

    std::string IR;
    raw_string_ostream OS(IR);
    printMIR(OS, *M);
    for (std::string &Dump : Dumps)
      if (!Dump.empty() || !DumpsOnlyChanges)
        Dump.insert(0, IR);
    return Failed ? "the IR does not compile" : "";
  });
  if (E)
    return E;
  return Dumps;
}

Expected<std::string> LinkedCompiler::compile(StringRef Mir,
                                              const StopPoint &From,
                                              CodeGenFileType Output) {
  TargetMachine &TM = configure(How, From.Pass, /*Verifies=*/true);
  MirFile File("dump.mir", Mir);
  Expected<ParsedFile> Parsed = ParsedFile::parse(File, How.Target);
  if (!Parsed)
    return Parsed.takeError();
  SmallString<0> Code;
  Error E = recovering(Mir.size(), [&] {
    raw_svector_ostream OS(Code);
    ObservedPasses Passes;
    Passes.Before = [&](const Pass &Next) {
      return Next.getPassName().ends_with("Assembly Printer")
                 ? new Observer(Finished)
                 : nullptr;
    };
    Passes.add(new TargetLibraryInfoWrapperPass(TM.getTargetTriple()));
    TM.addPassesToEmitFile(
        Passes, OS, nullptr, Output, /*DisableVerify=*/true,
        static_cast<MachineModuleInfoWrapperPass *>(Parsed->moduleInfoPass()));
    Passes.run(Parsed->module());
    return Parsed->reportedError().str();
  });
  if (!E)
    return Code.str().str();
  Parsed->abandon();
  return E;
}

Error LinkedCompiler::assemble(StringRef Assembly) {
  const TargetMachine &TM = targetMachine(How.Target);
  const Target &Amdgpu = TM.getTarget();
  return recovering(Assembly.size(), [&] {
    std::string Cause;
    SourceMgr Sources;
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Assembly), SMLoc());
    Sources.setDiagHandler(
        [](const SMDiagnostic &D, void *Into) {
          if (D.getKind() == SourceMgr::DK_Error)
            *static_cast<std::string *>(Into) +=
                (D.getMessage() + ": " + D.getLineContents() + "\n").str();
        },
        &Cause);
    MCTargetOptions Options;
    const MCSubtargetInfo &Gpu = *TM.getMCSubtargetInfo();
    MCContext Context(TM.getTargetTriple(), TM.getMCAsmInfo(),
                      TM.getMCRegisterInfo(), &Gpu, &Sources, &Options);
    std::unique_ptr<MCObjectFileInfo> Sections(
        Amdgpu.createMCObjectFileInfo(Context, /*PIC=*/false));
    Context.setObjectFileInfo(Sections.get());

    raw_null_ostream Object;
    std::unique_ptr<MCAsmBackend> Backend(
        Amdgpu.createMCAsmBackend(Gpu, *TM.getMCRegisterInfo(), Options));
    std::unique_ptr<MCObjectWriter> Writer =
        Backend->createObjectWriter(Object);
    std::unique_ptr<MCStreamer> Streamer(Amdgpu.createMCObjectStreamer(
        TM.getTargetTriple(), Context, std::move(Backend), std::move(Writer),
        std::unique_ptr<MCCodeEmitter>(
            Amdgpu.createMCCodeEmitter(*TM.getMCInstrInfo(), Context)),
        Gpu));
    std::unique_ptr<MCAsmParser> Parser(
        createMCAsmParser(Sources, Context, *Streamer, *TM.getMCAsmInfo()));
    std::unique_ptr<MCTargetAsmParser> Instructions(
        Amdgpu.createMCAsmParser(Gpu, *Parser, *TM.getMCInstrInfo(), Options));
    Parser->setTargetParser(*Instructions);
    if (Parser->Run(/*NoInitialTextSection=*/false) && Cause.empty())
      Cause = "the assembler failed";
    return Cause;
  });
}

Expected<std::vector<std::string>>
dumpChanges(const Compilation &How, StringRef Path, ArrayRef<StopPoint> At) {
  LinkedCompiler Llc(How, nullptr);
  Llc.DumpsOnlyChanges = true;
  return Llc.dump(Path, At);
}

std::unique_ptr<Compiler>
makeLinkedCompiler(const Compilation &How,
                   std::function<void(const MachineFunction &)> Finished) {
  return std::make_unique<LinkedCompiler>(How, std::move(Finished));
}

} // namespace mirfix
