#include "tool/prove/Waits.h"

#include <set>

namespace mirfix::proof {
namespace {

/// Takes a state along all paths until it settles. Visit changes it by a step,
/// and Join says whether adding the second state to the first changed that.
template <typename State>
void propagate(const Program &P, State OnEntry, Budget &Work, auto Visit,
               auto Join) {
  std::vector<std::optional<State>> AtStart(P.Blocks.size());
  AtStart[0] = std::move(OnEntry);
  for (std::set<unsigned> Waiting = {0}; !Waiting.empty();) {
    unsigned Index = Waiting.extract(Waiting.begin()).value();
    State Now = *AtStart[Index];
    auto GoTo = [&](unsigned Target) {
      std::optional<State> &There = AtStart[Target];
      if (!There)
        There = Now;
      else if (!Join(*There, Now))
        return;
      Waiting.insert(Target);
    };
    bool GoesOn = true;
    for (const Step &Next : P.stepsBeforeExit(P.Blocks[Index])) {
      if (!Work.spend())
        return;
      Visit(Now, Next);
      if (const auto *Branch = std::get_if<step::Branch>(&Next.Does))
        GoTo(Branch->Target);
      GoesOn = Next.mayFallThrough();
      if (!GoesOn)
        break;
    }
    if (GoesOn)
      GoTo(Index + 1);
  }
}

/// An instruction that may be unfinished on one of its counters.
struct Pending {
  /// The caller's loads, and the latest stores of each kind.
  static constexpr unsigned FromCaller = ~0U, GlobalStore = FromCaller - 1,
                            LdsStore = FromCaller - 2;
  /// One of these, or an entry of the listing.
  unsigned Entry;
  Counter By;
  bool IsInOrder;

  auto operator<=>(const Pending &) const = default;
};

/// For each, how many younger ones are in order with it, on the path that has
/// the fewest.
using Counts = std::map<Pending, uint8_t>;

bool overlap(ArrayRef<Timing::Halves> Some, ArrayRef<Timing::Halves> Others) {
  return any_of(Some, [&](Timing::Halves One) {
    return any_of(Others, [&](Timing::Halves Other) {
      return One.First < Other.End && Other.First < One.End;
    });
  });
}

class WaitCheck {
public:
  WaitCheck(const Program &P, Budget &Work)
      : P(P), Work(Work),
        Found{.Unfinished = std::vector<uint8_t>(P.Listing.size())} {}

  WaitFindings run(bool AwaitsArguments);

private:
  bool conflicts(unsigned Earlier, const Timing &Next) const;
  void issue(Counts &Now, unsigned Entry);

  const Program &P;
  Budget &Work;
  WaitFindings Found;
  Timing Caller;
};

bool WaitCheck::conflicts(unsigned Earlier, const Timing &Next) const {
  if (Earlier == Pending::GlobalStore || Earlier == Pending::LdsStore)
    return false;
  const Timing &Load =
      Earlier == Pending::FromCaller ? Caller : P.Timings[Earlier];
  if (Load.Is == Timing::Export)
    return overlap(Load.Reads, Next.Writes);
  // Only a run knows which bytes it fills.
  if (Load.Is == Timing::LoadToLds)
    return !Next.Takes.Counters.empty() && Next.Is != Timing::LoadToLds;
  bool AreInOrder =
      Load.Takes.WriteOrder && Load.Takes.WriteOrder == Next.Takes.WriteOrder;
  return Next.Is == Timing::Return || overlap(Load.Writes, Next.Reads) ||
         (!AreInOrder && overlap(Load.Writes, Next.Writes));
}

void WaitCheck::issue(Counts &Now, unsigned Entry) {
  const Timing &Next = P.Timings[Entry];
  Work.spend(int64_t(Now.size() / 4));
  std::erase_if(Now, [&](const auto &Each) {
    auto [Earlier, Younger] = Each;
    uint8_t Left = Next.Waits ? (*Next.Waits)[Earlier.By] : WaitCounts::NoWait;
    return Left <= Younger;
  });
  for (const Pending &Earlier : make_first_range(Now)) {
    if (conflicts(Earlier.Entry, Next) && !Found.Unguarded)
      Found.Unguarded = Entry;
    Found.Unfinished[Entry] |= Earlier.Entry == Pending::GlobalStore
                                   ? GlobalStores
                               : Earlier.Entry == Pending::LdsStore ? LdsStores
                                                                    : 0;
  }
  if (Next.Is == Timing::Call)
    Now.clear();
  // No counter goes this high, so that a loop soon settles.
  constexpr uint8_t MostYounger = 64;
  for (auto [By, IsInOrder] : Next.Takes.Counters) {
    for (auto &[Earlier, Younger] : Now)
      Younger += IsInOrder && Earlier.IsInOrder && Earlier.By == By &&
                 Younger < MostYounger;
    if (!Next.Writes.empty() || Next.Is != Timing::Other)
      Now[{Entry, By, IsInOrder}] = 0;
    if (Next.Stores)
      Now[{Next.Stores == LdsStores ? Pending::LdsStore : Pending::GlobalStore,
           By, IsInOrder}] = 0;
  }
}

WaitFindings WaitCheck::run(bool AwaitsArguments) {
  for (unsigned Word = 0; Word < word::End; ++Word)
    if (P.isInput(Word))
      Caller.Writes.push_back({uint16_t(2 * Word), uint16_t(2 * Word + 2)});
  Counts OnEntry;
  if (AwaitsArguments && !P.function().Frame.IsBottom && !Caller.Writes.empty())
    for (Counter By : {Counter::Load, Counter::Ds, Counter::Scalar})
      OnEntry[{Pending::FromCaller, counterOn(P.Generation, By), false}] = 0;
  propagate(
      P, std::move(OnEntry), Work,
      [&](Counts &Now, const Step &Next) {
        if (Next.IsFirst)
          issue(Now, Next.Origin);
      },
      [](Counts &Into, const Counts &More) {
        bool Changed = false;
        for (auto [Earlier, Younger] : More) {
          auto [Place, IsNew] = Into.try_emplace(Earlier, Younger);
          Changed |= IsNew || Younger < Place->second;
          Place->second = std::min(Place->second, Younger);
        }
        return Changed;
      });
  return std::move(Found);
}

} // namespace

WaitFindings checkWaits(const Program &P, bool AwaitsArguments, Budget &Work) {
  assert(P.Timings.size() == P.Listing.size());
  return WaitCheck(P, Work).run(AwaitsArguments);
}

std::vector<uint8_t> findOrderedStores(const Program &P, Budget &Work) {
  std::vector<uint8_t> Ordered(P.Listing.size());
  auto Visit = [&](uint8_t &Now, const Step &Next) {
    if (Next.IsFirst && !P.Timings.empty())
      Now |= P.Timings[Next.Origin].Orders;
    const auto *Event = std::get_if<step::Event>(&Next.Does);
    const step::Access *Access = Next.access();
    if (Event && Event->Is == step::Event::Fence)
      Now |= P.storesOrderedBy(*Event);
    if (Access && !Access->IsContinuation)
      Now |= P.storesOrderedBy(P.Accesses[Access->Rules].Atomic);
    if ((Event && Event->Is == step::Event::Barrier) ||
        (Access && Access->IsStore && Access->Space != AddressSpace::Private))
      Ordered[Next.Origin] |= std::exchange(Now, 0);
  };
  propagate(P, uint8_t(0), Work, Visit, [](uint8_t &Into, uint8_t More) {
    bool Changes = More & ~Into;
    Into |= More;
    return Changes;
  });
  return Ordered;
}

} // namespace mirfix::proof
