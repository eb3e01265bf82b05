#include "tool/interpreter/launch/DecodeLaunch.h"

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"
#include "tool/mir/SourceMap.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

bool changesNothing(const MachineInstr &MI) {
  if (MI.isInlineAsm())
    return !*MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName() &&
           MI.all_defs().empty();
  return is_contained({Role::Nop, Role::Advice, Role::Fence, Role::Message,
                       Role::BarrierSignal, Role::WaveBarrier,
                       Role::NamedBarrier},
                      roleOf(MI.getOpcode())) ||
         is_contained<Intrinsic::ID>({Intrinsic::amdgcn_wave_barrier,
                                      Intrinsic::amdgcn_s_barrier_signal},
                                     intrinsicOf(MI));
}

void decodeUnknownEffect(StepBuilder &B, const MachineInstr &MI) {
  step::Uninterpreted Step{.MayStore = MI.mayStore(MachineInstr::IgnoreBundle),
                           .NeedsLanes = !hasFormat(MI.getDesc(), SALU | SMEM)};
  for (const MachineOperand *Def : realDefinitions(MI))
    if (!Def->isImplicit() || Def->getReg() != specialRegisters().Exec)
      append_range(Step.Results, B.written(*Def));
  B.emit(std::move(Step));
}

void followCall(StepBuilder &B, const MachineInstr &MI) {
  bool NamesResult = MI.getNumExplicitDefs() != 0;
  SlotPair Target = pairOf(B.read(MI.getOperand(NamesResult)));
  SlotPair Address = pairOf(B.slotsOf(
      NamesResult ? MI.getOperand(0).getReg()
                  : Register(physicalRegister({word::ReturnAddress, 2}))));
  B.emit(step::Call{B.asScalar(Target), Address, MI.getDesc().isReturn()});
}

void followReturn(StepBuilder &B, const MachineInstr &MI) {
  bool NamesTarget =
      roleOf(MI.getOpcode()) != Role::PlainReturn && MI.getOperand(0).isReg();
  B.emit(step::Return{pairOf(B.slotsOf(
      NamesTarget ? MI.getOperand(0).getReg()
                  : Register(physicalRegister({word::ReturnAddress, 2}))))});
}

} // namespace

void decodeLaunchEffect(StepBuilder &B, const MachineInstr &MI) {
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
    followCall(B, MI);
  } else if (MI.getDesc().isReturn()) {
    followReturn(B, MI);
  } else if (!changesNothing(MI)) {
    decodeUnknownEffect(B, MI);
  }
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
    addFunction(Out, Next->MF, {.Map = &Map}, Addresses);
  }
  return Out;
}

} // namespace mirfix
