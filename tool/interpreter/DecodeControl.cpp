// Decodes what steers the wave: branches, kills, and writes to EXEC, M0 and
// MODE.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Kills.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/StepBuilder.h"

namespace mirfix {
namespace {

/// The operand of S_GETREG and S_SETREG.
struct RegisterField {
  explicit RegisterField(unsigned Operand)
      : IsMode(Operand % 64 == 1), Offset((Operand >> 6) % 32),
        Width(std::min((Operand >> 11) % 32 + 1, 32 - Offset)) {}
  bool IsMode;
  unsigned Offset, Width;
};

class ControlDecoder {
public:
  ControlDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decodeSteering(Control Steers);
  bool decodeRole(Role Is);

private:
  SlotPair mask(unsigned Operand) { return B.readMask(MI.getOperand(Operand)); }
  SlotPair without(SlotPair X, SlotPair Y) {
    return B.onPairs(Operation::AndN2, {X, Y});
  }
  SlotPair frozen(SlotPair Value) {
    B.emit(step::Freeze{Value});
    return Value;
  }
  SlotPair saved(SlotPair Value) { return B.onPairs(Operation::Mov, Value); }
  void setExec(SlotPair Lanes) {
    B.copy(B.exec(), Lanes);
    frozen(B.exec());
  }
  void setResult(SlotPair Value) {
    B.copy(B.written(MI.getOperand(0)), {Value.Lo, Value.Hi});
  }

  bool branch(SlotPair Condition, bool IfZero);
  void kill(SlotPair Dying, StringRef How);
  SlotPair lanesKilled();
  void saveExec();
  void setMode(Slot Value, unsigned Offset, unsigned Width);
  void setHardwareRegister();
  bool getHardwareRegister();

  StepBuilder &B;
  const MachineInstr &MI;
};

bool ControlDecoder::branch(SlotPair Condition, bool IfZero) {
  const auto *Target =
      find_if(MI.operands(), std::mem_fn(&MachineOperand::isMBB));
  if (Target == MI.operands_end())
    B.refuse("a branch to no block");
  else
    B.emit(step::Branch{Condition, IfZero,
                        unsigned(Target->getMBB()->getNumber())});
  return true;
}

void ControlDecoder::kill(SlotPair Dying, StringRef How) {
  setExec(without(B.exec(), frozen(Dying)));
  B.undefine(slot::Scc);
  B.emit(step::Event{
      step::Event::Kill, 0, hashOf(How), {{"", {Dying.Lo, Dying.Hi}}}});
}

SlotPair ControlDecoder::lanesKilled() {
  KillCondition Condition = killConditionOf(MI);
  switch (Condition.Is) {
  case KillCondition::Never:
    return saved({});
  case KillCondition::Always:
    return saved(B.exec());
  case KillCondition::WhereClear:
    return without(B.exec(), mask(firstArgumentOf(MI)));
  case KillCondition::WhereSet:
    return saved(mask(0));
  case KillCondition::UnlessRelated:
    break;
  }
  SlotPair Survivors = B.compute({Operation::Compare,
                                  ValueType::None,
                                  {ValueType::F32, ValueType::F32},
                                  Condition.Survives},
                                 {pairOf(B.read(MI.getOperand(0))),
                                  pairOf(B.read(MI.getOperand(1)))},
                                 /*ForcesLanes=*/true)
                           .Flag;
  B.copy(B.vcc(), {slot::Undefined, slot::Undefined});
  return without(B.exec(), Survivors);
}

void ControlDecoder::saveExec() {
  SaveExecForm Form = saveExecFormOf(MI.getOpcode());
  SlotPair Exec{slot::Exec.Lo, Form.IsWide ? slot::Exec.Hi : slot::Zero};
  SlotPair Before = saved(Exec), Source = pairOf(B.read(MI.getOperand(1)));
  B.copy(Exec, Form.Swapped ? B.onPairs(Form.Op, {Before, Source})
                            : B.onPairs(Form.Op, {Source, Before}));
  frozen(Exec);
  setResult(Form.GivesNew ? Exec : Before);
  B.copy(slot::Scc, B.compareWithZero(Greater, Exec));
}

void ControlDecoder::setMode(Slot Value, unsigned Offset, unsigned Width) {
  B.copy(slot::Mode, B.insert(slot::Mode, B.asScalar(Value), Offset, Width));
}

/// Only MODE is modelled. The write is an event too, unless LLVM says that it
/// has no other effect.
void ControlDecoder::setHardwareRegister() {
  unsigned Operand = MI.getOperand(1).getImm();
  Slots Value = B.read(MI.getOperand(0));
  if (MI.hasUnmodeledSideEffects())
    B.emit(step::Event{step::Event::Plain,
                       0,
                       mix(hashOf("S_SETREG"), Operand & 0xffff),
                       {{B.nameOf(MI.getOperand(0)), Value}}});
  if (RegisterField Field(Operand); Field.IsMode)
    setMode(Value[0], Field.Offset, Field.Width);
}

bool ControlDecoder::getHardwareRegister() {
  RegisterField Field(MI.getOperand(1).getImm());
  if (Field.IsMode)
    setResult({B.extract(slot::Mode, Field.Offset, Field.Width)});
  return Field.IsMode;
}

bool ControlDecoder::decodeSteering(Control Steers) {
  SlotPair Scc{MI.getNumOperands() > 1 && MI.getOperand(1).isReg() &&
                       MI.getOperand(1).isUndef()
                   ? slot::Undefined
                   : slot::Scc};
  switch (Steers) {
  case Control::Branch:
    return branch({}, true);
  case Control::BranchIfScc0:
  case Control::BranchIfScc1:
    return branch(Scc, Steers == Control::BranchIfScc0);
  case Control::BranchIfVccZero:
  case Control::BranchIfVccNonZero:
    return branch(Scc.Lo == slot::Undefined ? Scc : B.vcc(),
                  Steers == Control::BranchIfVccZero);
  case Control::BranchIfExecZero:
  case Control::BranchIfExecNonZero:
    return branch(B.exec(), Steers == Control::BranchIfExecZero);
  case Control::KillMask:
  case Control::KillFloat:
  case Control::Demote:
    kill(lanesKilled(), Steers == Control::Demote ? "demote" : "kill");
    return true;
  case Control::InitM0:
    B.copy(physicalSlot(word::M0), B.read(MI.getOperand(0)));
    return true;
  default:
    return false;
  }
}

bool ControlDecoder::decodeRole(Role Is) {
  switch (Is) {
  case Role::UndefinedBranch:
    return branch({slot::Undefined}, true);
  case Role::WaterfallLoop:
    return branch(B.exec(), false);
  case Role::GetRegister:
    return getHardwareRegister();
  case Role::SetRegister:
    setHardwareRegister();
    return true;
  case Role::SetRounding:
  case Role::SetDenormals:
    setMode(B.read(MI.getOperand(0))[0], Is == Role::SetRounding ? 0 : 4, 4);
    return true;
  case Role::SaveExec:
    saveExec();
    return true;
  case Role::InitExec:
    setExec(mask(0));
    B.copy(slot::Live, B.exec());
    return true;
  case Role::EnterWholeWave:
  case Role::EnterWholeQuads: {
    SlotPair Before = saved(B.exec());
    setExec(Is == Role::EnterWholeWave
                ? B.constantPair(-1)
                : B.onPairs(Operation::WholeQuads, Before));
    setResult(Before);
    B.undefine(slot::Scc);
    return true;
  }
  case Role::ExitWholeLanes:
    setResult(mask(1));
    frozen(B.exec());
    return true;
  case Role::EarlyTerminate:
    B.Out.HasLoweredKills = true;
    return false;
  default:
    break;
  }
  if (MI.getOpcode() == TargetOpcode::G_BR)
    return branch({}, true);
  if (!MI.getDesc().isBranch() || MI.getParent()->succ_empty())
    return false;
  B.refuse("the branch " + opcodeName(MI));
  return true;
}

} // namespace

bool decodeControl(StepBuilder &B, const MachineInstr &MI) {
  if (MI.isCopy() || semanticsOf(MI.getOpcode()))
    return false;
  ControlDecoder Decoder(B, MI);
  return Decoder.decodeSteering(steeringOf(MI)) ||
         Decoder.decodeRole(roleOf(MI.getOpcode()));
}

} // namespace mirfix
