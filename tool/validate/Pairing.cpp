#include "tool/validate/Pairing.h"

#include <deque>

namespace mirfix {
namespace {

using ObjectPairs = std::vector<std::pair<StackObject *, StackObject *>>;

/// prologepilog adds a few words for its own use, with no name.
bool mayBeLeftOver(const StackObject &Object, const StackFrame &Frame) {
  return Frame.IsLaidOut ? Object.Name.empty() && Object.Size == 4
                         : !Object.IsNamed;
}

/// Pairs objects by name, or else by size in their order. Nothing if one that
/// is in use has no partner, as when stack-coloring has merged it with another.
std::optional<ObjectPairs> pairObjects(StackFrame &Old, StackFrame &New) {
  std::map<std::pair<StringRef, uint32_t>, std::deque<StackObject *>> Waiting;
  for (StackObject &Object : New.Objects)
    if (!Object.IsInternal)
      Waiting[{Object.Name, Object.Size}].push_back(&Object);
  ObjectPairs Pairs;
  for (StackObject &Object : Old.Objects) {
    if (Object.IsInternal)
      continue;
    std::deque<StackObject *> &Alike = Waiting[{Object.Name, Object.Size}];
    if (!Alike.empty()) {
      Pairs.emplace_back(&Object, Alike.front());
      Alike.pop_front();
    } else if (!mayBeLeftOver(Object, Old)) {
      return std::nullopt;
    }
  }
  for (const auto &Unpaired : make_second_range(Waiting))
    for (const StackObject *Object : Unpaired)
      if (!mayBeLeftOver(*Object, New))
        return std::nullopt;
  return Pairs;
}

/// Gives the first of each pair the address of the second, if it can have any.
bool adoptLayout(StackFrame &Frame, const StackFrame &Model,
                 const ObjectPairs &Pairs) {
  if (Frame.IsLaidOut)
    return false;
  for (StackObject &Object : Frame.Objects)
    Object.IsInternal |= !Object.Identity;
  for (auto [Own, Other] : Pairs)
    Own->Offset = Other->Offset;
  Frame.sortObjects();
  Frame.Size = Model.Size;
  Frame.Alignment = Model.Alignment;
  return true;
}

/// Returns whether the objects then have the same addresses.
bool shareObjects(StackFrame &Old, StackFrame &New) {
  Old.ArgumentBytes = New.ArgumentBytes =
      std::max(Old.ArgumentBytes, New.ArgumentBytes);
  for (StackObject &Object : concat<StackObject>(Old.Objects, New.Objects))
    Object.Identity = 0;
  std::optional<ObjectPairs> Pairs = pairObjects(Old, New);
  if (!Pairs)
    return false;
  for (auto [First, Second] : *Pairs) {
    First->Identity = Second->Identity = First - Old.Objects.data() + 1;
    First->Escapes = Second->Escapes = First->Escapes && Second->Escapes;
  }
  if (adoptLayout(Old, New, *Pairs))
    return true;
  for (auto &[First, Second] : *Pairs)
    std::swap(First, Second);
  return adoptLayout(New, Old, *Pairs) ||
         (Old.Alignment == New.Alignment && Old.Size == New.Size &&
          all_of(*Pairs, [](auto Pair) {
            return Pair.first->Offset == Pair.second->Offset;
          }));
}

void findUnmatched(Version &Before, Version &After,
                   const ChangedEntries &Changed) {
  std::map<uint64_t, int> Surplus;
  std::array Sides = {std::pair(&Before, &Changed.Before),
                      std::pair(&After, &Changed.After)};
  for (auto [Side, Entries] : Sides)
    for (unsigned Entry : Entries->set_bits())
      if (uint64_t Key = Side->P.Listing[Entry].InexactKey)
        Surplus[Key] += Side == &Before ? 1 : -1;
  for (auto [Side, Entries] : Sides) {
    Side->Unmatched.resize(Entries->size());
    for (unsigned Entry : Entries->set_bits())
      if (uint64_t Key = Side->P.Listing[Entry].InexactKey)
        Side->Unmatched[Entry] = Surplus[Key] != 0;
  }
}

/// A test may be written as it would be after prologepilog, without saying so.
bool countsAsRestoring(const Program &P, const Program &Other) {
  return !P.function().Frame.IsLaidOut &&
         (!P.Stage.IsLate || !P.Stage.ReturnsThroughRegister ||
          !Other.Stage.IsLate || Other.function().Frame.IsLaidOut);
}

bool startsWithWait(const Program &P) {
  return P.Timings.size() > 1 && P.Timings[1].Waits;
}

} // namespace

std::string Version::placeOf(unsigned Entry) const {
  unsigned Line = P.Listing[Entry].Line;
  return Line ? P.Path + ":" + std::to_string(Line) : P.Path;
}

std::string Version::describe(unsigned Entry) const {
  std::string Name = P.Listing[Entry].name().str();
  return P.Listing[Entry].Line ? Name + " at " + placeOf(Entry) : Name;
}

StringRef Pairing::findOpenResult() const {
  const Program &Old = Before.P, &New = After.P;
  if (!Old.Source.OtherConvention.empty() &&
      (AreSiblings ||
       (Old.Stage.HasGeneric && !New.Stage.HasGeneric && New.Source.IsFromDag)))
    return Old.Source.OtherConvention;
  if (!AreSiblings)
    return {};
  if (Old.Source.NumAllocas != New.Source.NumAllocas)
    return "a private array that only one of them keeps on the stack";
  if (Old.function().Signature.MaxGroupSize !=
      New.function().Signature.MaxGroupSize)
    return "another limit on the size of a workgroup";
  return Old.Source.OpenResult.empty() ? New.Source.OpenResult
                                       : Old.Source.OpenResult;
}

Pairing::Pairing(const Program &Old, const Program &New,
                 const ChangedEntries &Changed, const ValidateOptions &With)
    : Before{Old, Old.function().Frame}, After{New, New.function().Frame},
      Changed(Changed) {
  const Evidence &First = Old.Stage, &Second = New.Stage;
  IgnoresFences = First.HasFences != Second.HasFences &&
                  (First.HasFences ? Second : First).IsLate;
  IgnoresKills = First.HasKills != Second.HasKills &&
                 (First.HasKills ? Second : First).HasLoweredKills;
  IsRecompiled = 2 * Changed.Before.count() > Changed.Before.size();
  AreSiblings = IsRecompiled && !First.HasGeneric && Old.Source.Compilation &&
                New.Source.Compilation &&
                Old.Source.Compilation != New.Source.Compilation;
  // Selection leaves no flag on what it has made of llvm.fmuladd.
  FusesAny = With.FusesAny || (IsRecompiled && Old.Source.HasMultiplyAdd);
  HasSameAddresses = shareObjects(Before.Frame, After.Frame);
  findUnmatched(Before, After, Changed);
  Before.CountsAsRestoring = countsAsRestoring(Old, New);
  After.CountsAsRestoring = countsAsRestoring(New, Old);

  // Waits that early code has too come from intrinsics.
  bool Waits = First.IsLate ? First.NumWaits || Second.NumWaits
                            : Second.NumWaits > First.NumWaits;
  GoesBack = (First.IsLate && !Second.IsLate) ||
             (!First.HasGeneric && Second.HasGeneric) ||
             (Before.Frame.IsLaidOut && !After.Frame.IsLaidOut &&
              Second.HasFrameIndices);
  // A step that adds waits is taken to be the one that must add them all.
  Before.HasWaits = With.BeforeHasWaits.value_or(
      First.mayHaveAllWaits() &&
      First.NumWaits >= std::max(Second.NumWaits, 1U));
  After.HasWaits = With.AfterHasWaits.value_or(
      Waits && Second.mayHaveAllWaits() && !GoesBack);
  AwaitsArguments = Before.HasWaits ? startsWithWait(Old)
                                    : New.function().Signature.HasArguments ||
                                          startsWithWait(Old);
}

} // namespace mirfix
