#include "tool/prove/Actions.h"

#include "tool/interpreter/AliasFacts.h"

namespace mirfix::proof {

using step::Event;

static bool areAlike(const Event &Old, const Event &New) {
  auto Kind = [](const Event &E) {
    return std::tuple(E.Is, E.Key, E.NeedsLanes, E.Publishes, E.Clobbers);
  };
  return Kind(Old) == Kind(New) && Old.Strength == New.Strength;
}

static bool areAlikeAccesses(const Action &Old, const Action &New) {
  auto Kind = [](const Action &Made) {
    const step::Access &Access = *Made.Access;
    return std::tuple(Access.IsStore, Access.IsPerLane, Access.Space,
                      Access.Bytes, Made.Update, Made.Rules->IsVolatile);
  };
  const AccessRules &Was = *Old.Rules, &Is = *New.Rules;
  return Kind(Old) == Kind(New) && Was.Atomic == Is.Atomic &&
         Was.allowsPolicyOf(Is);
}

/// Operands go by their register if they have one, and else by their order.
static bool addOperandGoals(const Action &Old, const Action &New,
                            SmallVector<Goal> &Goals) {
  ArrayRef<Event::Operand> News = New.Event->Operands;
  SmallVector<size_t> Starts = {0};
  for (const Event::Operand &Each : News)
    Starts.push_back(Starts.back() + Each.Value.size());
  ArrayRef<Action::Shown> Olds = Old.Words;
  auto Add = [&](size_t At, unsigned Width) {
    const Action::Shown &Was = Olds.consume_front(), &Is = New.Words[At];
    // A scalar that has become a vector counts only in the active lanes.
    Goals.push_back({Was.Holds, Is.Holds,
                     Was.Care == Old.Path ? Is.Care : Was.Care, Width});
  };
  const Event::Operand *Next = News.begin();
  for (const Event::Operand &Was : Old.Event->Operands) {
    const Event::Operand *Is =
        std::ranges::find(Was.Word ? News.begin() : Next, News.end(), Was.Word,
                          &Event::Operand::Word);
    if (Is == News.end() && Was.IsOptional &&
        (Was.Word || Next == News.end())) {
      Olds = Olds.drop_front(Was.Value.size());
      continue;
    }
    if (Is == News.end() || Is->Value.size() != Was.Value.size() ||
        (Is->Width == 1 ? Was.IsCondition : Is->IsCondition && Was.Width == 1))
      return false;
    Next = Was.Word ? Next : Is + 1;
    for (size_t Index : seq(Was.Value.size()))
      Add(Starts[Is - News.begin()] + Index, Was.widthOf(Index));
  }
  if (std::any_of(Next, News.end(),
                  [](const Event::Operand &Each) {
                    return !Each.Word && !Each.IsOptional;
                  }) ||
      Olds.size() != New.Words.size() - Starts.back())
    return false;
  // The rest are the caller's registers.
  for (size_t At : seq(Starts.back(), New.Words.size()))
    Add(At, 32);
  return true;
}

std::optional<SmallVector<Goal>> goalsFor(Graph &G, const Action &Old,
                                          const Action &New) {
  if (!Old.Event != !New.Event || !(Old.Event ? areAlike(*Old.Event, *New.Event)
                                              : areAlikeAccesses(Old, New)))
    return std::nullopt;
  SmallVector<Goal> Goals;
  auto AddConditions = [&](Cond Was, Cond Is) {
    if (Was != Is)
      Goals.push_back({G.truth(Was), G.truth(Is), Always});
  };
  if (Old.Access) {
    AddConditions(Old.Lanes, New.Lanes);
    Goals.push_back({Old.Address, New.Address, New.Lanes});
    for (auto [Was, Is] : zip_equal(Old.Words, New.Words))
      Goals.push_back({Was.Holds, Is.Holds, New.Lanes, 8U * Old.Access->Bytes});
    return Goals;
  }
  if (!Old.Event->NeedsLanes)
    AddConditions(Old.Path, New.Path);
  if (Old.Event->NeedsLanes || New.Event->NeedsLanes ||
      Old.Event->showsLanes() || New.Event->showsLanes())
    AddConditions(Old.Lanes, New.Lanes);
  if (Old.Event->Is != Event::Kill && !addOperandGoals(Old, New, Goals))
    return std::nullopt;
  return Goals;
}

static bool isExport(const Action &Made) {
  return Made.Event && Made.Event->Is == Event::Unordered &&
         Made.Event->Key == hashOf("EXP");
}

/// A flat address may be in any space.
static bool areInOtherSpaces(const Action &One, const Action &Other) {
  auto IsFlat = [](const Action &Made) {
    return Made.Access->Space == AddressSpace::Global &&
           !(Made.Rules->Facts && Made.Rules->Facts->isGlobal());
  };
  return One.Access->Space != Other.Access->Space && !IsFlat(One) &&
         !IsFlat(Other);
}

/// In one lane. It is enough that the low words are apart.
static bool areApart(Attempt &A, const Action &One, const Action &Other) {
  auto Split = [&](const Action &Made) {
    return A.Rules.splitOffset(A.Rules.apply(Primitive::Low, Made.Address));
  };
  auto [Base, Offset] = Split(One);
  auto [OtherBase, OtherOffset] = Split(Other);
  return One.Access->Space == Other.Access->Space && Base == OtherBase &&
         Lo_32(OtherOffset - Offset) >= One.Access->Bytes &&
         Lo_32(Offset - OtherOffset) >= Other.Access->Bytes;
}

bool areIndependent(Attempt &A, const Action &One, const Action &Other) {
  if (A.G.Conds.both(One.Path, Other.Path) == Never)
    return true;
  auto IsPlain = [](const Action &Made) {
    return !Made.Event &&
           !(Made.Access && (Made.Update || Made.Rules->isOrdered()));
  };
  if (!IsPlain(One))
    return IsPlain(Other) && areIndependent(A, Other, One);
  if (Other.Event)
    return isExport(Other);
  if (!Other.Access)
    return One.Access && areIndependent(A, Other, One);
  if (Other.Update || Other.Rules->isAtomic())
    return false;
  // A load with no definition is one from an image or a buffer.
  if (!One.Access)
    return !Other.Access->IsStore ||
           Other.Access->Space != AddressSpace::Global;
  if ((!One.Access->IsStore && !Other.Access->IsStore) ||
      areInOtherSpaces(One, Other))
    return true;
  // Only for these can it be taken for granted that lanes do not race.
  const AccessRules &First = *One.Rules, &Second = *Other.Rules;
  return First.IsDescribed && Second.IsDescribed &&
         (areApart(A, One, Other) ||
          (First.StackObject && Second.StackObject &&
           First.StackObject != Second.StackObject) ||
          (First.Facts && Second.Facts && First.Facts->exclude(*Second.Facts)));
}

} // namespace mirfix::proof
