// Decodes what steers the wave: branches, kills, and writes to EXEC, M0 and
// MODE.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Kills.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

/// The operand of S_GETREG and S_SETREG.
struct RegisterField {
  explicit RegisterField(unsigned Operand)
      : IsMode(Operand % 64 == 1),
        IsScratchBase(Operand % 64 == 20 || Operand % 64 == 21),
        Offset((Operand >> 6) % 32),
        Width(std::min((Operand >> 11) % 32 + 1, 32 - Offset)) {}
  bool IsMode, IsScratchBase;
  unsigned Offset, Width;
};

class ControlDecoder {
public:
  ControlDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decodeSteering(Control Steers);
  bool decodeRole(Role Is);
  bool decodeIntrinsic(Intrinsic::ID Which);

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
  void setResult(SlotPair Value) {
    B.copy(B.written(MI.getOperand(0)), Value.words());
  }

  bool branch(SlotPair Condition, bool IfZero);
  void kill(SlotPair Dying, StringRef How);
  SlotPair lanesKilled();
  void start(SlotPair Lanes);
  void startFromInput(unsigned Operand);
  void saveExec();
  void setMode(Slot Value, unsigned Offset, unsigned Width);
  void setHardwareRegister(unsigned FieldAt, unsigned ValueAt);
  bool getHardwareRegister(unsigned FieldAt);

  StepBuilder &B;
  const MachineInstr &MI;
};

bool ControlDecoder::branch(SlotPair Condition, bool IfZero) {
  B.branch(MI.getOperand(0), Condition, IfZero);
  return true;
}

void ControlDecoder::kill(SlotPair Dying, StringRef How) {
  B.setExec(without(B.exec(), frozen(Dying)));
  B.undefine(slot::Scc);
  B.Out.Stage.HasKills = true;
  B.emit(step::Event{step::Event::Kill, hashOf(How), {{"", Dying.words()}}});
  // The wave ends with its last lane.
  B.emit(step::EndIfZero{slot::Live});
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
  SlotPair Left = pairOf(B.read(MI.getOperand(0)));
  SlotPair Survivors =
      B.compare(ValueType::F32, Condition.Survives, Left,
                pairOf(B.read(MI.getOperand(1))), /*ForcesLanes=*/true);
  B.copy(B.vcc(), slot::UndefinedPair);
  return without(B.exec(), Survivors);
}

void ControlDecoder::start(SlotPair Lanes) {
  B.setExec(Lanes);
  B.copy(slot::Live, B.exec());
}

/// Seven bits of an SGPR give the number of lanes.
void ControlDecoder::startFromInput(unsigned Operand) {
  using enum Operation;
  Slot Count = B.onWords(Bfe, {B.asScalar(B.read(MI.getOperand(Operand))[0]),
                               B.constant(MI.getOperand(Operand + 1).getImm()),
                               B.constant(7)});
  Slot Size = B.constant(B.Target.waveSize());
  SlotPair Some = B.onPairs(
      Sub,
      {B.onPairs(Shl, {B.constantPair(1),
                       {B.onWords(And, {Count, B.constant(B.Target.waveSize() -
                                                          1)})}}),
       B.constantPair(1)});
  Slot All = B.extract(B.isZero({B.onWords(Xor, {Count, Size})}), 0, 1,
                       /*Signed=*/true);
  start(B.onPairs(Or, {Some, {All, All}}));
}

void ControlDecoder::saveExec() {
  SaveExecForm Form = saveExecFormOf(MI.getOpcode());
  SlotPair Exec{slot::Exec.Lo, Form.IsWide ? slot::Exec.Hi : slot::Zero};
  SlotPair Before = saved(Exec), Source = pairOf(B.read(MI.getOperand(1)));
  B.copy(Exec, Form.Swapped ? B.onPairs(Form.Op, {Before, Source})
                            : B.onPairs(Form.Op, {Source, Before}));
  frozen(Exec);
  setResult(Form.GivesNew ? Exec : Before);
  B.copy(slot::Scc, B.isNonZero(Exec));
}

void ControlDecoder::setMode(Slot Value, unsigned Offset, unsigned Width) {
  B.copy(slot::Mode, B.insert(slot::Mode, B.asScalar(Value), Offset, Width));
}

/// Only MODE is modelled. A kernel's prologue sets the base of flat scratch,
/// which is always 0 here. A write to any other register is an event.
void ControlDecoder::setHardwareRegister(unsigned FieldAt, unsigned ValueAt) {
  unsigned Operand = MI.getOperand(FieldAt).getImm();
  Slots Value = B.read(MI.getOperand(ValueAt));
  RegisterField Field(Operand);
  if (Field.IsMode)
    setMode(Value[0], Field.Offset, Field.Width);
  else if (!Field.IsScratchBase || !B.Function.Frame.IsBottom)
    B.emit(step::Event{step::Event::Ordered,
                       mix(hashOf("S_SETREG"), Operand & 0xffff),
                       {{B.nameOf(MI.getOperand(ValueAt)), Value}}});
}

bool ControlDecoder::getHardwareRegister(unsigned FieldAt) {
  RegisterField Field(MI.getOperand(FieldAt).getImm());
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
    B.Out.Stage.HasDemotes |= Steers == Control::Demote;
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
    return getHardwareRegister(1);
  case Role::SetRegister:
    setHardwareRegister(1, 0);
    return true;
  case Role::SetRounding:
  case Role::SetDenormals:
    setMode(B.read(MI.getOperand(0))[0], Is == Role::SetRounding ? 0 : 4, 4);
    return true;
  case Role::SaveExec:
    saveExec();
    return true;
  case Role::InitExec:
    start(mask(0));
    return true;
  case Role::InitExecFromInput:
    startFromInput(0);
    return true;
  case Role::InitWholeWave:
    setResult(B.exec());
    start(B.constantPair(-1));
    return true;
  case Role::EnterWholeWave:
  case Role::EnterWholeQuads: {
    SlotPair Before = saved(B.exec());
    B.setExec(Is == Role::EnterWholeWave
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
    B.Out.Stage.HasLoweredKills = true;
    B.emit(step::EndIfZero{{slot::Scc}});
    return true;
  default:
    break;
  }
  if (MI.getOpcode() == TargetOpcode::G_BR)
    return branch({}, true);
  if (!MI.getDesc().isBranch() || MI.getParent()->succ_empty())
    return false;
  // Branch relaxation makes these, for a target that is far away.
  if (const MachineBasicBlock *Only = MI.getParent()->getSingleSuccessor();
      Only && MI.isIndirectBranch()) {
    B.emit(step::Branch{{}, true, unsigned(Only->getNumber())});
    return true;
  }
  B.refuse("the branch " + opcodeName(MI));
  return true;
}

bool ControlDecoder::decodeIntrinsic(Intrinsic::ID Which) {
  using namespace Intrinsic;
  switch (Which) {
  case amdgcn_init_exec:
    start(mask(1));
    return true;
  case amdgcn_init_exec_from_input:
    startFromInput(1);
    return true;
  case amdgcn_s_setreg:
    setHardwareRegister(1, 2);
    return true;
  case amdgcn_s_getreg:
    return getHardwareRegister(2);
  default:
    return false;
  }
}

} // namespace

bool decodeControl(StepBuilder &B, const MachineInstr &MI) {
  if (MI.isCopy() || semanticsOf(MI.getOpcode()))
    return false;
  ControlDecoder Decoder(B, MI);
  return Decoder.decodeSteering(steeringOf(MI)) ||
         Decoder.decodeIntrinsic(intrinsicOf(MI)) ||
         Decoder.decodeRole(roleOf(MI.getOpcode()));
}

} // namespace mirfix
