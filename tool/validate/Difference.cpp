#include "tool/validate/Difference.h"

#include "tool/interpreter/Print.h"
#include "tool/validate/Effects.h"
#include "tool/validate/EventCursor.h"
#include "tool/validate/Operands.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace mirfix {
namespace {

using Event = step::Event;

bool isEnd(Event::Kind Is) {
  return Is == Event::End || Is == Event::Return || Is == Event::EndOfCode;
}

class Comparison {
public:
  explicit Comparison(const RunPair &Runs)
      : Runs(Runs),
        Old(Runs.Versions.Before, Runs.Before, Runs.Versions.IgnoresKills),
        New(Runs.Versions.After, Runs.After, Runs.Versions.IgnoresKills) {}

  std::optional<Difference> run();
  std::optional<Difference> compareLeftStores();

private:
  using Result = std::optional<Difference>;

  Difference differs(std::string What) const {
    return {Difference::Certain, Old.At, New.At, std::move(What)};
  }
  bool mayBeRespelled(size_t OldEvent, size_t NewEvent) const;
  bool callsNothing() const;
  bool areOfOneKind() const;
  Difference describeOtherKind() const;
  Result compareStores();
  Result compareUnordered();
  Result compareStrength(const Synchronization &Was,
                         const Synchronization &Is) const;
  Result compareFinishedStores() const;
  Result compareVolatile();
  Result compareNext();

  const RunPair &Runs;
  EventCursor Old, New;
  bool IsOver = false;
};

/// Whether an event with no model may have become, or have come from, the
/// other.
bool Comparison::mayBeRespelled(size_t OldEvent, size_t NewEvent) const {
  auto MayBe = [](const EventCursor &Own, size_t Index,
                  const EventCursor &Other) {
    return Own.isUnmatched(Index) && !Own.Events[Index].Access &&
           (Own.V.P.Listing[Own.Events[Index].Origin].IsAbstract ||
            Other.V.Unmatched.any());
  };
  return MayBe(Old, OldEvent, New) || MayBe(New, NewEvent, Old);
}

/// A call to a null or undefined pointer has undefined behaviour. One that was
/// computed from arbitrary inputs stands for any callee.
bool Comparison::callsNothing() const {
  if (!Old.V.P.Stage.HasGeneric ||
      (Old->Is != Event::Call && Old->Is != Event::TailCall))
    return false;
  return all_of(
      operandsOf(Runs.Before.trace(), *Old, Runs.waveSize()).front(),
      [](SeenWord Word) { return !Word.IsVector && !Word[0].ones(); });
}

bool Comparison::areOfOneKind() const {
  if (Old->Access || New->Access)
    return Old->Is == New->Is && Old->Access->IsStore == New->Access->IsStore;
  auto Calls = [](Event::Kind Is) {
    return Is == Event::Call || Is == Event::TailCall;
  };
  // A shader's return in the middle of the code becomes a jump to its end.
  bool Ends = Old->Is != Event::Return && New->Is != Event::Return &&
              isEnd(Old->Is) && isEnd(New->Is) &&
              (Old.V.P.function().Signature.IsKnown || Old->Is == New->Is);
  return Ends || (Calls(Old->Is) && Calls(New->Is)) ||
         (Old->Is == New->Is && Old->What->Key == New->What->Key);
}

Difference Comparison::describeOtherKind() const {
  std::string Was = nameOfEvent(Old.V.P, *Old), Is = nameOfEvent(New.V.P, *New);
  Difference Found =
      differs(Was == Is ? "its symbol or its kind is not the same"
                        : "it is " + Was + " before and " + Is + " after");
  // llc traps where it can't compile something for this GPU or function.
  bool GivesUp = New->Is == Event::End && Old->Is != Event::End &&
                 Old.V.P.Stage.HasGeneric && Old.V.Unmatched.any();
  if (GivesUp || mayBeRespelled(Old.At, New.At))
    Found.Is = Difference::Respelled;
  return Found;
}

Comparison::Result Comparison::compareStores() {
  bool Calls = Old->Is == Event::Call && New->Is == Event::Call;
  bool TailCalls = Old->Is == Event::TailCall && New->Is == Event::TailCall;
  auto IsSeen = [&](uint64_t Address) {
    uint32_t Part = Hi_32(Address);
    return Part < stack_part::Incoming || Part >= stack_part::End ||
           (Part == stack_part::Incoming ? TailCalls : Calls);
  };
  for (EventCursor *Side : {&Old, &New}) {
    const Trace &T = (Side == &Old ? Runs.Before : Runs.After).trace();
    std::vector<size_t> Kept;
    copy_if(Side->Stores, std::back_inserter(Kept), [&](size_t Index) {
      const Trace::Touch &First = T.touchesOf(T.Events[Index]).front();
      return First.Address && !IsSeen(*First.Address);
    });
    if (Calls || TailCalls) {
      Side->Stores.insert(Side->Stores.begin(), Side->StackStores.begin(),
                          Side->StackStores.end());
      Side->StackStores.clear();
    }
    append_range(Side->StackStores, Kept);
    // Volatile accesses have been compared already.
    erase_if(Side->Stores, [&](size_t Index) {
      const Trace::Event &E = T.Events[Index];
      return E.Is == Event::Volatile && !T.touchesOf(E).front().Address;
    });
  }
  Result Found =
      compareEffects(Runs, Old.Stores, New.Stores,
                     {.IsSeen = IsSeen, .OldEnd = Old.At, .NewEnd = New.At});
  // A store that is not modelled may have become one that is.
  auto HasRespelled = [&](const EventCursor &Side) {
    return any_of(Side.Unordered,
                  [&](size_t Index) { return Side.isUnmatched(Index); });
  };
  if (Found && (HasRespelled(Old) || HasRespelled(New)))
    Found.reset();
  Old.Stores.clear();
  New.Stores.clear();
  return Found;
}

Comparison::Result Comparison::compareUnordered() {
  constexpr size_t MostMoved = 64;
  std::deque<size_t> Left(New.Unordered.begin(), New.Unordered.end());
  for (size_t Was : Old.Unordered) {
    auto Near = make_range(Left.begin(),
                           Left.begin() + std::min(Left.size(), MostMoved));
    auto HasKey = [&](size_t Is) {
      return Old.Events[Was].What->Key == New.Events[Is].What->Key;
    };
    auto Found = find_if(Near, [&](size_t Is) {
      return HasKey(Is) && !compareOperands(Runs, Was, Is);
    });
    if (Found != Near.end()) {
      Left.erase(Found);
      continue;
    }
    Found = find_if(Near, HasKey);
    size_t Is = Found != Near.end() ? *Found
                : Left.empty()      ? New.At
                                    : Left.front();
    if (mayBeRespelled(Was, Is))
      return Difference{Difference::Respelled, Was, Is};
    if (Found == Near.end())
      return Difference{Difference::Certain, Was, Is, "it happens only before"};
    if (Left.size() > Old.Unordered.size() &&
        !(New.Events[Is].Lanes & ~Old.Events[Was].Lanes))
      return Difference{Difference::Incomparable, Was, Is};
    return compareOperands(Runs, Was, Is);
  }
  Old.Unordered.clear();
  New.Unordered.clear();
  if (Left.empty())
    return std::nullopt;
  return Difference{mayBeRespelled(Old.At, Left.front()) ? Difference::Respelled
                                                         : Difference::Certain,
                    Old.At, Left.front(),
                    nameOfEvent(New.V.P, New.Events[Left.front()]) +
                        " happens only after"};
}

Comparison::Result
Comparison::compareStrength(const Synchronization &Was,
                            const Synchronization &Is) const {
  if (Is.isAtLeast(Was))
    return std::nullopt;
  return differs("it is " + Was.text() + " before and " + Is.text() + " after");
}

Comparison::Result Comparison::compareFinishedStores() const {
  bool Releases = Old->Is == Event::Barrier
                      ? Old.V.P.mayShareGroup()
                      : Old->Is == Event::Atomic && Old->Access->IsStore &&
                            !Old->Access->IsContinuation;
  uint8_t Late = Old->Ordered & ~Old->Unfinished & New->Unfinished;
  if (!Releases || !Late || !New.V.HasWaits)
    return std::nullopt;
  bool IsLds = Late & LdsStores;
  unsigned Generation = New.V.P.Generation;
  return differs(formatv(
      "no wait on {0} covers the stores to {1} that come before it",
      nameOfCounter(Generation, IsLds ? Counter::Ds
                                      : counterOn(Generation, Counter::Store)),
      IsLds ? "LDS" : "global memory"));
}

/// One access may have been split, and its parts may come in any order.
Comparison::Result Comparison::compareVolatile() {
  bool IsStore = Old->Access->IsStore;
  std::vector<size_t> Was, Is;
  unsigned OldBytes = Old.takeAccess(Was), NewBytes = New.takeAccess(Is);
  while (OldBytes != NewBytes) {
    EventCursor &Behind = OldBytes < NewBytes ? Old : New;
    if (Behind.isAtEnd())
      return std::nullopt;
    if (!Behind.isVolatile(IsStore))
      break;
    (OldBytes < NewBytes ? OldBytes : NewBytes) +=
        Behind.takeAccess(&Behind == &Old ? Was : Is);
  }
  return compareEffects(
      Runs, Was, Is,
      {.CountsAccesses = true, .OldEnd = Was[0], .NewEnd = Is[0]});
}

Comparison::Result Comparison::compareNext() {
  // What the IR calls unreachable may be followed by anything.
  const Interface &Signature = Old.V.P.function().Signature;
  IsOver = (Old->Is == Event::EndOfCode && New->Is != Event::EndOfCode &&
            Signature.IsKnown && !Signature.ReturnsToEpilog) ||
           callsNothing();
  if (IsOver)
    return std::nullopt;
  if (!areOfOneKind()) {
    bool SkipsNew = New->Is == Event::Advice;
    if (!SkipsNew && (Old->Is != Event::Advice || !Runs.Versions.GoesBack))
      return describeOtherKind();
    (SkipsNew ? New : Old).advance();
    return std::nullopt;
  }
  // A loop over the values of a divergent operand makes several events of one.
  if (Old->Lanes != New->Lanes && !(New->Lanes & ~Old->Lanes) && New.repeats())
    return Difference{Difference::Incomparable, Old.At, New.At};
  if (Old->Is == Event::Volatile)
    return compareVolatile();

  Result Found;
  if (Old->publishes() || New->publishes()) {
    Found = compareStores();
    if (!Found)
      Found = compareUnordered();
    if (!Found)
      Found = compareFinishedStores();
  }
  if (!Found && Old->Is == Event::Fence)
    Found = compareStrength(Old->What->Strength, New->What->Strength);
  if (!Found && Old->Is == Event::Atomic && New.rules().IsDescribed)
    Found = compareStrength(Old.rules().Atomic, New.rules().Atomic);
  if (!Found)
    Found = Old->Access ? compareEffects(Runs, Old.At, New.At,
                                         {.CountsAccesses = true,
                                          .MergesLanes = true,
                                          .OldEnd = Old.At,
                                          .NewEnd = New.At})
                        : compareOperands(Runs, Old.At, New.At);
  if (Found && !Old->Access && Found->Old == Old.At &&
      mayBeRespelled(Old.At, New.At))
    Found->Is = Difference::Respelled;
  if (Found)
    return Found;
  IsOver = Old->Is == Event::TailCall || New->Is == Event::TailCall;
  Old.advance();
  New.advance();
  return std::nullopt;
}

/// Every run that ends does so with an event, so if one has no more events than
/// that and none differs, a limit stopped it.
std::optional<Difference> Comparison::run() {
  while (!IsOver && !Old.isAtEnd() && !New.isAtEnd())
    if (Result Found = compareNext()) {
      Found->OldCompared = Old.At;
      Found->NewCompared = New.At;
      return Found;
    }
  return std::nullopt;
}

/// Nothing has published them, so they can only be compared in their order. If
/// a store has gone, the next one to its address may have taken its place.
std::optional<Difference> Comparison::compareLeftStores() {
  auto NumStores = [](const Program &P) {
    return count_if(P.Steps, [](const Step &Each) {
      const auto *Access = std::get_if<step::Access>(&Each.Does);
      return Access && Access->IsStore &&
             Access->Space != AddressSpace::Private;
    });
  };
  const Trace &First = Runs.Before.trace(), &Second = Runs.After.trace();
  for (auto [Was, Is] : zip(Old.Stores, New.Stores)) {
    Result Found = compareEffects(Runs, Was, Is, {.OldEnd = Was, .NewEnd = Is});
    if (!Found)
      continue;
    if (NumStores(Old.V.P) != NumStores(New.V.P) ||
        !std::ranges::equal(First.touchesOf(First.Events[Was]),
                            Second.touchesOf(Second.Events[Is]), {},
                            &Trace::Touch::Address, &Trace::Touch::Address))
      Found->Is = Difference::Incomparable;
    Found->OldCompared = Was;
    Found->NewCompared = Is;
    return Found;
  }
  return std::nullopt;
}

} // namespace

std::optional<Difference> findDifference(const RunPair &Runs) {
  Comparison Both(Runs);
  std::optional<Difference> Found = Both.run();
  return Found || Runs.Before.trace().Ended ? Found : Both.compareLeftStores();
}

bool mayBeChance(const Difference &Found, const RunPair &Runs) {
  auto ChoicesIn = [](const Wave &Running, size_t Compared) {
    return ArrayRef(Running.trace().Choices)
        .take_while(
            [&](const Trace::Choice &C) { return C.EventsBefore <= Compared; });
  };
  ArrayRef<Trace::Choice> Old = ChoicesIn(Runs.Before, Found.OldCompared),
                          New = ChoicesIn(Runs.After, Found.NewCompared);
  // The same choices in the same order get the same answers, but an instruction
  // that has changed around them may make other use of those.
  auto IsSame = [&](const Trace::Choice &Was, const Trace::Choice &Is) {
    return Runs.Versions.Changed.Partners[Was.Origin] == Is.Origin &&
           !Runs.Versions.Changed.Before[Was.Origin] &&
           Was.Undefined == Is.Undefined;
  };
  if (std::ranges::equal(Old, New, IsSame))
    return false;
  return !Old.empty() || Runs.Meaning == UndefinedAfter::MightAgree;
}

} // namespace mirfix
