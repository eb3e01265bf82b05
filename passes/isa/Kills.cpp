#include "passes/isa/Kills.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"
#include "passes/isa/Semantics.h"

#include "llvm/CodeGen/ISDOpcodes.h"

namespace mirfix {

static KillCondition floatCondition(int64_t Code) {
  // An ISD::CondCode has one bit for each relation. From 16 on it does not care
  // about NaNs, which llc then lets die.
  uint8_t Ordered = (Code & ISD::SETOEQ ? Equal : 0) |
                    (Code & ISD::SETOGT ? Greater : 0) |
                    (Code & ISD::SETOLT ? Less : 0);
  bool KeepsNaN = (Code & ISD::SETUO) || Code == ISD::SETTRUE2;
  return {KillCondition::UnlessRelated,
          uint8_t(Ordered | (KeepsNaN ? Unordered : 0)),
          Code >= 0 && Code <= ISD::SETNE && Ordered != 0 &&
              Ordered != (Less | Equal | Greater)};
}

KillCondition killConditionOf(const MachineInstr &MI) {
  // The intrinsics keep the lanes in which their argument holds.
  if (MI.isPreISelOpcode())
    return {KillCondition::WhereClear};
  assert(isKill(MI));
  if (traitsOf(MI).Steers == Control::KillFloat)
    return floatCondition(MI.getOperand(2).getImm());
  int64_t KillValue = MI.getOperand(1).getImm();
  // An immediate is compared with the kill value. It is not a mask.
  if (const MachineOperand &Source = MI.getOperand(0); Source.isImm())
    return {Source.getImm() == KillValue ? KillCondition::Always
                                         : KillCondition::Never};
  return {KillValue ? KillCondition::WhereSet : KillCondition::WhereClear};
}

unsigned unconditionalKillOpcode(const MachineInstr &MI) {
  assert(isKill(MI));
  static const unsigned Pseudo = opcodeNamed("SI_KILL_I1_PSEUDO");
  static const unsigned Terminator = opcodeNamed("SI_KILL_I1_TERMINATOR");
  if (traitsOf(MI).Steers != Control::KillFloat)
    return MI.getOpcode();
  return MI.isTerminator() ? Terminator : Pseudo;
}

} // namespace mirfix
