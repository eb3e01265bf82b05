#include "tool/validate/Effects.h"

#include "tool/interpreter/Print.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

namespace mirfix {
namespace {

/// What one lane does to some bytes of an aligned word.
struct Effect {
  uint64_t Word;
  uint32_t Lane, Bits;
  WordBits Data, Old;
  size_t Event;

  auto key() const { return std::pair(Lane, Word); }
};

/// An access at an undefined address, or what may be its counterpart.
struct Loose {
  const Trace::Touch *Made;
  size_t Event;
};

WordBits within(WordBits Word, uint32_t Bits) {
  return {Word.Value & Bits, Word.Unknown & Bits};
}

WordBits overlaid(WordBits Base, WordBits Top, uint32_t Bits) {
  return {(Base.Value & ~Bits) | (Top.Value & Bits),
          (Base.Unknown & ~Bits) | (Top.Unknown & Bits)};
}

/// The sort is stable. Most lanes go through their addresses in order.
std::vector<Effect> sortedByKey(ArrayRef<Effect> Effects) {
  std::array<size_t, MaxLanes + 1> Next = {};
  for (const Effect &Each : Effects)
    ++Next[Each.Lane + 1];
  std::partial_sum(Next.begin(), Next.end(), Next.begin());
  std::vector<Effect> Sorted(Effects.size());
  for (const Effect &Each : Effects)
    Sorted[Next[Each.Lane]++] = Each;
  auto IsLower = [](const Effect &A, const Effect &B) {
    return A.Word < B.Word;
  };
  auto First = Sorted.begin();
  for (size_t End : Next) {
    auto Lane = make_range(First, Sorted.begin() + End);
    if (!is_sorted(Lane, IsLower))
      stable_sort(Lane, IsLower);
    First = Lane.end();
  }
  return Sorted;
}

/// Each of Old in turn takes the first of New that has its size and whose data
/// matches. Those without a partner remain.
void removePairs(std::vector<Loose> &Old, std::vector<Loose> &New,
                 function_ref<bool(WordBits, WordBits)> Matches) {
  erase_if(Old, [&](const Loose &Was) {
    auto Is = find_if(New, [&](const Loose &Each) {
      return Each.Made->Bytes == Was.Made->Bytes &&
             Matches(Was.Made->Data, Each.Made->Data);
    });
    if (Is == New.end())
      return false;
    New.erase(Is);
    return true;
  });
}

class EffectComparison {
public:
  EffectComparison(const RunPair &Runs, const EffectRules &Rules)
      : Runs(Runs), Rules(Rules), OldTrace(Runs.Before.trace()),
        NewTrace(Runs.After.trace()) {}

  std::optional<Difference> run(ArrayRef<size_t> Old, ArrayRef<size_t> New);

private:
  bool keepsPolicy(size_t Old, size_t New) const;
  bool areAlike(size_t Old, size_t New) const;
  void gather(bool IsOld, ArrayRef<size_t> Events);
  const Trace::Touch *lastTouchAt(const Trace &T, size_t Event, unsigned Lane,
                                  uint64_t Address) const;
  std::optional<Difference> compareLoose();
  std::optional<Difference> compareWord(const Effect *Old, const Effect *New);
  std::optional<Difference> compareAddressed();

  const RunPair &Runs;
  const EffectRules &Rules;
  const Trace &OldTrace, &NewTrace;
  /// Sorted by key, with one entry for each.
  std::vector<Effect> OldEffects, NewEffects;
  std::array<std::vector<Loose>, MaxLanes> OldLoose, NewLoose;
  uint64_t LooseLanes = 0;
};

/// Selection and si-memory-legalizer may add to a cache policy.
bool EffectComparison::keepsPolicy(size_t Old, size_t New) const {
  const Program &First = Runs.Before.program(), &Second = Runs.After.program();
  const AccessRules &Was = First.Accesses[OldTrace.Events[Old].Access->Rules],
                    &Is = Second.Accesses[NewTrace.Events[New].Access->Rules];
  return Runs.Versions.GoesBack || First.Stage.HasGeneric ||
         Was.allowsPolicyOf(Is);
}

bool EffectComparison::areAlike(size_t Old, size_t New) const {
  return keepsPolicy(Old, New) &&
         std::ranges::equal(
             OldTrace.touchesOf(OldTrace.Events[Old]),
             NewTrace.touchesOf(NewTrace.Events[New]),
             [&](const Trace::Touch &Was, const Trace::Touch &Is) {
               // With no address, only equal data shows that they are partners.
               return Was.Lane == Is.Lane && Was.Bytes == Is.Bytes &&
                      Was.Address == Is.Address &&
                      (Was.Address || Was.Data.Value == Is.Data.Value) &&
                      Runs.agree(Was.Data, Is.Data);
             });
}

/// The first version comes first.
void EffectComparison::gather(bool IsOld, ArrayRef<size_t> Events) {
  const Trace &T = IsOld ? OldTrace : NewTrace;
  std::vector<Effect> All;
  All.reserve(Events.size() * Runs.waveSize());
  for (size_t Event : Events)
    for (const Trace::Touch &Made : T.touchesOf(T.Events[Event])) {
      if (Made.Address && Rules.IsSeen && !Rules.IsSeen(*Made.Address))
        continue;
      uint32_t Lane = Rules.MergesLanes ? 0 : Made.Lane;
      bool IsLoose =
          !Made.Address || (!IsOld && hasLane(LooseLanes, Made.Lane) &&
                            !std::ranges::binary_search(
                                OldEffects, std::pair(Lane, *Made.Address / 4),
                                {}, &Effect::key));
      if (IsLoose) {
        (IsOld ? OldLoose : NewLoose)[Made.Lane].push_back({&Made, Event});
        LooseLanes |= uint64_t(IsOld) << Made.Lane;
        continue;
      }
      unsigned Shift = *Made.Address % 4 * 8;
      auto Shifted = [&](WordBits Word) {
        return WideBits{uint64_t(Word.Value) << Shift, uint64_t(Word.Unknown)
                                                           << Shift};
      };
      uint64_t Bits = lowBitMask(8 * Made.Bytes) << Shift;
      WideBits Data = Shifted(IsOld ? Runs.loosened(Made.Data) : Made.Data),
               Old = Shifted(Made.Old);
      for (unsigned At = 0; At < 64 && Bits >> At; At += 32)
        All.push_back({(*Made.Address + At / 8) / 4, Lane, Lo_32(Bits >> At),
                       partOf(Data, At), partOf(Old, At), Event});
    }
  std::vector<Effect> &Merged = IsOld ? OldEffects : NewEffects;
  Merged.reserve(All.size());
  for (const Effect &Next : sortedByKey(All)) {
    if (Merged.empty() || Merged.back().key() != Next.key()) {
      Merged.push_back(Next);
      continue;
    }
    Effect &Sum = Merged.back();
    Sum.Data = overlaid(Sum.Data, Next.Data, Next.Bits);
    Sum.Old = overlaid(Next.Old, Sum.Old, Sum.Bits);
    Sum.Bits |= Next.Bits;
    Sum.Event = Next.Event;
  }
}

/// An access at an undefined address has undefined behaviour, but tests are
/// full of them. As long as a pass keeps each of them, their data is compared.
std::optional<Difference> EffectComparison::compareLoose() {
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane) {
    std::vector<Loose> &Old = OldLoose[Lane], &New = NewLoose[Lane];
    if (Old.empty() && !New.empty() && Runs.Meaning == UndefinedAfter::Differs)
      return Difference{Difference::LosesDefinition, Rules.OldEnd, New[0].Event,
                        formatv("address in lane {0} is undef after", Lane)};
    auto BytesOf = [](const Loose &Each) { return Each.Made->Bytes; };
    // An atomic that has an address shows its result, and else its operand.
    bool ShowsResult = Rules.MergesLanes && any_of(New, [](const Loose &Each) {
                         return Each.Made->Address.has_value();
                       });
    if (ShowsResult ||
        !std::ranges::is_permutation(Old, New, {}, BytesOf, BytesOf))
      return Difference{Difference::Incomparable, Rules.OldEnd, Rules.NewEnd};
    // Equal words pair first. A NaN agrees with others too, and could take
    // their partner.
    removePairs(Old, New, [](WordBits Was, WordBits Is) {
      return !Was.Unknown && !Is.Unknown && Was.Value == Is.Value;
    });
    // Those with the fewest undefined bits get the next pick.
    std::ranges::stable_sort(Old, {}, [](const Loose &Each) {
      return popcount(Each.Made->Data.Unknown);
    });
    removePairs(Old, New,
                [&](WordBits Was, WordBits Is) { return Runs.agree(Was, Is); });
    if (Old.empty())
      continue;
    const Loose &Was = Old.front(),
                &Is = *std::ranges::find(New, BytesOf(Was), BytesOf);
    return differentWords(Was.Event, Is.Event, "data in lane " + Twine(Lane),
                          Was.Made->Data, Is.Made->Data);
  }
  return std::nullopt;
}

const Trace::Touch *EffectComparison::lastTouchAt(const Trace &T, size_t Event,
                                                  unsigned Lane,
                                                  uint64_t Address) const {
  for (const Trace::Touch &Made : reverse(T.touchesOf(T.Events[Event])))
    if ((Rules.MergesLanes || Made.Lane == Lane) && Made.Address &&
        Address - *Made.Address < Made.Bytes)
      return &Made;
  return nullptr;
}

/// One of the two may be null.
std::optional<Difference> EffectComparison::compareWord(const Effect *Old,
                                                        const Effect *New) {
  const Effect &Any = Old ? *Old : *New;
  uint32_t OldBits = Old ? Old->Bits : 0, NewBits = New ? New->Bits : 0;
  size_t OldEvent = Old ? Old->Event : Rules.OldEnd,
         NewEvent = New ? New->Event : Rules.NewEnd;
  // An argument on the stack has a word to itself, which it need not fill.
  if (uint32_t Part = Hi_32(4 * Any.Word);
      New && !Rules.CountsAccesses &&
      (Part == stack_part::Outgoing || Part == stack_part::Incoming))
    OldBits = NewBits = OldBits & NewBits;
  // A byte that one version leaves alone keeps what the other found there.
  WordBits Was = New ? New->Old : WordBits(), Is = Old ? Old->Old : WordBits();
  Was =
      within(Old ? overlaid(Was, Old->Data, OldBits) : Was, OldBits | NewBits);
  Is = within(New ? overlaid(Is, New->Data, NewBits) : Is, OldBits | NewBits);
  bool Agrees = Runs.agree(Was, Is);
  if (Agrees && (OldBits == NewBits || !Rules.CountsAccesses)) {
    if (Old && New && !keepsPolicy(OldEvent, NewEvent))
      return Difference{Difference::Certain, OldEvent, NewEvent,
                        "its cache policy is not the same"};
    return std::nullopt;
  }

  std::string Who =
      Rules.MergesLanes ? "" : " in lane " + std::to_string(Any.Lane);
  uint32_t OneSided = OldBits ^ NewBits;
  uint32_t Wrong = ((Was.Value ^ Is.Value) | Is.Unknown) & ~Was.Unknown;
  uint64_t Address =
      4 * Any.Word + countr_zero(OneSided ? OneSided : Wrong) / 8;
  if (!OneSided) {
    // The values as they were stored are the ones that a replay shows.
    const Trace::Touch *First =
                           lastTouchAt(OldTrace, OldEvent, Any.Lane, Address),
                       *Second =
                           lastTouchAt(NewTrace, NewEvent, Any.Lane, Address);
    bool AreAlike = First && Second && First->Address == Second->Address &&
                    First->Bytes == Second->Bytes;
    Difference Found = differentWords(OldEvent, NewEvent, "data" + Who,
                                      AreAlike ? First->Data : Was,
                                      AreAlike ? Second->Data : Is);
    Found.What +=
        ", at " +
        describeAddress(Runs.Before, AreAlike ? *First->Address : 4 * Any.Word);
    return Found;
  }
  std::string Where = describeAddress(Old ? Runs.Before : Runs.After, Address);
  Difference Found = differentWords(OldEvent, NewEvent, "", Was, Is);
  Found.What = formatv("the access{0} at {1} is made only {2}", Who, Where,
                       OneSided & -OneSided & OldBits ? "before" : "after");
  if (Agrees)
    Found.Is = Difference::Certain;
  return Found;
}

std::optional<Difference> EffectComparison::compareAddressed() {
  ArrayRef<Effect> Old = OldEffects, New = NewEffects;
  while (!Old.empty() || !New.empty()) {
    bool TakesOld =
        New.empty() || (!Old.empty() && Old[0].key() <= New[0].key());
    bool TakesNew =
        Old.empty() || (!New.empty() && New[0].key() <= Old[0].key());
    const Effect *Was = TakesOld ? &Old.consume_front() : nullptr,
                 *Is = TakesNew ? &New.consume_front() : nullptr;
    if (std::optional<Difference> Found = compareWord(Was, Is))
      return Found;
  }
  return std::nullopt;
}

std::optional<Difference> EffectComparison::run(ArrayRef<size_t> Old,
                                                ArrayRef<size_t> New) {
  while (!Old.empty() && !New.empty() && areAlike(Old.front(), New.front())) {
    Old = Old.drop_front();
    New = New.drop_front();
  }
  if (Old.empty() && New.empty())
    return std::nullopt;
  gather(/*IsOld=*/true, Old);
  gather(/*IsOld=*/false, New);
  std::optional<Difference> Found = compareLoose();
  return Found ? Found : compareAddressed();
}

} // namespace

std::optional<Difference> compareEffects(const RunPair &Runs,
                                         ArrayRef<size_t> Old,
                                         ArrayRef<size_t> New,
                                         const EffectRules &Rules) {
  if (Old.empty() && New.empty())
    return std::nullopt;
  return EffectComparison(Runs, Rules).run(Old, New);
}

} // namespace mirfix
