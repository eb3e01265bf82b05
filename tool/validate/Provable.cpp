#include "tool/validate/Provable.h"

#include "passes/isa/Traits.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix {

static bool losesDelay(const Pairing &Versions) {
  return any_of(Versions.Changed.Before.set_bits(), [&](unsigned Entry) {
    return Versions.Before.P.Listing[Entry].Is == ListingEntry::Delay;
  });
}

static bool awaitsWholeQuadMode(const Program &P) {
  return any_of(P.Listing, [](const ListingEntry &Entry) {
    return Entry.Is != ListingEntry::Label &&
           traitsOf(Entry.Opcode).WidensLanes;
  });
}

/// The model gives such an instruction one of its results, and an exact one may
/// have the same.
static bool gainsInexactInstruction(const Pairing &Versions) {
  if (Versions.After.Unmatched.none())
    return false;
  DenseMap<uint64_t, int> Surplus;
  for (const Version *Side : {&Versions.Before, &Versions.After})
    for (const ListingEntry &Entry : Side->P.Listing)
      if (Entry.InexactKey)
        Surplus[Entry.InexactKey >> 1] += Side == &Versions.After ? 1 : -1;
  return any_of(Surplus, [](const auto &Each) { return Each.second > 0; });
}

/// What must not cross a fence, in its order: the barriers, and the accesses
/// with the registers and offsets that they take.
static std::vector<uint32_t> listAccesses(const Program &P) {
  std::vector<uint32_t> Found;
  for (const Step &Each : P.Steps) {
    const auto *Access = std::get_if<step::Access>(&Each.Does);
    const auto *Event = std::get_if<step::Event>(&Each.Does);
    if (Access ? P.Accesses[Access->Rules].IsInvariant
               : !Event || Event->Is != step::Event::Barrier)
      continue;
    const ListingEntry &Entry = P.Listing[Each.Origin];
    Found.push_back(Entry.Opcode);
    for (Timing::Halves Part : P.Timings[Each.Origin].Reads)
      Found.push_back(Part.First);
    if (Access && !P.Accesses[Access->Rules].MayGainPolicy)
      Found.insert(Found.end(), P.Constants.begin() + Entry.FirstConstant,
                   P.Constants.begin() + Entry.EndConstant);
  }
  return Found;
}

static bool lowersFencesInPlace(const Program &Old, const Program &New) {
  return Old.Stage.HasFences && New.Stage.HasSoftWaits && Old.Stage.IsLate &&
         New.Stage.IsLate && listAccesses(Old) == listAccesses(New);
}

static bool haveSameFrames(const Pairing &Versions) {
  const StackFrame &Old = Versions.Before.Frame, &New = Versions.After.Frame;
  return Versions.HasSameAddresses && Old.growth() == New.growth() &&
         (!Old.IsLaidOut || New.IsLaidOut || (!Old.Size && !New.Size));
}

std::optional<StringRef> findReasonNotToProve(const Pairing &Versions) {
  if (Versions.IgnoresFences &&
      !lowersFencesInPlace(Versions.Before.P, Versions.After.P))
    return "only one version has fences";
  if (losesDelay(Versions))
    return "a wait state may be gone";
  if (awaitsWholeQuadMode(Versions.Before.P) ||
      awaitsWholeQuadMode(Versions.After.P))
    return "si-wqm has yet to say which lanes run";
  if (!haveSameFrames(Versions))
    return "the stack frames are not the same";
  if (gainsInexactInstruction(Versions))
    return "an instruction with no exact definition is new";
  return std::nullopt;
}

} // namespace mirfix
