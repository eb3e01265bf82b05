// Runs a program's steps for one wavefront. What lies outside the wave, such as
// memory, is left to a subclass.

#ifndef MIRFIX_TOOL_INTERPRETER_EXECUTOR_H
#define MIRFIX_TOOL_INTERPRETER_EXECUTOR_H

#include "tool/interpreter/RegisterFile.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

class Executor;

/// Watches a run, at some cost in speed.
class Observer {
public:
  virtual ~Observer() = default;
  virtual void beforeStep(const Executor &, const Step &) {}
  virtual void leftBlock(unsigned /*From*/, unsigned /*To*/) {}

  /// Clearing this saves the calls to beforeStep().
  bool WatchesSteps = true;
};

/// Takes over the steps that compute.
class Arithmetic {
public:
  virtual ~Arithmetic() = default;
  virtual void perform(const step::Compute &Does, unsigned Entry,
                       RegisterFile &Registers, LaneSelection Lanes) = 0;
};

class Executor {
public:
  explicit Executor(const Program &P)
      : P(P), Registers(P), AllLanes(lowBitMask(P.WaveSize)) {}
  virtual ~Executor() = default;

  const Program &program() const { return P; }
  const RegisterFile &registers() const { return Registers; }
  uint64_t exec() const { return Registers.pair(slot::Exec).Value & AllLanes; }
  bool hasEnded() const { return Flow == Ended; }
  unsigned block() const { return Next.Block; }
  uint64_t numSteps() const { return NumSteps; }
  /// The entry of the listing that ran last, or the one before if that is a
  /// label.
  unsigned lastInstruction() const;

  /// Goes on until the wave ends or pauses, or finishes a block with more than
  /// MaxSteps steps behind it.
  void resume(uint64_t MaxSteps);

protected:
  struct Position {
    unsigned Block, Step;
  };

  /// Makes the registers undefined, and goes to the start of the block.
  void restart(unsigned Block);
  // For a step to steer the wave.
  void end() { Flow = Ended; }
  void pause() { Flow = Paused; }
  void jumpTo(Position To) {
    Next = To;
    Flow = Jumped;
  }
  Position startOf(unsigned Block) const {
    return {Block, P.Blocks[Block].Begin};
  }
  Position nextPosition() const { return Next; }
  void undefine(ArrayRef<Slot> Words);
  /// What an atomic stores in place of Old, in one lane.
  WideBits update(const step::Atomic &Atomic, WideBits Old, unsigned Lane);

  /// Values for undefined bits that steer the wave.
  virtual uint64_t chooseFor(uint64_t Undefined) = 0;
  virtual void perform(const step::Uninterpreted &Unknown) = 0;

  virtual void perform(const step::Inexact &) {}
  virtual void perform(const step::Access &Access) = 0;
  virtual void perform(const step::Atomic &Atomic) = 0;
  virtual void perform(const step::Event &Event) = 0;
  /// Called before an entry's first step, if FollowsEntries.
  virtual void beginEntry() {}
  // Each of these occurs in one kind of program only.
  virtual void perform(const step::Receive &) { misplaced(); }

  virtual void perform(const step::Call &) { misplaced(); }
  virtual void perform(const step::Return &) { misplaced(); }
  virtual void perform(const step::Barrier &) { misplaced(); }
  virtual void perform(const step::Stop &) { misplaced(); }

  const Program &P;
  RegisterFile Registers;
  const uint64_t AllLanes;
  /// Of the step that is running.
  unsigned Origin = 0;
  uint64_t Lanes = 0;
  uint64_t NumSteps = 0;
  Observer *Watcher = nullptr;
  Arithmetic *Computes = nullptr;
  bool FollowsEntries = false;
  /// If set, gets the entries of the listing that ran, with a lane active if
  /// they need one.
  BitVector *Reached = nullptr;

private:
  static void misplaced() {
    llvm_unreachable("a step of another kind of program");
  }
  void runSteps(unsigned End);
  void perform(const step::Nothing &) {}
  void perform(const step::Copy &Copy);
  void perform(const step::Compute &Compute);
  void perform(const step::ReadLane &Read);
  void perform(const step::SendToLane &Send);
  void perform(const step::ReadFirstLane &Read);
  void perform(const step::WriteLane &Write);
  void perform(const step::Indexed &Move);
  void perform(const step::Freeze &Freeze);
  void perform(const step::Branch &Branch);
  void perform(const step::EndIfZero &End);
  bool isZero(SlotPair Condition);

  enum { Straight, Branched, Jumped, Paused, Ended } Flow = Straight;
  Position Next = {};
  unsigned BranchTarget = 0;
};

} // namespace mirfix

#endif
