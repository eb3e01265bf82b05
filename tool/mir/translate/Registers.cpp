// What earlier versions mean by the same words about registers. None of it
// shows in the text, so it is put into the function after the parser has built
// it.

#include "passes/isa/Names.h"
#include "tool/mir/Translation.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <map>

namespace mirfix {

/// The SGPRs that a call preserved before they were split into stripes.
static ArrayRef<MCPhysReg> unstripedSgprs() {
  static const std::vector<MCPhysReg> Sgprs = [] {
    std::vector<MCPhysReg> Found;
    for (unsigned Reg = 1; Reg < registerTable().getNumRegs(); ++Reg)
      if (StringRef Name = registerTable().getName(Reg);
          Name.consume_front("SGPR") && decimalValue(Name) >= 30U)
        Found.push_back(Reg);
    return Found;
  }();
  return Sgprs;
}

static const uint32_t *withUnstripedSgprs(const uint32_t *Mask) {
  static std::map<const uint32_t *, std::vector<uint32_t>> Widened;
  std::vector<uint32_t> &Own = Widened[Mask];
  if (!Own.empty())
    return Own.data();
  const MCRegisterInfo &Table = registerTable();
  Own.assign(Mask, Mask + MachineOperand::getRegMaskSize(Table.getNumRegs()));
  BitVector Units(Table.getNumRegUnits());
  for (MCPhysReg Reg : unstripedSgprs())
    for (MCRegUnit Unit : Table.regunits(Reg))
      Units.set(static_cast<unsigned>(Unit));
  auto IsPreserved = [&](MCRegUnit Unit) {
    return Units.test(static_cast<unsigned>(Unit));
  };
  for (unsigned Reg = 1; Reg < Table.getNumRegs(); ++Reg)
    if (all_of(Table.regunits(Reg), IsPreserved))
      Own[Reg / 32] |= 1U << Reg % 32;
  return Own.data();
}

void preserveUnstripedSgprs(MachineFunction &MF, StringRef MaskNames) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  SmallVector<const uint32_t *, 2> Masks;
  for (auto [Name, Mask] : zip_equal(TRI.getRegMaskNames(), TRI.getRegMasks()))
    if (is_contained(split(MaskNames, ' '), StringRef(Name).lower()))
      Masks.push_back(Mask);
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      for (MachineOperand &Op : MI.operands())
        if (Op.isRegMask() && is_contained(Masks, Op.getRegMask()))
          Op.setRegMask(withUnstripedSgprs(Op.getRegMask()));

  // The function owes its own callers the same.
  MachineRegisterInfo &MRI = MF.getRegInfo();
  if (MRI.isUpdatedCSRsInitialized() ||
      !is_contained(Masks, TRI.getCallPreservedMask(
                               MF, MF.getFunction().getCallingConv())))
    return;
  std::vector<MCPhysReg> Saved = unstripedSgprs();
  for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); *Reg; ++Reg)
    if (!is_contained(unstripedSgprs(), *Reg))
      Saved.push_back(*Reg);
  MRI.setCalleeSavedRegs(Saved);
}

void narrowRegisterClasses(MachineFunction &MF, StringRef Suffix) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  const TargetRegisterInfo *TRI = Subtarget.getRegisterInfo();
  MachineRegisterInfo &MRI = MF.getRegInfo();
  for (unsigned Index = 0; Index < MRI.getNumVirtRegs(); ++Index) {
    Register Reg = Register::index2VirtReg(Index);
    for (const MachineOperand &Op : MRI.reg_nodbg_operands(Reg)) {
      const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
      const MachineInstr &MI = *Op.getParent();
      if (!Class || Op.getSubReg() || MI.isInlineAsm() ||
          Op.getOperandNo() >= MI.getDesc().getNumOperands())
        continue;
      const TargetRegisterClass *Narrow = MI.getRegClassConstraintEffect(
          Op.getOperandNo(), Class, Subtarget.getInstrInfo(), TRI);
      if (Narrow &&
          StringRef(TRI->getRegClassName(Narrow)).contains_insensitive(Suffix))
        MRI.setRegClass(Reg, Narrow);
    }
  }
}

StringRef classNameIn(VersionRange Version, StringRef Class) {
  for (const VersionRule &Row : rulesFor(VersionRule::NarrowerClass))
    if (Version.isForeign() && Version.overlaps(Row.Versions))
      Class.consume_back(Row.Ours);
  return Class;
}

} // namespace mirfix
