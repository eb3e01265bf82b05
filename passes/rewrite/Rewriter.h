// What a pass works with: the facts about one function, and the ways to change
// it. Every change keeps the facts true, and goes through the gate.

#ifndef MIRFIX_PASSES_REWRITE_REWRITER_H
#define MIRFIX_PASSES_REWRITE_REWRITER_H

#include "passes/analysis/Analyses.h"
#include "passes/rewrite/DebugValues.h"
#include "passes/rewrite/Encodings.h"
#include "passes/rewrite/Gate.h"
#include "passes/rewrite/Legality.h"
#include "passes/rewrite/RewriteContext.h"

namespace mirfix {

class Rewriter {
public:
  Rewriter(MachineFunction &MF, Gate &G, const RewriteContext &Context);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const bool Wave32;

  const Stage &stage() const { return Known->Pipeline; }
  ProgramOrder &order() { return Known->Order; }
  Definitions &defs() { return Known->Defs; }
  Lanes &lanes() { return Known->Exec; }
  Values &values() { return Known->Held; }
  BitTracker &bits() { return Known->Tracker; }
  Expressions &expressions() { return Known->Computed; }

  MachineInstr &at(Point P) { return *order().at(P); }
  Bank bankOf(const MachineOperand &MO) const {
    return mirfix::bankOf(MO, MRI);
  }
  bool isReserved(Register Reg) const {
    return Reg.isPhysical() && MRI.isReserved(Reg);
  }

  /// Whether nothing reads what the instruction at P writes to this register.
  bool isUnread(Point P, const MachineOperand &Result);
  /// The same for every result but the one given.
  bool areOtherResultsUnread(Point P, const MachineOperand *Kept = nullptr);

  /// Whether the instruction does nothing but give its results.
  bool isRemovable(Point P);

  /// Each of these is one rewrite, and returns whether it was made. Change
  /// builds those that touch several instructions.
  bool replace(Point P, const Draft &D, const Twine &What,
               Freedom Allowed = Freedom::None);
  /// Deletes an instruction whose results nothing reads.
  bool erase(Point P, const Twine &What);
  /// Deletes a write of what the register holds already.
  bool eraseRepeatedWrite(Point P, Register Reg, unsigned SubReg,
                          const Twine &What);

  /// Says that the pass has read past these words, so the copies that made them
  /// go at its end if nothing else reads them. Constants go without being told.
  void noteBypassed(WordRange Words, Point Reader);

private:
  friend class Change;
  friend class PassRunner;
  friend void eraseUnneeded(Rewriter &, function_ref<bool(Point)>);

  /// Works the facts out afresh.
  void analyse();
  void noteDroppedUse(const MachineOperand &Use, Point P);
  void revisitReadersOf(Register Reg);

  Gate &G;
  const RewriteContext Context;
  const Legality Legal;
  std::optional<Analyses> Known;
  std::optional<DebugValues> Debug;
  /// The running pass, and how many rewrites all passes have made.
  StringRef Pass;
  unsigned NumRewrites = 0;
  /// The instructions that may have lost their last reader to the running pass.
  /// It is empty when nobody asks.
  BitVector Orphans;
  /// How far the walk over a loop has got, or 0, and the instructions before
  /// that whose operands have changed since.
  Point Visited = 0;
  SmallVector<Point> Revisits;
};

} // namespace mirfix

#endif
