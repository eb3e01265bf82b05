// Numbers a function's instructions so that each comes after all that dominate
// it. Debug instructions get no number, so they can't affect any result.

#ifndef MIRFIX_PASSES_ANALYSIS_PROGRAMORDER_H
#define MIRFIX_PASSES_ANALYSIS_PROGRAMORDER_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

/// The moment just before an instruction, or the end of a block.
using Point = unsigned;
constexpr Point NoPoint = ~0U;

struct Block {
  MachineBasicBlock *MBB;
  Point Begin;
  /// The point after its last instruction.
  Point End;
  /// The points that it dominates are those from Begin up to this one.
  Point DominatesUntil;
  /// The index of its immediate dominator. The entry block has its own.
  unsigned Dominator;
  /// Blocks of one cycle share this number, and no edge leads to a higher one.
  unsigned Component = 0;
  bool InCycle = false;
  /// The edges that led here have been removed.
  bool CutOff = false;
};

class ProgramOrder {
public:
  explicit ProgramOrder(MachineFunction &MF);

  /// The blocks that the entry reaches, in the order of their points.
  ArrayRef<Block> blocks() const { return Blocks; }
  unsigned numPoints() const { return Points.size(); }

  /// Null at the end of a block, and where an instruction has been erased.
  MachineInstr *at(Point P) const { return Points[P].MI; }
  const Block &blockAt(Point P) const { return Blocks[Points[P].BlockIndex]; }
  unsigned indexOf(const Block &B) const { return &B - Blocks.data(); }

  /// Null if the block can't be reached.
  const Block *find(const MachineBasicBlock &MBB) const {
    unsigned Index = IndexByNumber[MBB.getNumber()];
    return Index == NoPoint || Blocks[Index].CutOff ? nullptr : &Blocks[Index];
  }

  /// NoPoint for a debug instruction, or one that can't be reached.
  Point pointOf(const MachineInstr &MI) const;

  /// Where the copies that a PHI stands for go: before the terminators.
  Point beforeTerminators(const Block &B) const;

  bool dominates(Point A, Point B) const {
    return A <= B && B < blockAt(A).DominatesUntil;
  }

  /// Each debug instruction, with the point that follows it.
  ArrayRef<std::pair<MachineInstr *, Point>> debugInstructions() const {
    return Debug;
  }

  void noteErased(Point P) { Points[P].MI = nullptr; }

  /// Marks the blocks that only the removed edge kept reachable. It may miss
  /// some in irreducible code.
  void noteEdgeRemoved(const MachineBasicBlock &To);

private:
  void addBlock(MachineBasicBlock &MBB, unsigned Dominator);
  void addBlocksByDominance(MachineFunction &MF);
  void findCycles(MachineFunction &MF);

  struct Entry {
    MachineInstr *MI;
    unsigned BlockIndex;
  };
  std::vector<Entry> Points;
  std::vector<Block> Blocks;
  std::vector<unsigned> IndexByNumber;
  std::vector<std::pair<MachineInstr *, Point>> Debug;
  mutable DenseMap<const MachineInstr *, Point> PointByInstruction;
};

} // namespace mirfix

#endif
