#include "tool/validate/Operands.h"

#include "tool/interpreter/Print.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

using Event = step::Event;

class OperandComparison {
public:
  OperandComparison(const RunPair &Runs, size_t OldIndex, size_t NewIndex)
      : Runs(Runs), OldIndex(OldIndex), NewIndex(NewIndex),
        Old(Runs.Before.trace().Events[OldIndex]),
        New(Runs.After.trace().Events[NewIndex]) {}

  std::optional<Difference> run() const;

private:
  using Result = std::optional<Difference>;

  Difference differs(std::string What) const {
    return {Difference::Certain, OldIndex, NewIndex, std::move(What)};
  }
  bool mayHaveToBeUniform(SeenWord Word) const;
  Result compareLanes() const;
  template <typename Values>
  Result compareWord(const Twine &Name, uint64_t Lanes, bool IsPerLane,
                     unsigned Width, Values ValuesIn) const;
  Result compareOperand(const Event::Operand &Was, const SeenOperand &OldWords,
                        const Event::Operand &Is,
                        const SeenOperand &NewWords) const;
  Result compareAll() const;
  Result compareCallersRegisters() const;

  const RunPair &Runs;
  const size_t OldIndex, NewIndex;
  const Trace::Event &Old, &New;
};

/// Once it is selected, a condition is a lane mask with no type.
WordBits truthOf(const Event::Operand &Operand, const SeenOperand &Words,
                 unsigned Lane) {
  if (Operand.Width == 1)
    return Words[0][Lane];
  WordBits Half =
      Lane / 32 < Words.size() ? Words[Lane / 32][Lane] : WordBits();
  return {Half.Value >> Lane % 32, Half.Unknown >> Lane % 32};
}

/// Whether the lanes give different values to an intrinsic, which may be one
/// that requires them to agree.
bool OperandComparison::mayHaveToBeUniform(SeenWord Word) const {
  const ListingEntry &Entry = Runs.Before.program().Listing[Old.Origin];
  if (!Word.IsVector || !Entry.Intrinsic ||
      (Old.Is != Event::Ordered && !Entry.InexactKey))
    return false;
  bool Varies = false;
  forEachLane(Old.Lanes, [&](unsigned Lane) {
    Varies |= Word[Lane].ones() != Word[countr_zero(Old.Lanes)].ones();
  });
  return Varies;
}

OperandComparison::Result OperandComparison::compareLanes() const {
  if (!Old.What->showsLanes() || Old.Lanes == New.Lanes)
    return std::nullopt;
  unsigned Lane = countr_zero(Old.Lanes ^ New.Lanes);
  return differs(
      formatv("lane {0} {1} only {2}: the lanes are {3} before and {4} after",
              Lane, Old.Is == Event::Kill ? "dies" : "is active",
              hasLane(Old.Lanes, Lane) ? "before" : "after",
              formatMask(Old.Lanes, Runs.waveSize()),
              formatMask(New.Lanes, Runs.waveSize())));
}

template <typename Values>
OperandComparison::Result
OperandComparison::compareWord(const Twine &Name, uint64_t Lanes,
                               bool IsPerLane, unsigned Width,
                               Values ValuesIn) const {
  for (Lanes = IsPerLane ? Lanes : 1; Lanes; Lanes &= Lanes - 1) {
    unsigned Lane = countr_zero(Lanes);
    auto [Was, Is] = ValuesIn(Lane);
    Was.Unknown |= ~maskTrailingOnes<uint32_t>(Width);
    if (!Runs.agree(Was, Is))
      return differentWords(
          OldIndex, NewIndex,
          Name + " in " +
              (IsPerLane ? "lane " + std::to_string(Lane) : "every lane"),
          Was, Is);
  }
  return std::nullopt;
}

OperandComparison::Result OperandComparison::compareOperand(
    const Event::Operand &Was, const SeenOperand &OldWords,
    const Event::Operand &Is, const SeenOperand &NewWords) const {
  if (Was.IsCondition || Is.IsCondition)
    return compareWord(Was.Name, Old.Lanes, true, 1, [&](unsigned Lane) {
      return std::pair(truthOf(Was, OldWords, Lane),
                       truthOf(Is, NewWords, Lane));
    });
  // Register allocation may name a whole register in place of a part.
  if (OldWords.size() < NewWords.size() && Was.IsPart) {
    Result First;
    for (size_t At = 0; At + OldWords.size() <= NewWords.size(); ++At) {
      Result Found = compareOperand(
          Was, OldWords, Is,
          SeenOperand(ArrayRef(NewWords).slice(At, OldWords.size())));
      if (!Found)
        return std::nullopt;
      First = First ? First : Found;
    }
    return First;
  }
  if (OldWords.size() != NewWords.size())
    return differs(formatv("{0} has {1} bits before and {2} after", Was.Name,
                           OldWords.size() * 32, NewWords.size() * 32));
  for (unsigned I = 0; I < OldWords.size(); ++I) {
    SeenWord OldWord = OldWords[I], NewWord = NewWords[I];
    if (!NewWord.IsVector && mayHaveToBeUniform(OldWord))
      return Difference{Difference::Incomparable, OldIndex, NewIndex};
    if (Result Found = compareWord(
            OldWords.size() > 1 ? "word " + Twine(I) + " of " + Was.Name
                                : Twine(Was.Name),
            Old.Lanes, OldWord.IsVector || NewWord.IsVector,
            std::min(Was.widthOf(I), Is.widthOf(I)), [&](unsigned Lane) {
              return std::pair(OldWord[Lane], NewWord[Lane]);
            }))
      return Found;
  }
  return std::nullopt;
}

/// Operands go by their register if both events say which that is, and else by
/// their order.
OperandComparison::Result OperandComparison::compareAll() const {
  auto OldWords = operandsOf(Runs.Before.trace(), Old, Runs.waveSize());
  auto NewWords = operandsOf(Runs.After.trace(), New, Runs.waveSize());
  ArrayRef<Event::Operand> Was = Old.What->Operands, Is = New.What->Operands;
  auto NumUnplaced = [](ArrayRef<Event::Operand> Operands) {
    return count_if(Operands,
                    [](const Event::Operand &Each) { return !Each.Word; });
  };
  bool ByRegister = NumUnplaced(Was) == NumUnplaced(Is);
  size_t Next = 0;
  for (size_t I = 0; I < OldWords.size(); ++I) {
    std::optional<uint16_t> Word = ByRegister ? Was[I].Word : std::nullopt;
    // With another frame, what counts is that the callee's does not overlap it.
    if (Was[I].Word == word::StackPointer && Old.Is == Event::Call &&
        Runs.Before.frame().growth() != Runs.After.frame().growth())
      continue;
    while (!Word && ByRegister && Next < Is.size() && Is[Next].Word)
      ++Next;
    size_t J =
        Word ? std::ranges::find(Is, Word, &Event::Operand::Word) - Is.begin()
             : Next++;
    Result Found;
    // What was one virtual register may now be listed word by word.
    for (; !ByRegister && Next < NewWords.size() && J < Next && Is[J].Word &&
           Is[Next].Word == *Is[J].Word + Next - J &&
           NewWords[J].size() < OldWords[I].size();
         ++Next)
      NewWords[J].push_back(NewWords[Next][0]);
    if (J < NewWords.size())
      Found = compareOperand(Was[I], OldWords[I], Is[J], NewWords[J]);
    else if (Word && New.Is != Event::Call && !Was[I].IsOptional)
      // The register is still there to be read, named or not.
      Found = compareWord(Was[I].Name, Old.Lanes, *Word >= word::Vgpr0,
                          Was[I].Width, [&](unsigned Lane) {
                            return std::pair(OldWords[I][0][Lane],
                                             Runs.After.registers().lane(
                                                 physicalSlot(*Word), Lane));
                          });
    else if (!Was[I].IsOptional && !(Word && OldWords[I][0][0].Unknown == ~0U))
      Found = differs(Was[I].Name + " is read only before");
    if (Found)
      return Found;
  }
  return std::nullopt;
}

OperandComparison::Result OperandComparison::compareCallersRegisters() const {
  const Version &First = Runs.Versions.Before, &Second = Runs.Versions.After;
  if (Second.CountsAsRestoring)
    return std::nullopt;
  WordSet Results;
  for (const Event::Operand &Result : Old.What->Operands)
    if (Result.Word && *Result.Word < word::Vgpr0)
      Results.set(*Result.Word);
  for (unsigned Word : Runs.Before.usedWords()) {
    Slot Where = physicalSlot(Word);
    uint64_t Lanes = !Results[Word] && !Second.Frame.IsBottom
                         ? Runs.Before.lanesSeenByCaller(Word) &
                               Runs.After.lanesSeenByCaller(Word)
                         : 0;
    if (!Lanes)
      continue;
    // llc saves only the inactive lanes that it has made use of itself.
    bool MayStayChanged = !First.P.function().Signature.IsKnown &&
                          !First.P.function().CalleeSaved[Word];
    auto ValuesIn = [&](unsigned Lane) {
      WordBits Was = Runs.Before.registers().lane(Where, Lane),
               Is = Runs.After.registers().lane(Where, Lane);
      if (First.CountsAsRestoring && !(MayStayChanged && Runs.agree(Was, Is)))
        Was = Runs.Before.valueOnEntry(Word, Lane);
      return std::pair(Was, Is);
    };
    if (compareWord("", Lanes, Where.IsVector, 32, ValuesIn))
      return compareWord("the caller's " + nameOfWord(Word), Lanes,
                         Where.IsVector, 32, ValuesIn);
  }
  return std::nullopt;
}

std::optional<Difference> OperandComparison::run() const {
  if (Result Found = compareLanes())
    return Found;
  if (Result Found = compareAll())
    return Found;
  bool Leaves = Old.Is == New.Is &&
                (Old.Is == Event::Return || Old.Is == Event::TailCall);
  return Leaves ? compareCallersRegisters() : std::nullopt;
}

} // namespace

std::optional<Difference> compareOperands(const RunPair &Runs, size_t Old,
                                          size_t New) {
  return OperandComparison(Runs, Old, New).run();
}

} // namespace mirfix
