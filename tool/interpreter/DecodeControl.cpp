// Decodes what steers the wave: branches, the structured pseudo-instructions,
// kills, and writes to EXEC, M0 and MODE.

#include "passes/isa/Traits.h"
#include "tool/interpreter/Builder.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

class ControlDecoder {
public:
  ControlDecoder(Builder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decodeSteering(Control Steers);
  bool decodeNamed(StringRef Name);

private:
  SlotPair mask(unsigned Operand) { return B.readMask(MI.getOperand(Operand)); }
  SlotPair both(SlotPair X, SlotPair Y) {
    static const Primitive And("S_AND_B64");
    return B.apply(And, {X, Y});
  }
  SlotPair either(SlotPair X, SlotPair Y) {
    static const Primitive Or("S_OR_B64");
    return B.apply(Or, {X, Y});
  }
  SlotPair without(SlotPair X, SlotPair Y) {
    static const Primitive AndNot("S_ANDN2_B64");
    return B.apply(AndNot, {X, Y});
  }
  SlotPair settled(SlotPair Value) {
    B.emit(step::Settle{Value});
    return Value;
  }
  SlotPair saved(SlotPair Value) { return either(Value, {}); }
  void setExec(SlotPair Lanes) {
    B.copy(B.exec(), Lanes);
    settled(B.exec());
  }
  void setResult(SlotPair Value) {
    B.copy(B.written(MI.getOperand(0)), {Value.Lo, Value.Hi});
  }

  bool branch(SlotPair Condition, bool IfZero);
  void structured(Control Steers);
  void kill(SlotPair Dying, StringRef How);
  SlotPair lanesKilledByMask();
  SlotPair lanesKilledByFloat();
  bool saveExec(StringRef Name);
  void setMode(Slot Value, unsigned Offset, unsigned Width);
  bool setHardwareRegister();

  Builder &B;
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

/// These follow si-lower-control-flow.
void ControlDecoder::structured(Control Steers) {
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MO.isReg() && MO.getReg().isVirtual() &&
        B.MF.getRegInfo().getType(MO.getReg()).isValid())
      return B.refuse("control flow on a generic register");
  B.undefine(slot::Scc);
  if (Steers == Control::IfBreak)
    return setResult(either(both(B.exec(), mask(1)), mask(2)));
  if (Steers == Control::EndCf)
    return setExec(either(B.exec(), mask(0)));
  if (Steers == Control::Loop) {
    setExec(without(B.exec(), mask(0)));
  } else {
    SlotPair Before = saved(B.exec());
    setExec(Steers == Control::If ? both(Before, mask(1))
                                  : without(mask(1), Before));
    setResult(without(Before, B.exec()));
  }
  branch(B.exec(), /*IfZero=*/Steers != Control::Loop);
}

void ControlDecoder::kill(SlotPair Dying, StringRef How) {
  setExec(without(B.exec(), settled(Dying)));
  B.undefine(slot::Scc);
  B.emit(step::Event{
      step::Event::Kill, 0, hashOf(How), {{"", {Dying.Lo, Dying.Hi}}}});
}

SlotPair ControlDecoder::lanesKilledByMask() {
  int64_t KillValue = MI.getOperand(1).getImm();
  if (MI.getOperand(0).isImm())
    return saved(MI.getOperand(0).getImm() == KillValue ? B.exec()
                                                        : SlotPair());
  return KillValue ? saved(mask(0)) : without(B.exec(), mask(0));
}

SlotPair ControlDecoder::lanesKilledByFloat() {
  // By ISD::CondCode. From 16 on, the first eight repeat.
  constexpr StringLiteral Conditions[] = {
      "F", "EQ",  "GT",  "GE",  "LT",  "LE",  "LG",  "O",
      "U", "NLG", "NLE", "NLT", "NGE", "NGT", "NEQ", "TRU"};
  constexpr unsigned AlwaysTrue = 23;
  unsigned Code = MI.getOperand(2).getImm();
  StringRef Condition = Conditions[Code == AlwaysTrue ? 15 : Code % 16];
  SlotPair Survivors = B.apply(
      Primitive(("V_CMP_" + Condition + "_F32_e64").str()),
      {pairOf(B.read(MI.getOperand(0))), pairOf(B.read(MI.getOperand(1)))});
  B.copy(B.vcc(), {slot::Undefined, slot::Undefined});
  return without(B.exec(), Survivors);
}

/// S_<OP>_SAVEEXEC and S_<OP>_WREXEC apply S_<OP> to their source and EXEC.
bool ControlDecoder::saveExec(StringRef Name) {
  StringRef Op = Name.drop_front(2).split('_').first;
  // The operations that negate their first source are the others, swapped.
  bool Swapped = Op.consume_back("1");
  Primitive Combine(("S_" + Op + (Swapped ? "2" : "") + "_B64").str());
  bool IsWide = Name.contains("_B64");
  SlotPair Exec{physicalSlot(word::ExecLo),
                IsWide ? physicalSlot(word::ExecHi) : slot::Zero};
  SlotPair Before = saved(Exec), Source = pairOf(B.read(MI.getOperand(1)));
  B.copy(Exec, Swapped ? B.apply(Combine, {Before, Source})
                       : B.apply(Combine, {Source, Before}));
  settled(Exec);
  setResult(Name.contains("WREXEC") ? Exec : Before);
  static const Primitive Differs("S_CMP_LG_U64");
  B.copy(slot::Scc, B.apply(Differs, {Exec, {}}).Lo);
  return true;
}

void ControlDecoder::setMode(Slot Value, unsigned Offset, unsigned Width) {
  static const Primitive Shift("S_LSHL_B32");
  Slot Field = B.constant(maskTrailingOnes<uint32_t>(Width) << Offset);
  Slot Moved = B.apply(Shift, {{Value}, {B.constant(Offset)}}).Lo;
  B.copy(slot::Mode, B.blend(Field, Moved, slot::Mode));
}

/// Only MODE is modelled. The write is an event too, unless LLVM says that it
/// has no other effect.
bool ControlDecoder::setHardwareRegister() {
  constexpr unsigned ModeId = 1;
  unsigned Field = MI.getOperand(1).getImm();
  Slots Value = B.read(MI.getOperand(0));
  if (MI.hasUnmodeledSideEffects())
    B.emit(step::Event{step::Event::Plain,
                       0,
                       mix(hashOf("S_SETREG"), Field & 0xffff),
                       {{B.nameOf(MI.getOperand(0)), Value}}});
  if (Field % 64 == ModeId)
    setMode(Value[0], (Field >> 6) % 32, (Field >> 11) % 32 + 1);
  return true;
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
  case Control::If:
  case Control::Else:
  case Control::IfBreak:
  case Control::Loop:
  case Control::EndCf:
    structured(Steers);
    return true;
  case Control::KillMask:
  case Control::Demote:
    kill(lanesKilledByMask(), Steers == Control::Demote ? "demote" : "kill");
    return true;
  case Control::KillFloat:
    kill(lanesKilledByFloat(), "kill");
    return true;
  case Control::InitM0:
    B.copy(physicalSlot(word::M0), B.read(MI.getOperand(0)));
    return true;
  default:
    return false;
  }
}

bool ControlDecoder::decodeNamed(StringRef Name) {
  if (Name.starts_with("S_") &&
      (Name.contains("_SAVEEXEC_") || Name.contains("_WREXEC_")))
    return saveExec(Name);
  if (Name.starts_with("S_SETREG_"))
    return setHardwareRegister();
  if (Name == "G_BR")
    return branch({}, true);
  if (Name == "SI_BR_UNDEF")
    return branch({slot::Undefined}, true);
  if (Name == "SI_WATERFALL_LOOP")
    return branch(B.exec(), false);

  if (Name == "S_ROUND_MODE" || Name == "S_DENORM_MODE") {
    setMode(B.read(MI.getOperand(0))[0], Name == "S_ROUND_MODE" ? 0 : 4, 4);
  } else if (Name == "SI_INIT_EXEC") {
    setExec(mask(0));
    B.copy({slot::LiveLo, slot::LiveHi}, B.exec());
  } else if (Name.starts_with("ENTER_STRICT_")) {
    static const Primitive Quads("S_WQM_B64");
    SlotPair Before = saved(B.exec());
    setExec(Name.ends_with("WWM") ? B.constantPair(-1)
                                  : B.apply(Quads, {Before}));
    setResult(Before);
    B.undefine(slot::Scc);
  } else if (Name.starts_with("EXIT_STRICT_")) {
    setResult(mask(1));
    settled(B.exec());
  } else if (MI.getDesc().isBranch() && !MI.getParent()->succ_empty()) {
    B.refuse("the branch " + Name);
  } else {
    B.Out.HasLoweredKills |= Name == "SI_EARLY_TERMINATE_SCC0";
    return false;
  }
  return true;
}

} // namespace

bool decodeControl(Builder &B, const MachineInstr &MI) {
  if (MI.isCopy() || semanticsOf(MI.getOpcode()))
    return false;
  ControlDecoder Decoder(B, MI);
  return Decoder.decodeSteering(traitsOf(MI.getOpcode()).Steers) ||
         Decoder.decodeNamed(opcodeTable().getName(MI.getOpcode()));
}

} // namespace mirfix
