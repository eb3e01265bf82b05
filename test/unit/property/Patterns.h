// The instructions that generated functions are made of. Builder.h explains the
// notation.

#ifndef MIRFIX_TEST_UNIT_PROPERTY_PATTERNS_H
#define MIRFIX_TEST_UNIT_PROPERTY_PATTERNS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mirfix::property {

/// What a pattern needs of the function and the GPU.
enum Need : unsigned {
  SSA = 1,
  Virtual = 2,
  Allocated = 4,
  BeforeGfx10 = 8,
  FromGfx10 = 16,
  Agprs = 32,
  ClassWithoutM0 = 64,
  /// Virtual registers, with several definitions.
  NotSSA = 128,
  Wave64 = 256,
  /// Only a few functions have these, as they blunt the validator.
  Undefined = 512,
  WholeWave = 1024,
  BeforeGfx8 = 1 << 11,
  FromGfx8 = 1 << 12,
  BeforeGfx9 = 1 << 13,
  FromGfx9 = 1 << 14,
  BeforeGfx11 = 1 << 15,
  FromGfx11 = 1 << 16,
  BeforeGfx12 = 1 << 17,
  FromGfx12 = 1 << 18,
  True16 = 1 << 19,
  Fake16 = 1 << 20,
};

struct Pattern {
  unsigned Weight;
  /// `<a|b>` stands for `a` or `b`.
  StringRef Text;
  unsigned Needs = 0;
};

ArrayRef<Pattern> patterns();

} // namespace mirfix::property

#endif
