#include "tool/prove/Rehearsal.h"

namespace mirfix::proof {

Rehearsal::Rehearsal(const ProofSide &Before, const Program &After,
                     const Inputs &Given)
    : Signature(Before.P.function().Signature) {
  Wave(Before.P).run(InputSource(Given, Before.P.WaveSize),
                     {.MaxSteps = defaultStepLimit(Before.P),
                      .Versions = {&Before.P, &After},
                      .Frame = &Before.Frame,
                      .Watcher = this});
  OnEntry.resize(word::End);
}

void Rehearsal::beforeStep(const Executor &Running, const Step &Next) {
  const RegisterFile &Registers = Running.registers();
  while (OnEntry.size() < word::End)
    OnEntry.push_back(Registers.lane(physicalSlot(OnEntry.size()), 0).Value);
  if (const step::Access *Load = std::exchange(Arriving, nullptr))
    Reads[Load].Value = Registers.lane(Load->Data, 0).Value;
  const auto *Load = std::get_if<step::Access>(&Next.Does);
  if (!Load || Load->IsStore || (Load->IsPerLane && !(Running.exec() & 1)))
    return;
  WideBits Address = Registers.lane(Load->Address, 0);
  if (Address.isKnown() &&
      Reads.insert({Load, {Place::of(Load->Space, 0, Address.Value).flat()}})
          .second)
    Arriving = Load;
}

std::optional<uint32_t>
Rehearsal::constantReadBy(const step::Access *Load) const {
  const auto *Found = Reads.find(Load);
  if (Found == Reads.end())
    return std::nullopt;
  auto [Address, Value] = Found->second;
  bool IsArgument =
      Surroundings::holdsArguments(Address) &&
      Surroundings::offsetInArguments(Address) < Signature.HiddenOffset;
  return Surroundings::mayBeConstant(Address) && !IsArgument
             ? std::optional(Value)
             : std::nullopt;
}

bool Rehearsal::grantOne(Wishes &Wanted, Inputs &Into) const {
  for (const auto &[Load, Made] : Reads) {
    auto Wish = Wanted.find(Load);
    if (Wish == Wanted.end())
      continue;
    for (unsigned I = 0; I < Load->Bytes; ++I) {
      uint64_t At = Made.Address + I;
      uint32_t &Word = Into.Words[At & ~3ULL], Shift = At % 4 * 8;
      Word = (Word & ~(0xffU << Shift)) | (Wish->second >> 8 * I & 0xff)
                                              << Shift;
    }
    Wanted.erase(Wish);
    return true;
  }
  return false;
}

} // namespace mirfix::proof
