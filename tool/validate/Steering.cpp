#include "tool/validate/Steering.h"

namespace mirfix {

static void sortUnique(std::vector<uint32_t> &Values) {
  sort(Values);
  Values.erase(unique(Values), Values.end());
}

Steering::Steering(const Program &Before, const Program &After,
                   const ChangedEntries &Changed, uint64_t Seed)
    : State(Seed), NextSeed(Seed << 16), AllConstants(Before.Constants),
      Noted(Before.Listing.size()) {
  for (auto [P, Entries] :
       {std::pair(&Before, &Changed.Before), std::pair(&After, &Changed.After)})
    for (unsigned Index : Entries->set_bits())
      for (unsigned I :
           seq(P->Listing[Index].FirstConstant, P->Listing[Index].EndConstant))
        ChangedConstants.push_back(P->Constants[I]);
  sortUnique(AllConstants);
  sortUnique(ChangedConstants);
  for (unsigned Word = 0; Word < word::End; ++Word)
    if (Before.isInput(Word))
      LiveInWords.push_back(Word);
}

Inputs Steering::fresh() {
  Inputs Next{.Seed = NextSeed++};
  // With few favourites, several inputs are likely to have one at once.
  unsigned Draws = below(4) ? 4 : 1;
  for (const std::vector<uint32_t> *Pool : {&ChangedConstants, &AllConstants})
    for (unsigned I = 0; I < Draws && !Pool->empty(); ++I)
      Next.Favourites.push_back((*Pool)[below(Pool->size())]);
  sortUnique(Next.Favourites);
  return Next;
}

/// Supposes that a register reaches the compare's left side as it is, or with
/// something added or flipped, and changes it to give the right side.
void Steering::changeRegister(Inputs &Next, const Compared &Goal) {
  Inputs Old = Next;
  InputSource Source(Old);
  std::vector<unsigned> Matching;
  for (unsigned Word : LiveInWords) {
    // Every lane follows the one that was watched.
    uint32_t Value = Source.registerValue(Word, Goal.Lane);
    Next.Given[Word] = {Value};
    if (Value == Lo_32(Goal.Left))
      Matching.push_back(Word);
  }
  const std::vector<unsigned> &Candidates =
      Matching.empty() ? LiveInWords : Matching;
  unsigned Word = Candidates[below(Candidates.size())];
  bool IsWide =
      Hi_32(Goal.Left) != Hi_32(Goal.Right) && Next.Given.count(Word + 1);
  uint64_t Value =
      Make_64(IsWide ? Next.Given[Word + 1][0] : 0, Next.Given[Word][0]);
  const uint64_t Changed[] = {Goal.Right, Value + (Goal.Right - Goal.Left),
                              Value - (Goal.Right - Goal.Left),
                              Value ^ Goal.Left ^ Goal.Right};
  Value = Changed[Matching.empty() ? below(std::size(Changed)) : 0];
  Next.Given[Word] = {Lo_32(Value)};
  if (IsWide)
    Next.Given[Word + 1] = {Hi_32(Value)};
}

/// Values from memory can be changed only through the favourites.
void Steering::changeFavourite(Inputs &Next, const Compared &Goal) {
  auto Found = find(Next.Favourites, Lo_32(Goal.Left));
  if (Found != Next.Favourites.end()) {
    *Found = Goal.Right;
    return;
  }
  Next.Favourites = {Lo_32(Goal.Right)};
  Next.Seed = NextSeed++;
}

Inputs Steering::steered() {
  if (Parents.empty())
    return fresh();
  const Parent &From = Parents[lateIndex(Parents.size())];
  Compared Goal = From.Compares[lateIndex(From.Compares.size())];
  if (below(2))
    std::swap(Goal.Left, Goal.Right);
  if (below(2))
    Goal.Right += below(2) ? 1 : -1;
  Inputs Next = From.Used;
  if (!LiveInWords.empty() && below(4))
    changeRegister(Next, Goal);
  else
    changeFavourite(Next, Goal);
  return Next;
}

void Steering::finishRun(const Inputs &Used, bool ReachedNewCode) {
  if (ReachedNewCode && !Compares.empty())
    Parents.push_back({Used, Compares});
  Compares.clear();
  Noted.reset();
}

void Steering::beforeStep(const Executor &Running, const Step &Next) {
  const auto *Compute = std::get_if<step::Compute>(&Next.Does);
  if (!Compute || Compute->Does->semantics().Op != Operation::Compare ||
      Noted[Next.Origin] || !Running.exec())
    return;
  Noted.set(Next.Origin);
  unsigned Lane = countr_zero(Running.exec());
  auto ValueOf = [&](unsigned Source) {
    SlotPair From{Compute->Inputs[input::sourceWord(Source, false)],
                  Compute->Inputs[input::sourceWord(Source, true)]};
    return Running.registers().lane(From, Lane).ones();
  };
  Compares.push_back({ValueOf(0), ValueOf(1), Lane});
}

} // namespace mirfix
