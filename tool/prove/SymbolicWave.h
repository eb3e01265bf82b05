// Runs the blocks of one version on symbols. It follows Executor and Wave step
// by step, and gives up at any step that it has no model of.

#ifndef MIRFIX_TOOL_PROVE_SYMBOLICWAVE_H
#define MIRFIX_TOOL_PROVE_SYMBOLICWAVE_H

#include "tool/prove/Effects.h"
#include "tool/prove/Layers.h"

namespace mirfix::proof {

class SymbolicWave {
public:
  /// By offset in the frame.
  using SpillWords = DenseMap<uint32_t, Slot>;

  SymbolicWave(Attempt &A, Effects &Outside, bool IsFirstVersion);

  /// Runs it where Reaches says, and adds to that for its successors.
  void runBlock(unsigned Block);
  /// The active lanes, if the wave is on this path.
  Cond activeOn(Cond OnPath);
  /// The value that was read from the slot, with nothing left undefined.
  Val defined(Val Read, Slot From, Cond Care, uint64_t Key);

  const Program &P;
  const bool IsFirstVersion;
  /// Until the frame is laid out, spill slots are registers. If only the second
  /// version has a layout, they stay so there.
  const SpillWords Spills;
  Layers Registers;
  /// By block: the paths that have come to it since it last ran.
  std::vector<Cond> Reaches;

private:
  // In SymbolicStart.cpp.
  void setConstants();
  void limitItemIds();
  void setInputs();

  void runSteps(unsigned Begin, unsigned End);
  void setPath(Cond To);
  Cond active();
  /// Those that the step writes.
  Cond lanes();
  Cond careFor(Slot S) { return S.IsVector ? lanes() : Path; }
  Val read(Slot S, Cond Care);
  Val use(Slot S, Cond Care, uint64_t Key = 0) {
    return defined(read(S, Care), S, Care, Key);
  }
  void noteWrite(Slot S);
  void write(Slot S, Val Holds, Cond Where);
  void writeMask(SlotPair To, Cond Lanes);
  Cond isZero(SlotPair Condition);
  const Formula *formulaOf(const Computation &Does);
  PerInput<Val> inputsOf(const step::Compute &Compute, const Formula &F,
                         Cond Care);
  Val shared(Val Result, Cond Care);
  Val inFirstLane(Slot From, Cond Lanes);
  void refuse(StringRef What);

  void perform(const step::Nothing &) {}
  void perform(const step::Inexact &) {}
  void perform(const step::Copy &Copy);
  void perform(const step::Compute &Compute);
  void perform(const step::Uninterpreted &Unknown);
  void perform(const step::ReadLane &Read);
  void perform(const step::ReadFirstLane &Read);
  void perform(const step::WriteLane &Write);
  void perform(const step::Indexed &Move);
  void perform(const step::Freeze &Freeze);
  void perform(const step::Branch &Branch);
  void perform(const auto &) { refuse("it is not modelled"); }

  // In SymbolicEffects.cpp.
  Action actionFor(const step::Access &Access);
  std::optional<Slot> spillWordOf(const Action &Made);
  bool canSkip(const Action &Made) const;
  void addCallersRegisters(Action &Leaves);
  Cond kill(ArrayRef<Slot> Mask);
  Val resultOf(Val Effect, uint64_t Key, bool IsUniform, uint32_t Possible);
  void perform(const step::Access &Access);
  void perform(const step::Atomic &Atomic);
  void perform(const step::Event &Event);
  void perform(const step::Receive &Receive);
  void perform(const step::EndIfZero &End);

  Attempt &A;
  Graph &G;
  Conditions &Conds;
  Effects &Outside;
  /// It is the same in all lanes.
  Cond Path = Never;
  /// The paths that have left the block.
  Cond Left = Never;
  /// Path and EXEC, if that has been worked out since either changed.
  std::optional<Cond> Active;

  const Step *Current = nullptr;
  Val LastEvent = NoValue, FrameBase = NoValue;
};

} // namespace mirfix::proof

#endif
