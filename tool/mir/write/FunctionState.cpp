#include "tool/mir/write/FunctionState.h"

#include "llvm/CodeGen/MachineMemOperand.h"

namespace mirfix {

InstrExtras::InstrExtras(const MachineInstr &MI)
    : Location(MI.getDebugLoc().get()), DebugNumber(MI.peekDebugInstrNum()) {
  auto All =
      std::tuple(MI.getPreInstrSymbol(), MI.getPostInstrSymbol(),
                 MI.getHeapAllocMarker(), MI.getPCSections(), MI.getCFIType());
  if (All != decltype(All)())
    Markers = hash_value(All);
}

bool isSameOperand(const MachineOperand &Now, const MachineOperand &Then) {
  if (!Now.isReg() || !Then.isReg())
    return Now.isIdenticalTo(Then);
  auto Key = [](const MachineOperand &Op) {
    return std::tuple(Op.getReg(), Op.getSubReg(), Op.isDef(), Op.isImplicit(),
                      Op.isDead(), Op.isKill(), Op.isUndef(), Op.isTied(),
                      Op.isEarlyClobber(), Op.isInternalRead());
  };
  return Key(Now) == Key(Then) && (!Now.getReg().isPhysical() ||
                                   Now.isRenamable() == Then.isRenamable());
}

bool InstrState::hasSameMemory(const MachineInstr &MI) const {
  return equal(MI.memoperands(), Memory,
               [](const MachineMemOperand *Now, const MachineMemOperand &Then) {
                 return *Now == Then &&
                        Now->getMemoryType() == Then.getMemoryType() &&
                        Now->getMergedOrdering() == Then.getMergedOrdering() &&
                        Now->getSyncScopeID() == Then.getSyncScopeID();
               });
}

bool InstrState::isSame(const MachineInstr &MI) const {
  return Opcode == MI.getOpcode() && Flags == printedFlags(MI) &&
         equal(MI.operands(), Operands, isSameOperand) && hasSameMemory(MI) &&
         Extras == InstrExtras(MI);
}

BlockState::BlockState(const MachineBasicBlock &MBB)
    : Successors(MBB.successors()) {
  for (size_t Index = 0; Index < Successors.size(); ++Index)
    Probabilities.push_back(MBB.getSuccProbability(MBB.succ_begin() + Index));

  auto Sorted = to_vector(MBB.liveins_dbg());
  sort(Sorted, [](auto A, auto B) { return A.PhysReg < B.PhysReg; });
  for (const auto &LiveIn : Sorted)
    if (!LiveIns.empty() && LiveIns.back().PhysReg == LiveIn.PhysReg)
      LiveIns.back().LaneMask |= LiveIn.LaneMask;
    else
      LiveIns.push_back(LiveIn);
}

RegisterState::RegisterState(const MachineRegisterInfo &MRI, Register Reg)
    : Class(MRI.getRegClassOrRegBank(Reg)), Type(MRI.getType(Reg)),
      Hint(MRI.getSimpleHint(Reg)), WasInBody(!MRI.reg_empty(Reg)) {}

FunctionState::FunctionState(const MachineFunction &MF,
                             const SourceMap &Source) {
  Instrs.reserve(Source.instrs().size());
  for (const auto &[MI, Text] : Source.instrs()) {
    auto *Operands = Storage.Allocate<MachineOperand>(MI->getNumOperands());
    MutableArrayRef Copies(Operands, MI->getNumOperands());
    uninitialized_copy(MI->operands(), Operands);
    for (auto [Copy, Operand] : zip(Copies, MI->operands())) {
      Copy.clearParent();
      if (Operand.isReg() && Operand.getReg().isPhysical())
        Copy.setIsRenamable(Operand.isRenamable());
    }
    auto *Memory = Storage.Allocate<MachineMemOperand>(MI->getNumMemOperands());
    uninitialized_copy(make_pointee_range(MI->memoperands()), Memory);
    Instrs.push_back({MI->getOpcode(), printedFlags(*MI), Copies,
                      ArrayRef(Memory, MI->getNumMemOperands()),
                      InstrExtras(*MI)});
  }
  for (const SourceMap::Block &Block : Source.blocks())
    Blocks.emplace_back(*Block.MBB);
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  Registers.reserve(MRI.getNumVirtRegs());
  for (unsigned Index = 0; Index < MRI.getNumVirtRegs(); ++Index)
    Registers.emplace_back(MRI, Register::index2VirtReg(Index));
}

} // namespace mirfix
