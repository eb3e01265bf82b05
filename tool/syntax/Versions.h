// How the MIR of other versions of LLVM differs from that of the one we link.
// All of it is in one table, in Versions.cpp.

#ifndef MIRFIX_TOOL_SYNTAX_VERSIONS_H
#define MIRFIX_TOOL_SYNTAX_VERSIONS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mirfix {

constexpr unsigned LinkedVersion = 22;

/// Major versions of LLVM, both ends included.
struct VersionRange {
  static constexpr unsigned Oldest = 19, Future = 999;
  unsigned First = Oldest, Last = Future;

  bool isForeign() const {
    return First > LinkedVersion || Last < LinkedVersion;
  }
  bool overlaps(VersionRange Other) const {
    return First <= Other.Last && Other.First <= Last;
  }
  bool liesIn(VersionRange Other) const {
    return Other.First <= First && Last <= Other.Last;
  }
  /// Signs that contradict earlier ones are ignored.
  void narrowTo(VersionRange Other) {
    if (overlaps(Other))
      *this = {std::max(First, Other.First), std::min(Last, Other.Last)};
  }
};

/// One difference: a row of the table.
struct VersionRule {
  enum KindType {
    /// Only these versions have the YAML key Theirs. Ours is its default value,
    /// if that is known. If we lack it, it means nothing to our passes.
    Key,
    /// The same, but a function in which it has a value cannot be represented.
    VitalKey,
    /// They call the opcode Ours by the name Theirs. Either may have one `*`.
    /// A name that we have too means ours in a function with 16-bit registers.
    Opcode,
    /// Their opcode Theirs has one more operand, at the end. If that is Ours,
    /// it does what ours does.
    ExtraOperand,
    /// Their opcode Theirs lacks our operand at Position, which is then Ours.
    MissingOperand,
    /// Where we want a register class whose name ends in Ours, they have and
    /// want only the class without that ending.
    NarrowerClass,
    /// The same, but they have the narrower class too, so it may be written.
    StricterClass,
    /// Their register masks Theirs preserve all the SGPRs from $sgpr30 up.
    UnstripedSgprs,
    /// A flag of an instruction or memory operand that is only a hint to llc.
    Hint,
    /// A directive of CFI_INSTRUCTION that we lack.
    FrameDirective,
    /// Generic scalar types that start with Theirs, where ours start with Ours.
    ScalarType,
    /// Inline assembly spells its flags as words.
    SymbolicAsm,
    /// Waits name their counters, as in `.Vmcnt_0`.
    SymbolicWait,
    /// The IR instruction Theirs takes fast-math flags.
    FastMathFlags,
    /// An IR attribute that we lack, and that says nothing which MIR does not.
    Attribute,
    /// Floating-point constants such as `f0x3F800000` and `+inf`, and decimals
    /// that are rounded to their type.
    FloatLiteral,
    /// The triple starts with Theirs, and may go on to name the GPU.
    TripleArch,
    /// A GPU that we lack, and that has the instructions of Ours.
    GpuName,
  };

  KindType Kind;
  VersionRange Versions;
  StringRef Theirs, Ours;
  /// Counted from the first operand after the opcode.
  unsigned Position = 0;
};

ArrayRef<VersionRule> rulesFor(VersionRule::KindType Kind);

/// The first row of this kind whose Theirs matches, in any version.
const VersionRule *findRule(VersionRule::KindType Kind, StringRef Theirs);

/// Our name for an opcode, which is usually the same.
std::string linkedOpcodeName(StringRef Name);

/// Our name for a GPU, which is usually the same.
StringRef linkedGpuName(StringRef Name);

/// A triple as we spell it, and the GPU that it names, if any: `amdgpu9.0a--`
/// is `amdgcn--` and gfx90a.
std::pair<std::string, std::string> splitGpuTriple(StringRef Triple);

} // namespace mirfix

#endif
