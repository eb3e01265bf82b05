// What a function's signature and attributes in the IR promise about its
// inputs, and which bits of the registers at a call or a return mean something.

#ifndef MIRFIX_TOOL_INTERPRETER_INTERFACE_H
#define MIRFIX_TOOL_INTERPRETER_INTERFACE_H

#include "passes/isa/Gpu.h"

#include "llvm/ADT/FloatingPointMode.h"

#include <array>
#include <optional>
#include <vector>

namespace llvm {
class Argument;
class Function;
class Type;
} // namespace llvm

namespace mirfix {

using Extent = std::array<uint32_t, 3>;

/// The part of an argument or a result that one register holds.
struct ValuePart {
  uint8_t Width = 32;
  enum Extension : uint8_t { Any, Zero, Sign } Rest = Any;
  bool IsScalar = false;
  /// What its type makes of it. The low word of a double counts as a number.
  enum Meaning : uint8_t {
    Number,
    HighWord,
    Float,
    HighOfDouble,
    Pointer,
    HighOfPointer,
    LdsPointer
  } Means = Number;
  /// The low bits that are 0.
  uint8_t AlignmentBits = 0;
  /// It is Least plus something below Span, unless that is 0.
  uint32_t Least = 0, Span = 0;
  /// Of a float of this width.
  FPClassTest Excluded = fcNone;

  bool promisesAnything() const {
    return Rest != Any || AlignmentBits || Span || Excluded;
  }
  /// The nearest thing to an arbitrary value that keeps the promises.
  uint32_t constrain(uint32_t Value) const;
  /// The bits that whoever gets it may rely on.
  unsigned meaningfulBits() const { return Rest == Any ? Width : 32; }
};

/// In the order in which the calling convention gives out registers.
std::vector<ValuePart> argumentPartsOf(const Function &F, const Gpu &G);
std::vector<ValuePart> resultPartsOf(const Function &F, const Gpu &G);

/// Where a kernel's arguments lie in their segment.
struct ArgumentSegment {
  struct Member {
    const Argument *Parameter;
    Type *ValueType;
    uint64_t Offset;
  };
  std::vector<Member> Members;
  /// Where they start, and where the hidden arguments do.
  uint64_t First, Hidden;
};

ArgumentSegment argumentSegmentOf(const Function &Kernel);

struct Interface {
  /// False for the empty function that the parser makes up when there is no IR.
  bool IsKnown = false;
  bool IsKernel = false, HasArguments = false;
  bool TakesPointers = false;
  /// It is a shader with results, which goes on into code that follows it.
  bool ReturnsToEpilog = false;

  /// Hidden arguments have the layout of code object version 5.
  bool HasGridInHiddenArguments = true;
  /// The VGPRs from the first on that hold its results.
  uint32_t NumResultVgprs = 0;
  uint32_t HiddenOffset = 0, LdsKernelId = 0;
  uint32_t MaxGroupSize = 1024;
  std::optional<Extent> RequiredGroup;
  Extent MaxGroups = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
  /// The arguments that are more than any number, by their offset for a kernel,
  /// and else by the register's word.
  std::vector<std::pair<unsigned, ValuePart>> Promises;
};

bool isKernel(const Function &F);

/// Whether its callers pass on the work-item ids, the dispatch pointer and so
/// on.
bool isPassedImplicitInputs(const Function &F);

Interface describeInterface(const Function &F, const Gpu &G);

} // namespace mirfix

#endif
