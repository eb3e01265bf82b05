#include "tool/interpreter/AliasFacts.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

static const MDNode *nodeAt(const MDNode *Parent, unsigned Operand) {
  return Parent && Operand < Parent->getNumOperands()
             ? dyn_cast_or_null<MDNode>(Parent->getOperand(Operand))
             : nullptr;
}

AliasFacts::AliasFacts(const MachineMemOperand &Memory, const Value *Underlying)
    : Object(Underlying),
      IsGlobal(Memory.getAddrSpace() != AMDGPUAS::FLAT_ADDRESS),
      IsIdentified(Underlying && isIdentifiedObject(Underlying)),
      IsFunctionLocal(Underlying && isIdentifiedFunctionLocal(Underlying)),
      IsArgument(isa_and_nonnull<Argument>(Underlying)) {
  constexpr unsigned MostTypes = 16;
  AAMDNodes Tags = Memory.getAAInfo();
  // In the format that clang uses, a scalar type is a name and a parent.
  const MDNode *Type = nodeAt(Tags.TBAA, 1);
  for (; Type && Types.size() < MostTypes && Type->getNumOperands() <= 3 &&
         !nodeAt(Type, 0);
       Type = nodeAt(Type, 1))
    Types.push_back(Type);
  if (Type)
    Types.clear();
  if (!Types.empty() && Tags.TBAA->getNumOperands() > 2)
    if (const auto *Offset = mdconst::dyn_extract_or_null<ConstantInt>(
            Tags.TBAA->getOperand(2))) {
      Struct = nodeAt(Tags.TBAA, 0);
      FieldOffset = Offset->getLimitedValue();
    }
  // A type whose parent is the root, as char's is, may alias anything.
  if (Types.size() != 2)
    TypeTag = Tags.TBAA;
  for (auto [List, Into] : {std::pair(Tags.Scope, &Scopes),
                            std::pair(Tags.NoAlias, &NoAliasScopes)})
    for (unsigned I = 0; List && I < List->getNumOperands(); ++I)
      if (const MDNode *Domain = nodeAt(nodeAt(List, I), 1))
        Into->push_back({nodeAt(List, I), Domain});
}

bool AliasFacts::isOtherObject(const AliasFacts &Other) const {
  return Object != Other.Object && ((IsIdentified && Other.IsIdentified) ||
                                    (IsFunctionLocal && Other.IsArgument) ||
                                    (IsArgument && Other.IsFunctionLocal));
}

bool AliasFacts::isOtherType(const AliasFacts &Other) const {
  if (Types.empty() || Other.Types.empty() ||
      Types.back() != Other.Types.back())
    return false;
  if (Struct && Struct == Other.Struct && Types[0] == Other.Types[0])
    return FieldOffset != Other.FieldOffset;
  return !is_contained(Types, Other.Types[0]) &&
         !is_contained(Other.Types, Types[0]);
}

/// For some domain, Other must exclude all of this access's scopes in it.
bool AliasFacts::isOutsideScopesOf(const AliasFacts &Other) const {
  return any_of(Scopes, [&](const AliasScope &One) {
    return all_of(Scopes, [&](const AliasScope &Each) {
      return Each.Domain != One.Domain ||
             is_contained(Other.NoAliasScopes, Each);
    });
  });
}

bool AliasFacts::mayExclude(const AliasFacts &Other) const {
  bool IsSameScalar = !Types.empty() && Types == Other.Types &&
                      (Struct == Types[0] || Other.Struct == Types[0]);
  return exclude(Other) ||
         (Object && Other.Object && Object != Other.Object &&
          (IsIdentified || Other.IsIdentified)) ||
         (TypeTag && Other.TypeTag && TypeTag != Other.TypeTag &&
          !IsSameScalar);
}

bool AliasFacts::exclude(const AliasFacts &Other) const {
  return isOtherObject(Other) || isOtherType(Other) ||
         isOutsideScopesOf(Other) || Other.isOutsideScopesOf(*this);
}

} // namespace mirfix
