// What a memory operand promises about where its access goes.

#ifndef MIRFIX_TOOL_INTERPRETER_ALIASFACTS_H
#define MIRFIX_TOOL_INTERPRETER_ALIASFACTS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class MachineMemOperand;
class Value;
} // namespace llvm

namespace mirfix {

/// The pointers only tell things in one function apart.
class AliasFacts {
public:
  /// Underlying is what the operand's pointer is based on, if that is known.
  AliasFacts(const MachineMemOperand &Memory, const Value *Underlying);

  /// Whether the two accesses share no byte, unless behaviour is undefined.
  bool exclude(const AliasFacts &Other) const;
  /// Errs on the other side: whether LLVM may conclude that.
  bool mayExclude(const AliasFacts &Other) const;
  bool hasObject() const { return Object; }
  bool isOfArgument() const { return IsArgument; }
  /// Whether its address can't be that of LDS or of scratch.
  bool isGlobal() const { return IsGlobal; }

private:
  struct AliasScope {
    const void *Itself, *Domain;
    bool operator==(const AliasScope &) const = default;
  };

  bool isOtherObject(const AliasFacts &Other) const;
  bool isOtherType(const AliasFacts &Other) const;
  bool isOutsideScopesOf(const AliasFacts &Other) const;

  const void *Object, *TypeTag = nullptr;
  bool IsGlobal, IsIdentified, IsFunctionLocal, IsArgument;
  /// The type that TBAA gives it, then that type's ancestors.
  SmallVector<const void *, 4> Types;
  /// The struct that it is a field of, and where.
  const void *Struct = nullptr;
  uint64_t FieldOffset = 0;
  SmallVector<AliasScope, 1> Scopes, NoAliasScopes;
};

} // namespace mirfix

#endif
