#include "tool/interpreter/launch/DecodeLaunch.h"

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"
#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

StringRef targetFlagOf(const MachineOperand &MO, const TargetInstrInfo &TII) {
  unsigned Direct =
      TII.decomposeMachineOperandsTargetFlags(MO.getTargetFlags()).first;
  for (auto [Flag, Name] : TII.getSerializableDirectMachineOperandTargetFlags())
    if (Flag == Direct)
      return Name;
  return "";
}

/// S_GETPC gives 0 here. A relative symbol counts from its own place in the
/// code, which is this far past the address that S_GETPC stands for.
uint64_t distanceFromProgramCounter(const MachineInstr &User,
                                    const TargetInstrInfo &TII) {
  if (roleOf(User.getOpcode()) == Role::RelativeAddress)
    return 0;
  uint64_t Distance = 4;
  for (const MachineInstr *MI = User.getPrevNode();
       MI && roleOf(MI->getOpcode()) != Role::ProgramCounter;
       MI = MI->getPrevNode())
    Distance += MI->isBundle() ? 0 : TII.getInstSizeInBytes(*MI);
  return Distance;
}

bool changesNothing(const MachineInstr &MI) {
  if (MI.isInlineAsm())
    return !*MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName() &&
           MI.all_defs().empty();
  using namespace Intrinsic;
  return is_contained(
             {Role::Wait, Role::Nop, Role::Hint, Role::Fence, Role::Message},
             roleOf(MI.getOpcode())) ||
         (MI.isMetaInstruction() && MI.all_defs().empty()) ||
         traitsOf(MI).Steers == Control::AdjustStack ||
         is_contained<ID>({amdgcn_wave_barrier, amdgcn_s_barrier_signal,
                           amdgcn_sched_barrier, amdgcn_sched_group_barrier,
                           amdgcn_iglp_opt, amdgcn_s_waitcnt, amdgcn_s_sleep,
                           amdgcn_s_nop, amdgcn_s_setprio, amdgcn_unreachable},
                          intrinsicOf(MI));
}

void decodeCall(StepBuilder &B, const MachineInstr &MI) {
  bool NamesResult = MI.getNumExplicitDefs() != 0;
  SlotPair Target = pairOf(B.read(MI.getOperand(NamesResult)));
  SlotPair Address = pairOf(B.slotsOf(
      NamesResult ? MI.getOperand(0).getReg()
                  : Register(physicalRegister({word::ReturnAddress, 2}))));
  B.emit(step::Call{{B.asScalar(Target.Lo), B.asScalar(Target.Hi)},
                    Address,
                    MI.getDesc().isReturn()});
}

void decodeReturn(StepBuilder &B, const MachineInstr &MI) {
  bool NamesTarget =
      roleOf(MI.getOpcode()) != Role::PlainReturn && MI.getOperand(0).isReg();
  B.emit(step::Return{pairOf(B.slotsOf(
      NamesTarget ? MI.getOperand(0).getReg()
                  : Register(physicalRegister({word::ReturnAddress, 2}))))});
}

} // namespace

SlotPair launchAddressOf(StepBuilder &B, const MachineOperand &MO) {
  if (MO.isFI())
    return {B.onWords(Operation::Add,
                      {MO.getIndex() < 0 ? B.IncomingStack : B.FrameBase,
                       B.constant(B.FrameOffsets.lookup(MO.getIndex()))})};
  // Without HSA, the loader fills in the base of the scratch descriptor.
  if (!MO.isGlobal())
    return MO.isSymbol() &&
                   StringRef(MO.getSymbolName()).starts_with("SCRATCH_RSRC")
               ? SlotPair()
               : SlotPair{slot::Undefined, slot::Undefined};
  const TargetInstrInfo &TII = *B.MF.getSubtarget().getInstrInfo();
  StringRef Flag = targetFlagOf(MO, TII);
  uint64_t Address =
      (Flag.contains("gotprel") ? B.Launch->tableEntryOf(*MO.getGlobal())
                                : B.Launch->addressOf(*MO.getGlobal())) +
      MO.getOffset();
  if (Flag.contains("rel"))
    Address -= distanceFromProgramCounter(*MO.getParent(), TII);
  return B.constantPair(Flag.ends_with("-hi") ? Hi_32(Address) : Address);
}

bool decodeLaunchEffect(StepBuilder &B, const MachineInstr &MI) {
  Role Is = roleOf(MI.getOpcode());
  if (Is == Role::End) {
    B.emit(step::Event{step::Event::End});
  } else if (Is == Role::Trap) {
    B.emit(step::Stop{true});
  } else if (Is == Role::Barrier ||
             is_contained<Intrinsic::ID>({Intrinsic::amdgcn_s_barrier,
                                          Intrinsic::amdgcn_s_barrier_wait},
                                         intrinsicOf(MI))) {
    B.emit(step::Barrier{});
  } else if (MI.getDesc().isCall()) {
    decodeCall(B, MI);
  } else if (MI.getDesc().isReturn()) {
    decodeReturn(B, MI);
  } else if (Is == Role::ProgramCounter) {
    B.write(MI.getOperand(0), {slot::Zero, slot::Zero});
  } else if (Is == Role::RelativeAddress) {
    B.write(MI.getOperand(0),
            {B.read(MI.getOperand(1))[0], B.read(MI.getOperand(2))[0]});
    B.undefine(slot::Scc);
  } else if (Is == Role::StaticLdsSize) {
    B.write(MI.getOperand(0), B.abiValue(AbiValue::StaticLdsSize));
  } else {
    return changesNothing(MI);
  }
  return true;
}

void decodeUnknownEffect(StepBuilder &B, const MachineInstr &MI) {
  step::Uninterpreted Step{.MayStore = MI.mayStore(MachineInstr::IgnoreBundle),
                           .NeedsLanes = !hasFormat(MI.getDesc(), SALU | SMEM)};
  for (const MachineOperand *Def : realDefinitions(MI))
    if (!Def->isImplicit() || Def->getReg() != specialRegisters().Exec)
      append_range(Step.Results, B.written(*Def));
  B.emit(std::move(Step));
}

Program decodeKernel(const ParsedFile &File, const ParsedFunction &Kernel,
                     AddressMap &Addresses) {
  Program Out;
  Addresses.addressOf(Kernel.MF.getFunction());
  // Decoding a function gives addresses to those that it mentions.
  for (size_t I = 0; I < Addresses.functions().size(); ++I) {
    const ParsedFunction *Next = File.find(Addresses.functions()[I]->getName());
    if (!Next || Next->MF.empty()) {
      Out.Functions.emplace_back();
      if (I == 0)
        Out.Unsupported = "a function with no blocks";
      continue;
    }
    SourceMap Map(File.file(), *Next);
    addFunction(Out, Next->MF, {.Map = &Map, .Launch = &Addresses});
  }
  return Out;
}

} // namespace mirfix
