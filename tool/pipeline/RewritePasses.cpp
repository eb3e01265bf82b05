// Runs our rewriting passes on each function, for each of the file's targets.

#include "passes/PassTable.h"
#include "passes/analysis/Stage.h"
#include "tool/mir/FunctionWriter.h"
#include "tool/mir/Parts.h"
#include "tool/mir/Repair.h"
#include "tool/pipeline/EarlyProofs.h"
#include "tool/pipeline/PassGroup.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"
#include "tool/syntax/RunLines.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {
namespace {

struct RewritePlan {
  ArrayRef<const RewritePass *> Passes;
  /// The passes at which the file's RUN lines start llc.
  std::vector<std::string> NamedPasses;
};

/// One run of the passes on one function, and the gate that they ask.
class FunctionRun : public Gate {
public:
  FunctionRun(const GroupInput &In, const ParsedFile &Parsed,
              const ParsedFunction &Function, size_t MadeBefore)
      : In(In), Function(Function), MadeBefore(MadeBefore),
        HasOffRegion(In.Off.touches(Function.Text.Text)),
        Source(In.File, Function), Writer(Parsed, Function, Source) {}

  Expected<PipelineResult> run(const RewritePlan &Plan);

  bool isProtected(const MachineInstr &MI) const override {
    return HasOffRegion && In.Off.touches(Source.textOf(MI));
  }
  bool isProtected(const MachineBasicBlock &MBB) const override;
  bool permits(StringRef Pass, const MachineInstr &MI) const override {
    return !isProtected(MI) &&
           In.permits(Pass, In.Options.Permits ? Source.textOf(MI) : "",
                      MadeBefore + Result.Rewrites.size());
  }
  void record(StringRef Pass, const MachineInstr &MI,
              const Twine &What) override;
  void passChanged(StringRef Pass) override;

private:
  void verifyResult(const RewritePlan &Plan,
                    ArrayRef<const TargetSubtargetInfo *> AlsoFor);
  void noteFault(const Twine &Culprit, std::optional<std::string> Complaint);

  const GroupInput &In;
  const ParsedFunction &Function;
  size_t MadeBefore;
  bool HasOffRegion;
  SourceMap Source;
  FunctionWriter Writer;
  PipelineResult Result;
  /// How our passes broke the function, if they did.
  std::string Fault;
};

} // namespace

/// The function's GPU under each target. Its own attributes come first.
static SmallVector<const TargetSubtargetInfo *, 2>
subtargetsOf(const MachineFunction &MF, ArrayRef<GpuTarget> Targets) {
  SmallVector<const TargetSubtargetInfo *, 2> All;
  for (const GpuTarget &Target : Targets)
    All.push_back(targetMachine(Target).getSubtargetImpl(MF.getFunction()));
  return All;
}

static Error ourBug(const MirFile &File, const FunctionText &Function,
                    const Twine &Fault) {
  return File.errorAt(Function.place(),
                      "function '" + Function.Name + "' " + Fault +
                          "; this is a bug in gcn-mirfix, and the file is "
                          "left alone");
}

bool FunctionRun::isProtected(const MachineBasicBlock &MBB) const {
  const SourceMap::Block *Block = HasOffRegion ? Source.find(MBB) : nullptr;
  auto IsOff = [&](StringRef Text) { return In.Off.touches(Text); };
  return Block && (IsOff(Block->Label) || any_of(Block->Successors, IsOff) ||
                   any_of(Block->LiveIns, IsOff));
}

void FunctionRun::record(StringRef Pass, const MachineInstr &MI,
                         const Twine &What) {
  bool ListsAll = In.Options.ListsRewrites;
  if (ListsAll || Result.Rewrites.empty())
    Result.Rewrites.push_back(
        {Pass.str(), What.str(), Function.Text.Name,
         In.File.offsetOf(ListsAll ? Source.textOf(MI)
                                   : Function.Text.place())});
}

void FunctionRun::noteFault(const Twine &Culprit,
                            std::optional<std::string> Complaint) {
  if (Complaint && Fault.empty())
    Fault = ("fails the machine verifier after " + Culprit + ": " + *Complaint)
                .str();
}

void FunctionRun::passChanged(StringRef Pass) {
  if (In.Options.VerifyEach)
    noteFault(Pass, findVerifierError(Function.MF));
  if (!In.Options.PrintChanged)
    return;
  if (std::optional<EditList> Edits = expectedToOptional(Writer.edits()))
    Result.Log += In.printChanged(Pass, Function.Text, *Edits);
}

/// Whether not being in SSA form is the only sign that the function's SGPRs may
/// have been allocated. Without it, the next run would create a virtual one.
static bool mustStayOutOfSsa(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto IsUsed = [&](unsigned Index) {
    return !MRI.reg_nodbg_empty(Register::index2VirtReg(Index));
  };
  return !MF.getProperties().hasIsSSA() &&
         any_of(seq(MRI.getNumVirtRegs()), IsUsed) &&
         !Stage(MF, {}).willAllocateSgprs();
}

/// Verifies the function with the properties that the parser will give it.
void FunctionRun::verifyResult(const RewritePlan &Plan,
                               ArrayRef<const TargetSubtargetInfo *> AlsoFor) {
  MachineFunction &MF = Function.MF;
  while (true) {
    MachineFunctionProperties Stated = MF.getProperties();
    bool KeepsForm = mustStayOutOfSsa(MF);
    adoptInferredProperties(Function);
    if (KeepsForm)
      MF.getProperties().resetIsSSA();
    if (Stated.verifyRequiredProperties(MF.getProperties()))
      break; // There is no new one.
    if (findVerifierError(MF)) {
      MF.getProperties() = Stated;
      break;
    }
    // Otherwise `cleanup` might find more to do on a second run.
    if (!Plan.Passes.back()->isCleanup() ||
        !runPasses(MF, Plan.Passes.back(), *this, AlsoFor, Plan.NamedPasses))
      return;
  }
  noteFault("our passes", findVerifierError(MF));
}

Expected<PipelineResult> FunctionRun::run(const RewritePlan &Plan) {
  auto AlsoFor = subtargetsOf(Function.MF, In.Targets);
  erase(AlsoFor, &Function.MF.getSubtarget());
  if (!runPasses(Function.MF, Plan.Passes, *this, AlsoFor, Plan.NamedPasses) ||
      isReadWithStandIns(In.File, Function.Text))
    return PipelineResult();
  verifyResult(Plan, AlsoFor);
  if (!Fault.empty())
    return ourBug(In.File, Function.Text, Fault);
  if (Error E = Writer.edits().moveInto(Result.Edits))
    return E;
  // A protected line may state the class of a register that has changed.
  if (Result.Edits.empty() || In.Off.touches(Result.Edits))
    return PipelineResult();
  return std::move(Result);
}

namespace {

/// A function that the passes changed under the first target.
struct ChangedFunction {
  unsigned Index;
  size_t MadeBefore;
  PipelineResult Result;
};

} // namespace

/// Undoes each change that the passes do not make under this target too. A
/// function that was never valid for the target is ignored.
static void confirmChanges(const GroupInput &In, const RewritePlan &Plan,
                           const GpuTarget &Target,
                           MutableArrayRef<ChangedFunction> Changes) {
  auto ConfirmIn = [&](Expected<ParsedFile> Parsed,
                       MutableArrayRef<ChangedFunction> Some) {
    if (errorToBool(Parsed.takeError()))
      return false;
    for (ChangedFunction &C : Some) {
      const ParsedFunction &Function =
          *Parsed->find(In.File.functions()[C.Index].Name);
      std::optional<PipelineResult> Again = expectedToOptional(
          FunctionRun(In, *Parsed, Function, C.MadeBefore).run(Plan));
      if (!Again || Again->Edits != C.Result.Edits)
        C.Result = {};
    }
    return true;
  };
  // The changed functions may refer to others.
  auto Indices = to_vector(map_range(Changes, [](auto &C) { return C.Index; }));
  if (!ConfirmIn(ParsedFile::parse(In.File, Target, Indices), Changes) &&
      !ConfirmIn(ParsedFile::parse(In.File, Target), Changes))
    for (ChangedFunction &C : Changes)
      ConfirmIn(ParsedFile::parse(In.File, Target, C.Index), C);
}

static std::optional<StringRef> unsupportedGpu(const GroupInput &In,
                                               const MachineFunction &MF) {
  for (const TargetSubtargetInfo *Gpu : subtargetsOf(MF, In.Targets))
    if (!isSupportedGpu(Gpu->getCPU()))
      return Gpu->getCPU();
  return std::nullopt;
}

/// Sets Current to each function in turn, for the message about a crash.
static Expected<PipelineResult> rewritePart(const GroupInput &In,
                                            const RewritePlan &Plan,
                                            ParsedFile &Parsed, size_t Made,
                                            const FunctionText *&Current) {
  PipelineResult Result;
  std::vector<ChangedFunction> Changes;
  std::vector<EditedFunction> ToProve;
  bool Proves = In.Options.ProvesEarly && In.Targets.size() == 1;
  for (const ParsedFunction &Function : Parsed.functions()) {
    Current = &Function.Text;
    if (!In.isSelected(Function.Text))
      continue;
    if (std::optional<StringRef> Gpu = unsupportedGpu(In, Function.MF)) {
      append(Result, {.Unsupported = Gpu->str()});
      continue;
    }
    setActivity("rewriting function '" + Function.Text.Name + "'");
    Snapshot Before = Proves ? takeSnapshot(Function.MF) : nullptr;
    Expected<PipelineResult> Own =
        FunctionRun(In, Parsed, Function, Made).run(Plan);
    if (!Own)
      return Own.takeError();
    if (Own->Edits.empty())
      continue;
    Changes.push_back({indexOf(In.File, Function.Text), Made, std::move(*Own)});
    Made += Changes.back().Result.Rewrites.size();
    if (Proves)
      ToProve.push_back({Changes.back().Index, std::move(Before)});
  }
  for (const GpuTarget &Target : In.Targets.drop_front())
    if (!Changes.empty())
      confirmChanges(In, Plan, Target, Changes);
  for (ChangedFunction &C : Changes)
    append(Result, std::move(C.Result));
  proveEdits(In.File, In.Targets.front(), ToProve, Result);
  return Result;
}

static std::vector<std::string> passesNamedIn(const MirFile &File) {
  std::vector<std::string> Names;
  for (const LlcCall &Call : llcCalls(File.text())) {
    for (StringRef Option : {"start-after", "start-before"})
      for (StringRef Name : Call.values(Option))
        Names.push_back(Name.str());
    for (StringRef List : Call.values("run-pass"))
      for (StringRef Name : split(List, ','))
        Names.push_back(Name.str());
  }
  return Names;
}

Expected<PipelineResult>
runRewritePasses(const GroupInput &In, ArrayRef<const RewritePass *> Passes) {
  assert(!Passes.empty() && "a group has a pass");
  // Unless the IR section gives functions their own GPUs, there is no need to
  // read a file that is for an unsupported one.
  for (const GpuTarget &Target : In.Targets)
    if (!isSupportedGpu(Target.CPU) &&
        !In.File.ir().contains("\"target-cpu\"=\"" + Target.CPU))
      return PipelineResult{.Unsupported = Target.CPU,
                            .OtherGpu = firstSupportedGpu(In.Targets)};

  RewritePlan Plan = {Passes, passesNamedIn(In.File)};
  return forEachPart(
      In, [&](ParsedFile &Parsed, size_t Made) -> Expected<PipelineResult> {
        std::optional<Expected<PipelineResult>> Result;
        const FunctionText *Current = nullptr;
        std::optional<Failure> Failed = runRecoverably([&] {
          Result.emplace(rewritePart(In, Plan, Parsed, Made, Current));
        });
        if (!Failed)
          return std::move(*Result);
        Parsed.abandon();
        return ourBug(In.File, *Current,
                      "could not be rewritten: " + Failed->Cause);
      });
}

} // namespace mirfix
