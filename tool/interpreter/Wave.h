// Runs a program as one wavefront, and records what the outside sees.

#ifndef MIRFIX_TOOL_INTERPRETER_WAVE_H
#define MIRFIX_TOOL_INTERPRETER_WAVE_H

#include "tool/interpreter/Memory.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

/// What a run leaves behind.
struct Trace {
  struct Event {
    const step::Event *What;
    /// Its entry in the listing.
    unsigned Origin;
    /// The active lanes, or those that a kill ends.
    uint64_t Lanes;
    /// Where its operands start in Values.
    size_t FirstValue;
  };
  /// A place where undefined bits decided where the wave went.
  struct Choice {
    unsigned Origin, EventsBefore;
    uint64_t Undefined;
  };

  std::vector<Event> Events;
  /// One for each scalar word of an operand, and one a lane for a vector word.
  std::vector<Bits> Values;
  std::vector<Choice> Choices;
  /// The entries of the listing that ran with a lane active, and the branches
  /// that ran.
  BitVector Reached;
  uint64_t NumSteps = 0;
  /// False if a limit stopped the run.
  bool Ended = false;
};

/// One word of an event's operand.
struct SeenWord {
  const Bits *Values;
  bool IsVector;

  Bits operator[](unsigned Lane) const { return Values[IsVector ? Lane : 0]; }
};

/// The words of each of the event's operands.
std::vector<SmallVector<SeenWord, 4>>
operandsOf(const Trace &T, const Trace::Event &E, unsigned WaveSize);

class Wave;

/// Watches a run, at some cost in speed.
class Observer {
public:
  virtual ~Observer() = default;
  virtual void beforeStep(const Wave &, const Step &) {}
  virtual void leftBlock(unsigned /*From*/, unsigned /*To*/) {}
};

struct RunSettings {
  uint64_t MaxSteps = 0;
  /// The physical registers that get a value, besides those that the program
  /// mentions.
  WordSet AlsoSet;
  /// Every input is undefined.
  bool IsBlind = false;
  /// The entries of the listing whose guessed results are undefined instead.
  const BitVector *Doubted = nullptr;
  Observer *Watcher = nullptr;
};

/// Enough steps for loops of modest length.
uint64_t defaultStepLimit(const Program &P);

class Wave {
public:
  explicit Wave(const Program &P) : P(P), Registers(P) {}

  /// The trace and the registers stay until the next run.
  const Trace &run(const InputSource &Source, const RunSettings &Settings);

  const Program &program() const { return P; }
  const Trace &trace() const { return Seen; }
  const RegisterFile &registers() const { return Registers; }
  uint64_t exec() const;
  /// At a return, the lanes of a physical register that the caller relies on
  /// although no operand says so.
  uint64_t lanesSeenByCaller(unsigned Word) const;

private:
  void start();
  void runSteps(unsigned Begin, unsigned End);
  uint64_t settle(SlotPair Where);
  void record(const step::Event &Event, uint64_t Over);

  void perform(const step::Nothing &) {}
  void perform(const step::Copy &Copy);
  void perform(const step::Compute &Compute);
  void perform(const step::Guess &Guess);
  void perform(const step::ReadLane &Read);
  void perform(const step::ReadFirstLane &Read);
  void perform(const step::WriteLane &Write);
  void perform(const step::Access &Access);
  void perform(const step::Event &Event);
  void perform(const step::Receive &Receive);
  void perform(const step::Settle &Settle) { settle(Settle.Value); }
  void perform(const step::Branch &Branch);

  const Program &P;
  RegisterFile Registers;
  Memory Contents;
  Trace Seen;
  const InputSource *Source = nullptr;
  const RunSettings *Settings = nullptr;
  /// Of the step that is running.
  unsigned Origin = 0;
  uint64_t Lanes = 0;
  std::optional<unsigned> TakenBranch;
};

} // namespace mirfix

#endif
