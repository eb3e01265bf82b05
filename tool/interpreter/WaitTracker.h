// Follows the counters of a wave, to find a register or bytes of LDS that are
// touched while a load into them may still be under way.
//
// The interpreter itself makes every load finish at once, so a run goes on
// after such a hazard as if the wait had been there.

#ifndef MIRFIX_TOOL_INTERPRETER_WAITTRACKER_H
#define MIRFIX_TOOL_INTERPRETER_WAITTRACKER_H

#include "passes/isa/Registers.h"
#include "tool/interpreter/AccessRules.h"
#include "tool/interpreter/Timing.h"

#include <vector>

namespace mirfix {

struct Hazard {
  enum Kind : uint8_t { Read, Overwritten, AtReturn, LdsRead };
  /// As the load, for one that a caller may have started.
  static constexpr unsigned FromCaller = ~0U;
  Kind Is;
  /// Entries of the listing. The first may also be an export that has yet to
  /// read the register.
  unsigned Load, Use;
  Counter By;
  unsigned Word;
};

class WaitTracker {
public:
  /// A function that is called starts with its arguments still being loaded.
  void reset(unsigned Generation, ArrayRef<unsigned> Arguments);

  /// The instruction is about to run.
  void issue(const Timing &Next, unsigned Entry, uint64_t Lanes);
  /// It accesses this word of LDS.
  void touchLds(uint32_t Word, unsigned Entry, const AccessRules &Rules);

  /// The StoreKinds of which one may be unfinished.
  uint8_t unfinishedStores() const;
  /// At most one for each use.
  const std::vector<Hazard> &hazards() const { return Hazards; }

private:
  /// An instruction's place on one counter. Numbers never start again, so that
  /// old tickets need not be cleared.
  struct Ticket {
    Counted On = {};
    uint64_t Number = 0;
  };
  struct Pending {
    std::array<Ticket, 3> Tickets;
    unsigned Entry = 0;
    uint64_t Lanes = 0;
    uint8_t WriteOrder = 0, OrderOutsideLds = 0;
    bool OnlyReads = false;
  };
  struct Queue {
    uint64_t Issued = 0, Finished = 0;
  };

  Queue &queueOf(Counted On) { return Queues[unsigned(On.By)][On.IsInOrder]; }
  Ticket take(Counted On) { return {On, ++queueOf(On).Issued}; }
  bool isIdle() const;
  std::optional<Counter> awaitedOn(const Pending &Load,
                                   bool OnlyLds = false) const;
  void wait(const WaitCounts &Counts);
  void finishAll();
  void report(Hazard Found);
  void check(const Timing &Next, unsigned Entry, uint64_t Lanes);

  std::array<std::array<Queue, 2>, NumCounters> Queues;
  std::vector<Pending> Registers;
  DenseMap<uint32_t, std::pair<Pending, const AccessRules *>> Lds;
  /// Of the last instruction, if that loads to LDS.
  std::optional<Pending> FillsLds;
  std::array<Pending, 2> LastStores;
  std::vector<Hazard> Hazards;
};

} // namespace mirfix

#endif
