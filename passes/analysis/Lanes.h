// Which lanes are active where. It proves that one lane mask lies within
// another by following how the two were computed.

#ifndef MIRFIX_PASSES_ANALYSIS_LANES_H
#define MIRFIX_PASSES_ANALYSIS_LANES_H

#include "passes/analysis/Copies.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

/// A set of lanes: the value of EXEC after these writes. The default stands for
/// all lanes, active or not.
struct alignas(8) LaneSet {
  DefId Low = NoDef, High = NoDef;

  bool isAll() const { return Low == NoDef; }
  bool operator==(const LaneSet &) const = default;
};

/// Where an operand is read, and in which lanes.
struct Site {
  Point At;
  LaneSet Lanes;
};

class Lanes {
public:
  Lanes(const ProgramOrder &Order, const Definitions &Defs, bool Wave32);

  uint16_t wordsPerMask() const { return Wave32 ? 1 : 2; }

  /// Whether si-wqm has yet to give some code more lanes than EXEC shows.
  bool areHidden() const { return Hidden; }

  bool hasKills() const { return HasKills; }

  LaneSet activeAt(Point P) const { return Active[P]; }

  /// How the instruction at P reads its operands, unless it is a PHI.
  Site siteAt(Point P) const { return {P, Read[P]}; }
  /// How a PHI reads what comes from this predecessor.
  Site siteOnEdge(const Block &From) const {
    return {From.End, activeAt(Order.beforeTerminators(From))};
  }
  /// How the instruction at P reads this operand. Nothing for a PHI's input
  /// from a block that can't be reached.
  std::optional<Site> siteOf(const MachineOperand &Use, Point P) const {
    if (Use.getParent()->isPHI())
      return siteOfPhiInput(Use);
    return siteAt(P);
  }

  /// Whether every lane of Inner is in Outer. Both are as of their latest
  /// writes, which must dominate the point that asks.
  bool includes(LaneSet Outer, LaneSet Inner);
  /// The same for two scalar operands that are read at P.
  bool includes(const MachineOperand &Outer, const MachineOperand &Inner,
                Point P);

  /// Whether the latest instance of D wrote all of these lanes. A scalar write
  /// serves every lane.
  bool wrote(DefId D, LaneSet Wanted);

  /// Whether these lanes of D's word may be replaced by what D copied. Source
  /// is NoDef for a constant.
  bool mayForward(DefId D, DefId Source, LaneSet Wanted);

  /// Whether the lanes were settled before B starts.
  bool isSetBefore(LaneSet Set, const Block &B) const;

  /// Whether only kills have narrowed EXEC on the way to P.
  bool holdsAllLiveLanes(Point P);

private:
  /// A mask has no bits but those of its terms together. If Each is set, it has
  /// none but those of any one of them.
  struct Bound {
    SmallVector<Value, 4> Terms;
    bool Each = false;
  };
  struct BoundDomain;
  std::optional<Site> siteOfPhiInput(const MachineOperand &Use) const;
  Bound boundOf(DefId D) const;
  Bound boundOfControl(const MachineInstr &MI, const Def &Write) const;
  Bound boundOfOperation(const MachineInstr &MI, const Def &Write) const;
  Bound boundOfWidened(const Def &Write) const;
  Value skipCopies(Value V) const;
  bool includes(Value Outer, Value Inner);
  bool search(Value Outer, Value Inner);

  const ProgramOrder &Order;
  const Definitions &Defs;
  bool Wave32, Hidden = false, HasKills = false;
  /// For each point, EXEC and the lanes that its instruction reads.
  std::vector<LaneSet> Active, Read;

  using Question = std::pair<uint64_t, uint64_t>;
  DenseSet<Question> Proven, Refuted;
  /// What the current search has added to Proven on trust.
  SmallVector<Question> Assumed;
  unsigned Budget = 0;
  /// The writes to EXEC after which it holds all live lanes.
  DenseSet<DefId> Undivided;
};

} // namespace mirfix

#endif
