#include "tool/validate/Steering.h"

namespace mirfix {

static void sortUnique(std::vector<uint32_t> &Values) {
  sort(Values);
  Values.erase(unique(Values), Values.end());
}

Steering::Steering(const Program &Before, const Program &After,
                   const ChangedEntries &Changed, uint64_t Seed)
    : State(Seed), NextSeed(Seed << 16),
      TakesPointers(Before.function().Signature.TakesPointers),
      AllConstants(Before.Constants), Noted(Before.Steps.size()) {
  for (auto [P, Entries] :
       {std::pair(&Before, &Changed.Before), std::pair(&After, &Changed.After)})
    for (unsigned Index : Entries->set_bits())
      for (unsigned I :
           seq(P->Listing[Index].FirstConstant, P->Listing[Index].EndConstant))
        ChangedConstants.push_back(P->Constants[I]);
  sortUnique(AllConstants);
  sortUnique(ChangedConstants);
  // The calling convention has a say in these.
  WordSet Fixed;
  for (const Program *P : {&Before, &After}) {
    Fixed |= P->preloadedWords();
    const Interface &Signature = P->function().Signature;
    for (const auto &[Word, Part] : Signature.Promises)
      if (!Signature.IsKernel && Part.promisesAnything())
        Fixed.set(Word);
  }
  for (unsigned Word = 0; Word < word::End; ++Word)
    if (Before.isInput(Word) && !Fixed[Word])
      LiveInWords.push_back(Word);
}

Inputs Steering::fresh(bool WantsSmall) {
  bool WantsOrdinary =
      TakesPointers && (NextSeed % 4 == 2 || (WantsSmall && NextSeed % 4));
  Inputs Next{.Seed = WantsOrdinary ? InputSource::ordinarySeed(NextSeed)
                      : WantsSmall  ? InputSource::smallSeed(NextSeed)
                                    : NextSeed};
  ++NextSeed;
  // With few favourites, several inputs are likely to have one at once.
  unsigned Draws = below(4) ? 4 : 1;
  for (const std::vector<uint32_t> *Pool : {&ChangedConstants, &AllConstants})
    for (unsigned I = 0; I < Draws && !Pool->empty(); ++I)
      Next.Favourites.push_back((*Pool)[below(Pool->size())]);
  sortUnique(Next.Favourites);
  return Next;
}

/// Supposes that an input reaches the compare's left side as it is, or with
/// something added or flipped, and changes it to give the right side.
uint64_t Steering::towards(const Compared &Goal, uint64_t Value, bool IsLeft) {
  const uint64_t Changed[] = {Goal.Right, Value + (Goal.Right - Goal.Left),
                              Value - (Goal.Right - Goal.Left),
                              Value ^ Goal.Left ^ Goal.Right};
  return Changed[IsLeft ? 0 : below(std::size(Changed))];
}

void Steering::changeMemory(Inputs &Next, const Compared &Goal,
                            ArrayRef<Loaded> Read) {
  const Loaded *Match = find_if(
      Read, [&](const Loaded &Each) { return Each.Value == Lo_32(Goal.Left); });
  bool IsLeft = Match != Read.end() && below(4);
  const Loaded &Word = IsLeft ? *Match : Read[lateIndex(Read.size())];
  Next.Words[Word.Address] = towards(Goal, Word.Value, IsLeft);
  if (IsLeft && Hi_32(Goal.Left) != Hi_32(Goal.Right))
    Next.Words[Word.Address + 4] = Hi_32(Goal.Right);
}

void Steering::changeRegister(Inputs &Next, const Compared &Goal) {
  Inputs Old = Next;
  InputSource Source(Old, MaxLanes);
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
  Value = towards(Goal, Value, !Matching.empty());
  Next.Given[Word] = {Lo_32(Value)};
  if (IsWide)
    Next.Given[Word + 1] = {Hi_32(Value)};
}

/// The results of calls can be changed only through the favourites.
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
  if (Goal.NumLoads && below(LiveInWords.empty() ? 8 : 2))
    changeMemory(Next, Goal, ArrayRef(From.Loads).take_front(Goal.NumLoads));
  else if (!LiveInWords.empty() && below(4))
    changeRegister(Next, Goal);
  else
    changeFavourite(Next, Goal);
  return Next;
}

void Steering::finishRun(const Inputs &Used, bool ReachedNewCode) {
  if (ReachedNewCode && !Compares.empty())
    Parents.push_back({Used, Compares, Loads});
  Loads.clear();
  Arriving.reset();
  Compares.clear();
  Noted.reset();
}

void Steering::noteLoad(const Executor &Running, const step::Access &Load) {
  unsigned Lane = countr_zero(Running.exec());
  WideBits Address = Running.registers().lane(Load.Address, Lane);
  if (!Address.isKnown() || Load.Space == AddressSpace::Private)
    return;
  Loads.push_back(
      {Place::of(Load.Space, Lane, Address.Value).flat() & ~uint64_t(3), 0});
  Arriving = {Load.Data, Lane};
}

void Steering::beforeStep(const Executor &Running, const Step &Next) {
  if (auto Last = std::exchange(Arriving, std::nullopt))
    Loads.back().Value =
        Running.registers().lane(Last->first, Last->second).Value;
  const auto *Compute = std::get_if<step::Compute>(&Next.Does);
  const auto *Access = std::get_if<step::Access>(&Next.Does);
  bool Matters = Compute ? Compute->Does->semantics().Op == Operation::Compare
                         : Access && !Access->IsStore;
  size_t Index = &Next - Running.program().Steps.data();
  if (!Matters || Noted[Index] || !Running.exec())
    return;
  Noted.set(Index);
  if (Access)
    return noteLoad(Running, *Access);
  unsigned Lane = countr_zero(Running.exec());
  auto ValueOf = [&](unsigned Source) {
    return Running.registers().lane(Compute->source(Source), Lane).ones();
  };
  Compares.push_back({ValueOf(0), ValueOf(1), Lane, Loads.size()});
}

} // namespace mirfix
