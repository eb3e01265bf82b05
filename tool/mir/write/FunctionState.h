// What a function was before it changed, in as much detail as its text shows.

#ifndef MIRFIX_TOOL_MIR_WRITE_FUNCTIONSTATE_H
#define MIRFIX_TOOL_MIR_WRITE_FUNCTIONSTATE_H

#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

/// What an instruction's text has after its operands, less memory operands.
struct InstrExtras {
  explicit InstrExtras(const MachineInstr &MI);
  InstrExtras() = default;
  bool operator==(const InstrExtras &) const = default;

  const DILocation *Location = nullptr;
  unsigned DebugNumber = 0;
  /// A hash of its symbols and markers, which are rare. Zero if it has none.
  size_t Markers = 0;
};

/// An instruction's flags, less those that tie it into a bundle.
inline uint32_t printedFlags(const MachineInstr &MI) {
  return MI.getFlags() &
         ~(MachineInstr::BundledPred | MachineInstr::BundledSucc);
}

/// Whether the operands read the same, flags included.
bool isSameOperand(const MachineOperand &Now, const MachineOperand &Then);

struct InstrState {
  unsigned Opcode;
  uint32_t Flags;
  ArrayRef<MachineOperand> Operands;
  ArrayRef<MachineMemOperand> Memory;
  InstrExtras Extras;

  bool hasSameMemory(const MachineInstr &MI) const;
  bool isSame(const MachineInstr &MI) const;
};

struct BlockState {
  explicit BlockState(const MachineBasicBlock &MBB);

  SmallVector<MachineBasicBlock *, 2> Successors;
  SmallVector<BranchProbability, 2> Probabilities;
  /// Sorted by register, with one entry for each.
  std::vector<MachineBasicBlock::RegisterMaskPair> LiveIns;
};

struct RegisterState {
  RegisterState(const MachineRegisterInfo &MRI, Register Reg);

  RegClassOrRegBank Class;
  LLT Type;
  Register Hint;
  bool WasInBody;
};

/// The three lists follow the source map's instrs(), blocks() and registers.
class FunctionState {
public:
  FunctionState(const MachineFunction &MF, const SourceMap &Source);

  std::vector<InstrState> Instrs;
  std::vector<BlockState> Blocks;
  std::vector<RegisterState> Registers;

private:
  BumpPtrAllocator Storage;
};

} // namespace mirfix

#endif
