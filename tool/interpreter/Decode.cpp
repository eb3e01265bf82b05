// Decodes a function: its blocks, its PHIs, and the choice of which part of the
// decoder takes each instruction.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Names.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Describe.h"
#include "tool/interpreter/FunctionInfo.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/Listing.h"
#include "tool/interpreter/Structured.h"
#include "tool/interpreter/Widening.h"
#include "tool/interpreter/launch/DecodeLaunch.h"
#include "tool/mir/SourceMap.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"

#include "llvm/Target/TargetMachine.h"

namespace mirfix {
namespace {

void addWords(WordSet &Set, MCRegister Reg) {
  for (unsigned Word : physicalWords(Reg).words())
    Set.set(Word);
}

bool isEvent(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  if (MI.isInlineAsm())
    return true;
  // Until it is selected, an intrinsic that only loads has side effects too.
  if (isGeneric(MI) && !MI.memoperands_empty() && !MI.hasOrderedMemoryRef() &&
      none_of(MI.memoperands(), std::mem_fn(&MachineMemOperand::isStore)))
    return MI.all_defs().empty();
  return Desc.hasUnmodeledSideEffects() || Desc.mayStore() ||
         Desc.isTerminator() || (Desc.mayLoad() && MI.hasOrderedMemoryRef()) ||
         MI.all_defs().empty();
}

/// The verifier lets an instruction read a tuple of which only a part is live.
/// These are the SGPRs that the block reads in that way.
Slots findDeadParts(const MachineBasicBlock &MBB, WordSet Live) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  if (!MRI.tracksLiveness() || MBB.isEntryBlock())
    return {};
  for (const auto &LiveIn : MBB.liveins())
    addWords(Live, LiveIn.PhysReg);
  Slots Dead;
  for (const MachineInstr &MI : MBB.instrs()) {
    for (const MachineOperand &MO : MI.explicit_uses()) {
      if (!MO.isReg() || !MO.getReg().isPhysical() || !MO.readsReg() ||
          MI.isDebugInstr())
        continue;
      WordRange Words = physicalWords(MO.getReg());
      for (unsigned Word : Words.words())
        if (Words.Count > 1 && Word < word::VccLo && !Live[Word] &&
            !MRI.isReserved(physicalRegister({Word, 1})))
          Dead.push_back(physicalSlot(Word));
    }
    for (const MachineOperand &MO : MI.all_defs())
      if (MO.getReg().isPhysical())
        addWords(Live, MO.getReg());
  }
  return Dead;
}

/// These mean the same in a launch and in a wave that runs by itself.
bool decodeWithModel(StepBuilder &B, const MachineInstr &MI) {
  return decodeArithmetic(B, MI) || decodeTransfer(B, MI) ||
         decodeMemory(B, MI) || decodeCrossLane(B, MI) ||
         decodeIndexed(B, MI) || decodeAddress(B, MI) ||
         decodeStackPointer(B, MI) || decodeGeneric(B, MI);
}

void decodeEffect(StepBuilder &B, const MachineInstr &MI) {
  if (B.IsLaunch)
    return decodeLaunchEffect(B, MI);
  if (decodeCall(B, MI) || decodeSynchronization(B, MI))
    return;
  if (isEvent(MI))
    decodeEvent(B, MI);
  else
    decodeUninterpreted(B, MI);
}

class FunctionDecoder {
public:
  FunctionDecoder(const MachineFunction &MF, const FunctionInfo &Info,
                  const DecodeOptions &With, AddressMap &Addresses,
                  Program &Out)
      : MF(MF), Info(Info), With(With), Out(Out), B(MF, With, Addresses, Out),
        Describe(B), Widened(findWidened(MF)), Positions(MF.getNumBlockIDs()),
        Ranks(MF.getNumBlockIDs()), Feeds(MF.getNumBlockIDs()) {}

  void run();

private:
  /// A PHI is lowered as LLVM does it: each predecessor copies its value to the
  /// PHI's Incoming slots, and the PHI copies from there.
  struct Feed {
    const MachineInstr *Phi;
    const MachineOperand *Value;
  };

  void collectPhis(const MachineBasicBlock &MBB);
  bool mergesMasks(const MachineInstr &Phi) const;
  bool isPerLane(const MachineInstr &Phi);
  void feedPhis(const MachineBasicBlock &From, unsigned Label, bool PerLane);
  bool joinsLanes(const MachineBasicBlock &MBB) const;
  void decodeBlock(const MachineBasicBlock &MBB);
  void decodeInstruction(const MachineInstr &MI, bool Joins);
  void dispatch(const MachineInstr &MI);
  void undefineOtherParts(const MachineInstr &MI);

  const MachineFunction &MF;
  const FunctionInfo &Info;
  const DecodeOptions &With;
  Program &Out;
  StepBuilder B;
  const Describer Describe;
  const DenseMap<const MachineInstr *, Reach> Widened;
  /// By block number: its place in the layout and in reverse post-order.
  std::vector<unsigned> Positions, Ranks;
  std::vector<std::vector<Feed>> Feeds;
  DenseMap<const MachineInstr *, Slots> Incoming;
};

void FunctionDecoder::run() {
  size_t FirstStep = Out.Steps.size();
  for (auto [Position, MBB] : enumerate(MF)) {
    Positions[MBB.getNumber()] = Out.Blocks.size() + Position;
    collectPhis(MBB);
  }
  if (!Incoming.empty())
    for (auto [Rank, MBB] : enumerate(ReversePostOrderTraversal(&MF)))
      Ranks[MBB->getNumber()] = Rank;
  for (const MachineBasicBlock &MBB : MF)
    decodeBlock(MBB);
  for (Step &Each : drop_begin(Out.Steps, FirstStep))
    if (auto *Branch = std::get_if<step::Branch>(&Each.Does))
      Branch->Target = Positions[Branch->Target];
}

void FunctionDecoder::collectPhis(const MachineBasicBlock &MBB) {
  for (const MachineInstr &Phi : MBB.phis()) {
    Slots &Words = Incoming[&Phi] = B.written(Phi.getOperand(0));
    for (Slot &Word : Words)
      Word = B.newSlot(Word.IsVector);
    for (unsigned I = 1; I + 1 < Phi.getNumOperands(); I += 2)
      Feeds[Phi.getOperand(I + 1).getMBB()->getNumber()].push_back(
          {&Phi, &Phi.getOperand(I)});
  }
}

/// Whether it is a lane mask in which each lane takes its bit from its own
/// edge.
bool FunctionDecoder::mergesMasks(const MachineInstr &Phi) const {
  Register Reg = Phi.getOperand(0).getReg();
  return B.isLaneBits(Reg) ||
         (isGeneric(Phi) && B.is(Reg, RegisterKind::Condition));
}

bool FunctionDecoder::isPerLane(const MachineInstr &Phi) {
  return Incoming[&Phi][0].IsVector || mergesMasks(Phi);
}

void FunctionDecoder::feedPhis(const MachineBasicBlock &From, unsigned Label,
                               bool PerLane) {
  for (auto [Phi, Value] : Feeds[From.getNumber()]) {
    if (isPerLane(*Phi) != PerLane)
      continue;
    B.begin(Label, Widened.lookup(Phi));
    B.assign(Incoming[Phi], B.readFor(Phi->getOperand(0).getReg(), *Value),
             mergesMasks(*Phi));
  }
}

/// Whether the block brings back lanes that were inactive on the way in. Its
/// PHIs then take effect for those too. A loop's header must instead leave
/// alone the lanes that have left the loop.
bool FunctionDecoder::joinsLanes(const MachineBasicBlock &MBB) const {
  if (MBB.phis().empty() || any_of(MBB.predecessors(), [&](const auto *Pred) {
        return Ranks[Pred->getNumber()] >= Ranks[MBB.getNumber()];
      }))
    return false;
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  return any_of(MBB.instrs(), [&](const MachineInstr &MI) {
    return is_contained({Control::Else, Control::EndCf}, steeringOf(MI)) ||
           (!MI.isTerminator() &&
            MI.modifiesRegister(specialRegisters().Exec, TRI));
  });
}

void FunctionDecoder::decodeBlock(const MachineBasicBlock &MBB) {
  unsigned Position = Out.Blocks.size(), Label = Out.Listing.size();
  ProgramBlock &Block = Out.Blocks.emplace_back();
  Block.Begin = Out.Steps.size();
  for (const MachineBasicBlock *Successor : MBB.successors())
    Block.Successors.push_back(Positions[Successor->getNumber()]);
  addToListing(Out, MBB, Position);

  B.begin(Label);
  if (MBB.isEntryBlock())
    decodeEntry(B, Info);
  if (!B.IsLaunch)
    B.undefine(findDeadParts(MBB, B.Function.CalleeSaved));

  bool Joins = joinsLanes(MBB), Fed = false, IsPastPhis = false;
  for (const MachineInstr &MI : MBB.instrs()) {
    if (MI.isDebugInstr())
      continue;
    if (!MI.isPHI() && !std::exchange(IsPastPhis, true)) {
      B.begin(Label);
      restoreLanesEarly(B, MBB);
    }
    if (MI.isTerminator() && !std::exchange(Fed, true))
      feedPhis(MBB, Label, /*PerLane=*/true);
    addToListing(Out, MI, Position);
    decodeInstruction(MI, Joins);
  }
  if (!Fed)
    feedPhis(MBB, Label, /*PerLane=*/true);
  B.begin(Label);
  if (MBB.succ_empty() || &MBB == &MF.back())
    B.emit(step::Event{.Is = step::Event::EndOfCode, .Publishes = true});
  Block.Exit = Out.Steps.size();
  feedPhis(MBB, Label, /*PerLane=*/false);
  Block.End = Out.Steps.size();
}

void FunctionDecoder::decodeInstruction(const MachineInstr &MI, bool Joins) {
  size_t FirstStep = Out.Steps.size();
  if (With.Map && With.Map->indexOf(MI))
    Out.Listing.back().Line = With.Map->lineOf(MI);
  B.begin(Out.Listing.size() - 1,
          MI.isPHI() && Joins ? Reach::All : Widened.lookup(&MI));
  if (MI.isPHI()) {
    const MachineOperand &Def = MI.getOperand(0);
    B.assign(B.written(Def), Incoming[&MI], mergesMasks(MI) && !Joins);
  } else if (!MI.isBundle()) {
    dispatch(MI);
    undefineOtherParts(MI);
  }
  if (!B.IsLaunch)
    Describe(MI);
  // Every instruction needs a step, to tell that it was reached.
  if (Out.Steps.size() == FirstStep)
    B.emit(step::Nothing{});

  if (!With.KeepText)
    return;
  Out.Texts.resize(Out.Listing.size());
  Out.Texts.back().Text = With.Map->textOf(MI).trim();
  for (const MachineOperand *Def : realDefinitions(MI))
    if (!MI.isBundle() && !(Def->isDead() && Def->isImplicit()))
      Out.Texts.back().Results.push_back({B.nameOf(*Def), B.written(*Def)});
}

void FunctionDecoder::dispatch(const MachineInstr &MI) {
  if (decodeStructured(B, MI) || decodeControl(B, MI))
    return;
  if (!decodeWithModel(B, MI) && !isWithoutEffect(MI, B.Target))
    decodeEffect(B, MI);
  if (any_of(MI.all_defs(), [](const MachineOperand &Def) {
        return Def.getReg().isPhysical() &&
               physicalWords(Def.getReg()).overlaps({word::ExecLo, 2});
      }))
    B.emit(step::Freeze{B.exec()});
}

/// `undef %0.sub0 = ...` gives up the rest of %0.
void FunctionDecoder::undefineOtherParts(const MachineInstr &MI) {
  for (const MachineOperand &Def : MI.all_defs()) {
    if (!Def.isUndef() || !Def.getSubReg())
      continue;
    Slots Rest = B.slotsOf(Def.getReg());
    for (const MachineOperand &Other : MI.all_defs())
      if (Other.getReg() == Def.getReg())
        for (Slot Word : B.written(Other))
          erase(Rest, Word);
    B.undefine(Rest);
  }
}

} // namespace

void addFunction(Program &Out, const MachineFunction &MF,
                 const DecodeOptions &With, AddressMap &Addresses) {
  Gpu Target(MF.getSubtarget());
  FunctionInfo Info(MF);
  if (Out.Functions.empty()) {
    Out.WaveSize = Target.waveSize();
    Out.Generation = Target.generation();
    Out.StackScale = Target.usesFlatScratch() ? 0 : Log2_32(Out.WaveSize);
    Out.Mode = Info.mode();
    Out.StaticLdsSize = Info.staticLdsSize();
  }
  if (!Target.canExecute())
    Out.Unsupported = "the GPU " + MF.getSubtarget().getCPU().str();
  else if (Target.waveSize() != Out.WaveSize)
    Out.Unsupported = "functions with different wave sizes";

  bool StartsStack =
      Info.isEntry() ||
      is_contained<CallingConv::ID>(
          {CallingConv::AMDGPU_CS_Chain, CallingConv::AMDGPU_CS_ChainPreserve},
          MF.getFunction().getCallingConv());
  ProgramFunction &Added = Out.Functions.emplace_back(
      ProgramFunction{.HasBody = true,
                      .FirstBlock = unsigned(Out.Blocks.size()),
                      .FirstSlot = {Out.NumScalars, Out.NumVectors},
                      .Signature = describeInterface(MF.getFunction(), Target),
                      .Frame = describeFrame(MF, StartsStack)});
  // Where it need not save any, its callers' register masks say what it keeps.
  if (!TargetFrameLowering::isSafeForNoCSROpt(MF.getFunction()))
    for (const MCPhysReg *Saved = MF.getRegInfo().getCalleeSavedRegs(); *Saved;
         ++Saved)
      addWords(Added.CalleeSaved, *Saved);
  for (unsigned I : seq(Added.Signature.NumResultVgprs))
    Added.CalleeSaved.reset(word::Vgpr0 + I);
  WordSet MentionedBefore = std::exchange(Out.Mentioned, {});
  FunctionDecoder(MF, Info, With, Addresses, Out).run();
  Added.EndSlot = {Out.NumScalars, Out.NumVectors};
  Added.Mentioned = Out.Mentioned;
  Out.Mentioned |= MentionedBefore;
}

Program decodeFunction(const MachineFunction &MF, const DecodeOptions &With) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  Program Out;
  Out.Name = MF.getName();
  Out.Cpu = MF.getTarget().getTargetCPU();
  Out.Features = MF.getTarget().getTargetFeatureString();
  Out.Stage.IsLate = MF.getProperties().hasNoVRegs();
  Out.Source = describeSource(MF);
  Out.NumNames = MRI.getNumVirtRegs() + MF.getNumBlockIDs() +
                 MF.getFrameInfo().getObjectIndexEnd();
  if (MF.empty()) {
    Out.WaveSize = Gpu(MF.getSubtarget()).waveSize();
    Out.Unsupported = "a function with no blocks";
    return Out;
  }
  unsigned Size = MF.getInstructionCount() + MF.size();
  Out.Listing.reserve(Size);
  Out.Steps.reserve(Size + Size / 2);
  AddressMap Addresses(MF.getDataLayout(), 0, AddressMap::LoneWave);
  addFunction(Out, MF, With, Addresses);
  Out.ConstantMemory = Addresses.takeConstants();
  if (Out.Stage.IsLate)
    Out.Timings.resize(Out.Listing.size());
  const StackFrame &Frame = Out.function().Frame;
  for (uint32_t Part :
       {Out.Mode, Frame.IsLaidOut ? Frame.Size : 0U, uint32_t(Frame.IsBottom)})
    Out.Context = mix(Out.Context, Part);

  for (const auto &LiveIn : MF.front().liveins_dbg())
    addWords(Out.LiveIn, LiveIn.PhysReg);
  if (!MRI.tracksLiveness())
    Out.LiveIn = Out.Mentioned;
  return Out;
}

} // namespace mirfix
