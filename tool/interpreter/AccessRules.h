// What an instruction's memory operand says about its access: how it is
// ordered, and what the compiler may take for granted.

#ifndef MIRFIX_TOOL_INTERPRETER_ACCESSRULES_H
#define MIRFIX_TOOL_INTERPRETER_ACCESSRULES_H

#include "passes/support/LLVM.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/AtomicOrdering.h"

#include <memory>
#include <optional>

namespace llvm {
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirfix {

class AliasFacts;

enum class Scope : uint8_t { Thread, Wave, Workgroup, Agent, System };

/// The stores that another wave may want to see.
enum StoreKind : uint8_t { GlobalStores = 1, LdsStores = 2 };

struct Synchronization {
  AtomicOrdering Ordering = AtomicOrdering::NotAtomic;
  Scope Within = Scope::System;
  /// It orders only the address space that it accesses.
  bool IsOneSpace = false;

  static Synchronization of(AtomicOrdering Ordering, SyncScope::ID Id,
                            const LLVMContext &Context);
  bool operator==(const Synchronization &) const = default;
  bool isAtLeast(const Synchronization &Other) const;
  /// The StoreKinds that it must wait for on every GPU, in a group of many
  /// waves.
  uint8_t orderedStores() const;
  /// Such as "seq_cst at agent scope".
  std::string text() const;
};

struct AccessRules {
  /// A load with no memory operand is taken to be volatile, unless it is a
  /// scalar load from a buffer, which never is.
  bool IsDescribed = false, IsVolatile = false, IsInvariant = false;
  /// It stores to a constant address space, which has undefined behaviour.
  bool WritesConstant = false;
  Synchronization Atomic;
  /// The cache policy, and whether si-memory-legalizer may add to it.
  uint32_t Policy = 0;
  bool MayGainPolicy = false;
  /// The stack object that it stays within.
  std::optional<unsigned> StackObject;
  /// The parts of an access that was split have the same pointer in the IR.
  uintptr_t Pointer = 0;
  int64_t Offset = 0;

  /// Null unless it has exactly one memory operand.
  std::shared_ptr<const AliasFacts> Facts;
  /// The values that each element of a load may have, from Least up to End,
  /// which wraps around.
  struct {
    uint64_t Least = 0, End = 0;
    /// The size of an element, or 0 if all values are allowed.
    uint8_t Bytes = 0;
  } Range;

  /// See AliasFacts.
  bool mayExclude(const AccessRules &Other) const;
  /// Whether the same access may have that one's cache policy after a pass.
  bool allowsPolicyOf(const AccessRules &Later) const {
    return MayGainPolicy || Later.MayGainPolicy ? !(Policy & ~Later.Policy)
                                                : Policy == Later.Policy;
  }
  bool isAtomic() const { return isStrongerThanUnordered(Atomic.Ordering); }
  /// Whether the outside sees it, and in which order, even if it is a load.
  bool isOrdered() const { return IsVolatile || isAtomic(); }
};

/// Of MI's load, or of its store.
AccessRules accessRulesOf(const MachineInstr &MI, bool IsStore);

/// Whether the instruction loads from memory that never changes.
bool readsConstantMemory(const MachineInstr &MI);

} // namespace mirfix

#endif
