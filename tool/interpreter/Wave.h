// Runs a program as one wavefront on arbitrary inputs, and records what the
// outside sees.

#ifndef MIRFIX_TOOL_INTERPRETER_WAVE_H
#define MIRFIX_TOOL_INTERPRETER_WAVE_H

#include "tool/interpreter/Executor.h"
#include "tool/interpreter/Memory.h"

#include "llvm/ADT/SetVector.h"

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
  std::vector<WordBits> Values;
  std::vector<Choice> Choices;
  /// These go on counting when the lists are cleared.
  uint64_t NumEvents = 0, NumChoices = 0;
  /// With UndefinesUninterpreted, the entries without a definition that ran.
  SetVector<unsigned> Uninterpreted;
  /// The entries of the listing that ran with a lane active, and the branches
  /// that ran.
  BitVector Reached;
  uint64_t NumSteps = 0;
  /// False if a limit stopped the run.
  bool Ended = false;
};

/// One word of an event's operand.
struct SeenWord {
  const WordBits *Values;
  bool IsVector;

  WordBits operator[](unsigned Lane) const {
    return Values[IsVector ? Lane : 0];
  }
};

/// The words of each of the event's operands.
std::vector<SmallVector<SeenWord, 4>>
operandsOf(const Trace &T, const Trace::Event &E, unsigned WaveSize);

struct RunSettings {
  uint64_t MaxSteps = 0;
  /// The physical registers that get a value, besides those that the program
  /// mentions.
  WordSet AlsoSet;
  /// Every input is undefined.
  bool HasUndefinedInputs = false;
  /// The entries of the listing whose inexact results are undefined instead.
  const BitVector *UndefinedResults = nullptr;
  /// An instruction without a definition gives undefined results, not a hash.
  bool UndefinesUninterpreted = false;
  Observer *Watcher = nullptr;
};

/// Enough steps for loops of modest length.
uint64_t defaultStepLimit(const Program &P);

class Wave final : public Executor {
public:
  explicit Wave(const Program &P) : Executor(P) {}

  /// The trace and the registers stay until the next run.
  const Trace &run(const InputSource &Source, const RunSettings &Settings);

  const Trace &trace() const { return Seen; }
  /// Drops the events and choices so far, for a watcher that has dealt with
  /// them.
  void clearTrace();
  /// At a return, the lanes of a physical register that the caller relies on
  /// although no operand says so.
  uint64_t lanesSeenByCaller(unsigned Word) const;

private:
  void start();
  void record(const step::Event &Event, uint64_t Over);
  bool undefinesResults() const;

  uint64_t chooseFor(uint64_t Undefined) override;
  void perform(const step::Uninterpreted &Unknown) override;
  void perform(const step::Inexact &Inexact) override;
  void perform(const step::Access &Access) override;
  void perform(const step::Event &Event) override;
  void perform(const step::Receive &Receive) override;

  Memory Contents;
  Trace Seen;
  const InputSource *Source = nullptr;
  const RunSettings *Settings = nullptr;
};

} // namespace mirfix

#endif
