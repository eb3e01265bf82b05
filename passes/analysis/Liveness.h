// Which writes are read, counting the reads that no operand shows and the
// lanes that a later write leaves alone.

#ifndef MIRFIX_PASSES_ANALYSIS_LIVENESS_H
#define MIRFIX_PASSES_ANALYSIS_LIVENESS_H

#include "passes/analysis/Lanes.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

class Liveness {
public:
  /// An instruction for which Optional holds reads its operands only if one of
  /// its own results is read. That finds dead chains and cycles at once.
  Liveness(const MachineFunction &MF, const ProgramOrder &Order,
           const Definitions &Defs, Lanes &Exec,
           function_ref<bool(Point)> Optional = {});

  /// Takes in a read that a rewrite adds. In a loop it can reach a write that
  /// comes later and was unread until now.
  void addRead(WordRange Words, Point P) {
    read(Words, P);
    drain();
  }

  bool isRead(DefId D) const { return Read[D]; }
  /// Whether the instruction is not optional, or has a result that is read.
  bool isNeeded(Point P) const { return Needed[P]; }

private:
  /// The lanes of a vector word that a reader takes from a write or before it.
  struct Demand {
    LaneSet Wanted;
    /// Lanes that the reader does not take after all.
    std::optional<LaneSet> Except;
    bool operator==(const Demand &) const = default;
  };

  void need(Point P);
  void readOperands(const MachineInstr &MI, Point P);
  void readOnLeaving(const Block &B);
  void readOnReturn(const MachineInstr &MI, Point P);
  void read(WordRange Words, Point P, const Demand &Lanes = {});
  void readAnyWrite(WordRange Words);
  void markRead(DefId D);
  void follow(unsigned Word, DefId D, Demand Lanes);
  bool isNew(DefId D, Demand &Lanes);
  void drain();

  const MachineFunction &MF;
  const ProgramOrder &Order;
  const Definitions &Defs;
  Lanes &Exec;
  BitVector Read, Needed, Followed;
  /// The physical words that some instruction writes.
  SmallVector<unsigned> Written;
  std::vector<Demand> Demands;
  DenseSet<unsigned> WhollyRead;
  SmallVector<Point> PendingInstructions;
  struct PendingRead {
    unsigned Word;
    DefId D;
    Demand Lanes;
  };
  SmallVector<PendingRead> PendingReads;
};

} // namespace mirfix

#endif
