// Runs a program as one wavefront on arbitrary inputs that its calling
// convention allows, and records what the outside sees.

#ifndef MIRFIX_TOOL_INTERPRETER_WAVE_H
#define MIRFIX_TOOL_INTERPRETER_WAVE_H

#include "tool/interpreter/Executor.h"
#include "tool/interpreter/Memory.h"
#include "tool/interpreter/Trace.h"
#include "tool/interpreter/WaitTracker.h"

namespace mirfix {

struct RunSettings {
  uint64_t MaxSteps = 0;
  /// Every version of the function that must get the same inputs, or none.
  SmallVector<const Program *, 2> Versions;
  /// In place of the function's own. If that is laid out, so is this.
  const StackFrame *Frame = nullptr;
  /// A fence does nothing, as when it has been lowered.
  bool IgnoresFences = false;
  /// Whether to follow the counters of late code.
  bool TracksWaits = false;
  /// Every input is undefined.
  bool HasUndefinedInputs = false;
  /// If set, nothing is undefined.
  std::optional<JunkBits> Junk;
  /// Varies the choices that undefined values leave.
  uint64_t ChoiceSeed = 0;
  /// The entries of the listing whose inexact results are undefined.
  const BitVector *UndefinedResults = nullptr;
  /// An instruction without a definition gives undefined results, not a hash.
  bool UndefinesUninterpreted = false;
  /// Once a lane that was off on entry has stored at an undefined address,
  /// loads are undefined. Unlike others, such a lane can't be left out of a
  /// run.
  bool HeedsWildStores = false;
  /// See Memory::Setup.
  const DenseSet<uint64_t> *Invariant = nullptr;
  Observer *Watcher = nullptr;
  Arithmetic *Computes = nullptr;
};

/// Enough steps for loops of modest length.
uint64_t defaultStepLimit(const Program &P);

class Wave : public Executor {
public:
  explicit Wave(const Program &P) : Executor(P) {}

  /// The trace and the registers stay until the next run.
  const Trace &run(const InputSource &Source, const RunSettings &Settings);

  const Trace &trace() const { return Seen; }
  /// Drops the events and choices so far, for a watcher that has dealt with
  /// them.
  void clearTrace();
  /// With TracksWaits.
  ArrayRef<Hazard> hazards() const;

  /// The physical registers that any version mentions, in order.
  ArrayRef<unsigned> usedWords() const { return UsedWords; }
  /// At a return, the lanes of a physical register that the caller relies on
  /// although no operand says so.
  uint64_t lanesSeenByCaller(unsigned Word) const;
  /// Only for a function that has a caller.
  WordBits valueOnEntry(unsigned Word, unsigned Lane) const;
  uint64_t execOnEntry() const { return FirstExec; }

  const StackFrame &frame() const { return *Frame; }
  /// Where the function's stack arguments start, and where its offsets do.
  uint32_t incomingStack() const { return Incoming; }
  uint32_t frameBase() const { return Frame->base(Incoming); }
  /// It grows whenever something but the registers changes the wave's future.
  uint64_t numOutsideChanges() const {
    return Contents.numChanges() + NumReceived + Seen.NumChoices;
  }

private:
  // In WaveStart.cpp.
  void start();
  void keepPromise(unsigned Word, const ValuePart &Part);
  void drawRegister(unsigned Word, bool MayBeRead = true);
  void drawRegisters(const Interface &Signature);
  void preloadRegisters();
  void keepValuesOnEntry();
  void setInputs(const Interface &Signature);
  void setFrame();
  void startTracking();

  Trace::Event &record(step::Event::Kind Is, uint64_t Over);
  void record(const step::Event &Event, uint64_t Over);
  void kill(const step::Event &Event);
  void letCalleeUseStack();
  void clobber(unsigned Spaces);

  // In WaveAccess.cpp.
  struct Seat;
  std::optional<Place> placeOf(const step::Access &Access, unsigned Lane);
  Seat seatOf(Place Where, const AccessRules &Rules) const;
  void touch(const step::Access &Access, std::optional<Place> Where,
             Trace::Touch Made);
  void finishAccess(const step::Access &Access, size_t FirstTouch,
                    bool IsAtomic);

  uint64_t chooseFor(uint64_t Undefined) override;
  void beginEntry() override;
  void perform(const step::Uninterpreted &Unknown) override;
  void perform(const step::Inexact &Inexact) override;
  void perform(const step::Access &Access) override;
  void perform(const step::Atomic &Atomic) override;
  void perform(const step::Event &Event) override;
  void perform(const step::Receive &Receive) override;

  Surroundings Around;
  Memory Contents;
  WaitTracker Waits;
  bool TracksWaits = false;
  Trace Seen;
  const InputSource *Source = nullptr;
  const RunSettings *Settings = nullptr;
  const StackFrame *Frame = nullptr;
  uint32_t Incoming = 0;
  uint64_t FirstExec = 0;
  WordSet UsedSet;
  SmallVector<unsigned> UsedWords;
  std::array<WordBits, word::Vgpr0> EntryScalars;
  std::vector<LaneValues> EntryVectors;
  /// The events that may have results, and the results.
  uint64_t NumAsked = 0, NumReceived = 0;
  /// See Trace::Event.
  uint8_t OrderedStores = 0, UnfinishedBefore = 0;
  /// The StoreKinds of the access that is being made.
  uint8_t StoresMade = 0;
  /// See RunSettings::HeedsWildStores.
  bool IsMemorySpoiled = false;
};

} // namespace mirfix

#endif
