#include "tool/interpreter/WaitTracker.h"

namespace mirfix {

void WaitTracker::finishAll() { wait({{}}); }

void WaitTracker::reset(unsigned Generation, ArrayRef<unsigned> Arguments) {
  Registers.resize(2 * word::End);
  finishAll();
  Lds.clear();
  Hazards.clear();
  Pending Earlier{{take({Counter::Load, false}), take({Counter::Ds, false}),
                   take({counterOn(Generation, Counter::Scalar), false})},
                  Hazard::FromCaller,
                  ~0ULL};
  for (unsigned Word : Arguments)
    Registers[2 * Word] = Registers[2 * Word + 1] = Earlier;
}

bool WaitTracker::isIdle() const {
  bool IsBusy = false;
  for (const auto &OfCounter : Queues)
    for (const auto &Each : OfCounter)
      IsBusy |= Each.Finished != Each.Issued;
  return !IsBusy;
}

std::optional<Counter> WaitTracker::awaitedOn(const Pending &Load,
                                              bool OnlyLds) const {
  for (const auto &[On, Number] : Load.Tickets)
    if (Number > Queues[unsigned(On.By)][On.IsInOrder].Finished &&
        (!OnlyLds || On.By == Counter::Ds))
      return On.By;
  return std::nullopt;
}

/// If an instruction is unfinished, so are the younger ones that are in order
/// with it, and the counter can't be lower than their number.
void WaitTracker::wait(const WaitCounts &Counts) {
  for (auto [Left, OfCounter] : zip(Counts.Left, Queues)) {
    auto &[Unordered, InOrder] = OfCounter;
    if (Left == 0)
      Unordered.Finished = Unordered.Issued;
    if (Left != WaitCounts::NoWait && InOrder.Issued - InOrder.Finished > Left)
      InOrder.Finished = InOrder.Issued - Left;
  }
}

void WaitTracker::report(Hazard Found) {
  constexpr size_t MostHazards = 64;
  if (Hazards.size() < MostHazards && none_of(Hazards, [&](const Hazard &Old) {
        return Old.Use == Found.Use && (Old.Load == Hazard::FromCaller) ==
                                           (Found.Load == Hazard::FromCaller);
      }))
    Hazards.push_back(Found);
}

void WaitTracker::check(const Timing &Next, unsigned Entry, uint64_t Lanes) {
  if (isIdle())
    return;
  auto Check = [&](Timing::Halves Part, Hazard::Kind Is) {
    for (unsigned Half = Part.First; Half < Part.End; ++Half) {
      const Pending &Load = Registers[Half];
      bool IsOrdered = Is == Hazard::Overwritten
                           ? Load.WriteOrder && !Load.OnlyReads &&
                                 Load.WriteOrder == Next.Takes.WriteOrder
                           : Load.OnlyReads;
      if (IsOrdered || !(Load.Lanes & (Part.ObeysExec ? Lanes : ~0ULL)))
        continue;
      bool OnlyLdsMatters = Is == Hazard::Overwritten && Load.OrderOutsideLds &&
                            Load.OrderOutsideLds == Next.Takes.WriteOrder;
      if (std::optional<Counter> By = awaitedOn(Load, OnlyLdsMatters))
        report({Is, Load.Entry, Entry, *By, Half / 2});
    }
  };
  for (Timing::Halves Part : Next.Reads)
    Check(Part, Hazard::Read);
  for (Timing::Halves Part : Next.Writes)
    Check(Part, Hazard::Overwritten);
  if (Next.Is == Timing::Return)
    Check({0, 2 * word::End, false}, Hazard::AtReturn);
}

void WaitTracker::issue(const Timing &Next, unsigned Entry, uint64_t Lanes) {
  if (Next.Waits)
    wait(*Next.Waits);
  check(Next, Entry, Lanes);
  FillsLds.reset();
  if (Next.Is == Timing::Call)
    finishAll();
  if (Next.Takes.Counters.empty())
    return;
  Pending Started{.Entry = Entry,
                  .WriteOrder = Next.Takes.WriteOrder,
                  .OrderOutsideLds = Next.Takes.OrderOutsideLds,
                  .OnlyReads = Next.Is == Timing::Export};
  for (auto [Place, On] : zip(Started.Tickets, Next.Takes.Counters))
    Place = take(On);
  for (Timing::Halves Part : Started.OnlyReads ? Next.Reads : Next.Writes) {
    Started.Lanes = Part.ObeysExec ? Lanes : ~0ULL;
    if (Started.Lanes && (Part.ObeysExec || !Started.OnlyReads))
      std::fill(&Registers[Part.First], &Registers[Part.End], Started);
  }
  if (Next.Is == Timing::LoadToLds)
    FillsLds = Started;
  else if (Next.Stores && Lanes)
    LastStores[Next.Stores == LdsStores] = Started;
}

void WaitTracker::touchLds(uint32_t Word, unsigned Entry,
                           const AccessRules &Rules) {
  if (FillsLds) {
    Lds[Word] = {*FillsLds, &Rules};
  } else if (auto Found = Lds.find(Word); Found != Lds.end()) {
    const auto &[Load, Target] = Found->second;
    // If they are said not to alias, it is the index that is wrong.
    if (std::optional<Counter> By = awaitedOn(Load);
        By && !Rules.mayExclude(*Target))
      report({Hazard::LdsRead, Load.Entry, Entry, *By, Word});
  }
}

uint8_t WaitTracker::unfinishedStores() const {
  return (awaitedOn(LastStores[0]) ? GlobalStores : 0) |
         (awaitedOn(LastStores[1]) ? LdsStores : 0);
}

} // namespace mirfix
