// What must be corrected when a register is read later than before: `killed`
// and `dead` flags, and the live-ins of the blocks on the way.

#ifndef MIRFIX_PASSES_ANALYSIS_LIVERANGES_H
#define MIRFIX_PASSES_ANALYSIS_LIVERANGES_H

#include "passes/analysis/Definitions.h"
#include "passes/analysis/Stage.h"

namespace mirfix {

struct LiveRangeFixes {
  /// The operands that lose their `killed` or `dead` flag.
  SmallVector<MachineOperand *, 4> Flags;
  SmallVector<std::pair<MachineBasicBlock *, MCRegister>, 2> LiveIns;

  void apply() const;
};

class LiveRanges {
public:
  LiveRanges(MachineFunction &MF, const ProgramOrder &Order,
             const Definitions &Defs, const Stage &Pipeline);

  /// Adds what it takes for the register to be live at P. Returns false if that
  /// can't be done, or would mean looking too far back.
  bool extendTo(Register Reg, unsigned SubReg, Point P, LiveRangeFixes &Fixes);

  /// Makes a register that is assigned once live wherever that dominates.
  void extendEverywhere(Register Reg, LiveRangeFixes &Fixes);

private:
  /// Bit I stands for word I of the register that is being extended.
  using WordMask = uint32_t;

  void extendAssignedOnce(Register Reg, Point P, LiveRangeFixes &Fixes);
  void extendReserved(Register Reg, LiveRangeFixes &Fixes);
  bool extendBackwards(WordRange Words, Point P, LiveRangeFixes &Fixes);
  bool stepBack(MachineInstr &MI, WordRange Words, WordMask &Pending,
                LiveRangeFixes &Fixes) const;
  bool enterBlock(MachineBasicBlock &MBB, WordRange Words, WordMask Pending,
                  LiveRangeFixes &Fixes) const;
  SmallVectorImpl<Point> &killsOf(Register Reg);
  void clearUnreachableKills(Register Reg, LiveRangeFixes &Fixes);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const ProgramOrder &Order;
  const Definitions &Defs;
  const Stage &Pipeline;
  /// Where each virtual register is killed, found on first use.
  std::vector<SmallVector<Point, 1>> Kills;
  /// The same for the blocks that have no points.
  DenseMap<Register, SmallVector<MachineInstr *, 1>> UnreachableKills;
  /// The reserved registers that are known to have no flag anywhere.
  SmallVector<Register, 2> Unflagged;
};

} // namespace mirfix

#endif
