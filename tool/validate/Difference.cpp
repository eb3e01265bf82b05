#include "tool/validate/Difference.h"

#include "passes/isa/Evaluate.h"
#include "tool/interpreter/Print.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

/// Whether Old is the NaN that arithmetic gives, or a half of it, and New could
/// be the same part of some other NaN.
bool isAnotherNaN(uint32_t Old, uint32_t New) {
  constexpr uint32_t Magnitude = 0x7fffffff;
  constexpr uint64_t Double = arithmeticNaN(ValueType::F64);
  if ((Old & Magnitude) == arithmeticNaN(ValueType::F32))
    return (New & Magnitude) > 0x7f800000;
  if ((Old & Magnitude) == Hi_32(Double))
    return (New & Magnitude) > 0x7ff00000;
  return Old == Lo_32(Double);
}

std::string describeWord(WordBits Word) {
  return Word.Unknown == ~0U ? "undef" : formatValue(Word);
}

class Comparison {
public:
  Comparison(const Wave &Before, const Wave &After, UndefinedAfter Meaning)
      : Before(Before), After(After), Meaning(Meaning),
        WaveSize(Before.program().WaveSize) {}

  std::optional<Difference> run() const;

private:
  using Text = std::optional<std::string>;

  bool agree(WordBits Old, WordBits New) const;
  Text compareWord(
      const Twine &Name, uint64_t Lanes, bool IsPerLane,
      function_ref<std::pair<WordBits, WordBits>(unsigned)> ValuesIn) const;
  Text compareEvents(const Trace::Event &Old, const Trace::Event &New) const;
  Text compareOperands(const Trace::Event &Old, const Trace::Event &New) const;
  Text compareReturnedState() const;

  const Wave &Before, &After;
  const UndefinedAfter Meaning;
  const unsigned WaveSize;
  mutable bool LosesDefinition = false;
};

bool Comparison::agree(WordBits Old, WordBits New) const {
  LosesDefinition =
      Meaning == UndefinedAfter::Differs && (New.Unknown & ~Old.Unknown);
  if (LosesDefinition)
    return false;
  return !((Old.Value ^ New.Value) & ~Old.Unknown & ~New.Unknown) ||
         isAnotherNaN(Old.Value, New.Value);
}

Comparison::Text Comparison::compareWord(
    const Twine &Name, uint64_t Lanes, bool IsPerLane,
    function_ref<std::pair<WordBits, WordBits>(unsigned)> ValuesIn) const {
  for (Lanes = IsPerLane ? Lanes : 1; Lanes; Lanes &= Lanes - 1) {
    unsigned Lane = countr_zero(Lanes);
    if (auto [Old, New] = ValuesIn(Lane); !agree(Old, New))
      return formatv("{0} in {1} is {2} before and {3} after", Name.str(),
                     IsPerLane ? "lane " + std::to_string(Lane) : "every lane",
                     describeWord(Old), describeWord(New));
  }
  return std::nullopt;
}

Comparison::Text Comparison::compareOperands(const Trace::Event &Old,
                                             const Trace::Event &New) const {
  auto OldOperands = operandsOf(Before.trace(), Old, WaveSize);
  auto NewOperands = operandsOf(After.trace(), New, WaveSize);
  if (OldOperands.size() != NewOperands.size())
    return formatv("it reads {0} values before and {1} after",
                   OldOperands.size(), NewOperands.size());
  for (auto [Operand, OldWords, NewWords] :
       zip(Old.What->Operands, OldOperands, NewOperands)) {
    if (OldWords.size() != NewWords.size())
      return formatv("{0} has {1} bits before and {2} after", Operand.Name,
                     OldWords.size() * 32, NewWords.size() * 32);
    for (unsigned I = 0; I < OldWords.size(); ++I) {
      SeenWord OldWord = OldWords[I], NewWord = NewWords[I];
      if (Text Found = compareWord(
              OldWords.size() > 1 ? "word " + Twine(I) + " of " + Operand.Name
                                  : Twine(Operand.Name),
              Old.Lanes, OldWord.IsVector || NewWord.IsVector,
              [&](unsigned Lane) {
                return std::pair(OldWord[Lane], NewWord[Lane]);
              }))
        return Found;
    }
  }
  return std::nullopt;
}

Comparison::Text Comparison::compareReturnedState() const {
  WordSet Used = Before.program().Mentioned | After.program().Mentioned;
  for (unsigned Word = 0; Word < word::End; ++Word) {
    uint64_t Lanes = Used[Word] ? Before.lanesSeenByCaller(Word) : 0;
    Slot Where = physicalSlot(Word);
    auto ValuesIn = [&](unsigned Lane) {
      return std::pair(Before.registers().lane(Where, Lane),
                       After.registers().lane(Where, Lane));
    };
    if (Lanes && compareWord("", Lanes, Where.IsVector, ValuesIn))
      return compareWord("the caller's " + nameOfWord(Word), Lanes,
                         Where.IsVector, ValuesIn);
  }
  return std::nullopt;
}

Comparison::Text Comparison::compareEvents(const Trace::Event &Old,
                                           const Trace::Event &New) const {
  if (Old.What->Key != New.What->Key) {
    std::string OldName = nameOfEvent(Before.program(), Old),
                NewName = nameOfEvent(After.program(), New);
    if (OldName == NewName)
      return "its symbol or its cache policy is not the same";
    return formatv("it is {0} before and {1} after", OldName, NewName);
  }
  if (Old.Lanes != New.Lanes) {
    unsigned Lane = countr_zero(Old.Lanes ^ New.Lanes);
    return formatv(
        "lane {0} {1} only {2}: the lanes are {3} before and {4} after", Lane,
        Old.What->Is == step::Event::Kill ? "dies" : "is active",
        hasLane(Old.Lanes, Lane) ? "before" : "after",
        formatMask(Old.Lanes, WaveSize), formatMask(New.Lanes, WaveSize));
  }
  if (Text Found = compareOperands(Old, New))
    return Found;
  return Old.What->Is == step::Event::Return ? compareReturnedState()
                                             : std::nullopt;
}

std::optional<Difference> Comparison::run() const {
  // Every run that ends does so with an event, so if one has fewer events than
  // the other and none differs, a limit stopped it.
  for (auto [Index, Events] :
       enumerate(zip(Before.trace().Events, After.trace().Events)))
    if (Text Found = compareEvents(std::get<0>(Events), std::get<1>(Events)))
      return Difference{Index, std::move(*Found), LosesDefinition};
  return std::nullopt;
}

} // namespace

std::optional<Difference> findDifference(const Wave &Before, const Wave &After,
                                         UndefinedAfter Meaning) {
  return Comparison(Before, After, Meaning).run();
}

bool mayBeChance(const Difference &Found, const Trace &Before,
                 const Trace &After, const ChangedEntries &Changed,
                 UndefinedAfter Meaning) {
  auto ChoicesIn = [&](const Trace &T) {
    return ArrayRef(T.Choices).take_while(
        [&](const Trace::Choice &C) { return C.EventsBefore <= Found.Event; });
  };
  // The same choices in the same order get the same answers.
  auto IsSame = [&](const Trace::Choice &Old, const Trace::Choice &New) {
    return Changed.Partners[Old.Origin] == New.Origin &&
           Old.EventsBefore == New.EventsBefore &&
           Old.Undefined == New.Undefined;
  };
  if (std::ranges::equal(ChoicesIn(Before), ChoicesIn(After), IsSame))
    return false;
  return !ChoicesIn(Before).empty() || Meaning == UndefinedAfter::MightAgree;
}

} // namespace mirfix
