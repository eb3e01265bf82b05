// What a register holds, seen through copies, joins and constant arithmetic.

#ifndef MIRFIX_PASSES_ANALYSIS_VALUES_H
#define MIRFIX_PASSES_ANALYSIS_VALUES_H

#include "passes/analysis/Lanes.h"
#include "passes/isa/Evaluate.h"

namespace mirfix {

class Values {
public:
  Values(const ProgramOrder &Order, const Definitions &Defs, Lanes &Exec)
      : Order(Order), Defs(Defs), Exec(Exec), Roots(Defs.size()) {}

  /// What D's word holds in these lanes. Equal values are equal in each of the
  /// lanes, undefined ones included, so either can stand for the other.
  Value held(DefId D, LaneSet Wanted);
  Value heldAt(unsigned Word, Site Read) {
    return held(Defs.reaching(Word, Read.At), Read.Lanes);
  }

  /// What D puts in the lanes that it writes.
  Value written(DefId D);

  /// The words that these were copied from, one step back, if reading those
  /// instead gives the same. There are none otherwise.
  WordRange copiedFrom(WordRange Words, Site Read);

  /// Whether the instruction at P writes what these words hold already.
  bool rewritesSameValue(WordRange Words, Point P);

  /// The constant that a register of one or two words may be replaced by. It
  /// may be undefined in some of the lanes.
  std::optional<uint64_t> constant(const MachineOperand &MO, Site Read);
  std::optional<uint64_t> constant(WordRange Words, Site Read);

  /// The same for a register of 16 bits, or half a register.
  std::optional<uint16_t> halfConstant(const MachineOperand &MO, Site Read);

  /// The same for source number Index of the instruction at Read, which may be
  /// an immediate.
  std::optional<uint64_t> source(const Semantics &S, unsigned Index, Site Read);

  /// The carry or condition that the instruction at Read takes, if it is the
  /// same in all active lanes.
  std::optional<bool> flagIn(const Semantics &S, Site Read);

  /// The words in which the instruction keeps a carry or condition.
  WordRange flagWords(const MachineInstr &MI, FlagPlace Place) const;

  /// Whether two register operands of an instruction hold the same value.
  bool areEqual(const MachineOperand &A, const MachineOperand &B, Site Read);

  /// Forgets what was worked out for a write whose instruction has changed.
  void noteRewritten(DefId D) { Roots[D] = Value(); }

private:
  Value findWritten(DefId D);
  Value findJoined(DefId Join);
  Value findComputed(const Def &Write);
  Value heldOnEveryPath(DefId Merge, LaneSet Wanted);
  DefId copiedFrom(DefId D, LaneSet Wanted);
  bool takesLatest(Definitions::Input In, const Block &B, LaneSet Wanted);
  DefId commonInput(DefId Phi, LaneSet Wanted);
  Value constantOrUndefined(Value V);

  const ProgramOrder &Order;
  const Definitions &Defs;
  Lanes &Exec;
  std::vector<Value> Roots;
  DenseMap<std::tuple<DefId, DefId, DefId>, Value> HeldAtMerge;
  unsigned Depth = 0;
};

} // namespace mirfix

#endif
