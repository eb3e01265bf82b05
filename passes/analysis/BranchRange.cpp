#include "passes/analysis/BranchRange.h"

#include "passes/isa/Immediates.h"
#include "passes/isa/Traits.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {

/// A branch holds a signed 16-bit count of 4-byte words.
constexpr uint64_t Reach = 4 * uint64_t(INT16_MAX);
/// An instruction of one word can become two words and a literal.
constexpr uint64_t MostGrowth = 3;

/// An upper bound. LLVM's own answer is exact, but it crashes on an opcode that
/// the GPU lacks, which the verifier allows.
static unsigned mostBytes(const MachineInstr &MI, const TargetInstrInfo &TII) {
  if (MI.isInlineAsm())
    return TII.getInstSizeInBytes(MI);
  const MCInstrDesc &Desc = MI.getDesc();
  // An image instruction may list its addresses, and on gfx10 the assembler may
  // put a no-op behind a branch.
  bool MayBeLonger =
      Desc.isBranch() ||
      countLiterals(Desc, {MI.operands_begin(), MI.operands_end()}) > 0;
  return hasFormat(Desc, AnyImage) ? 20
                                   : Desc.getSize() + (MayBeLonger ? 4 : 0);
}

BranchRange measureBranchRange(const MachineFunction &MF) {
  if (MF.size() == 1 && MF.front().succ_empty())
    return BranchRange::Ample;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  std::vector<uint64_t> Starts(MF.getNumBlockIDs());
  SmallVector<std::pair<uint64_t, int>> Branches;
  uint64_t Offset = 0, MostPadding = 0;
  for (const MachineBasicBlock &MBB : MF) {
    uint64_t Padding = std::max<uint64_t>(MBB.getAlignment().value(), 4) - 4;
    MostPadding = std::max(MostPadding, Padding);
    Starts[MBB.getNumber()] = Offset += Padding;
    for (const MachineInstr &MI : MBB.instrs()) {
      Offset += mostBytes(MI, TII);
      for (const MachineOperand &MO : MI.explicit_uses())
        if (MO.isMBB())
          Branches.emplace_back(Offset, MO.getMBB()->getNumber());
    }
  }
  // This is an upper bound, since it counts all padding at its greatest.
  uint64_t Longest = 0;
  for (auto [From, To] : Branches)
    Longest = std::max(Longest, AbsoluteDifference(From, Starts[To]));
  if (MostGrowth * Longest <= Reach)
    return BranchRange::Ample;
  return Longest <= Reach || MostPadding == 0 ? BranchRange::Tight
                                              : BranchRange::Exhausted;
}

} // namespace mirfix
