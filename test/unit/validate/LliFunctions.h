// Turns Inputs/lli-functions.txt into IR, and has lli say what it computes.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_LLIFUNCTIONS_H
#define MIRFIX_TEST_UNIT_VALIDATE_LLIFUNCTIONS_H

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace mirfix {

struct IRType {
  std::string Key, Name;
  unsigned Bits;
  /// The width of each float in it, or 0 for integers.
  unsigned FloatBits;
  std::string Signed, Unsigned;
};

struct LliFunction {
  const IRType *Type;
  std::string Body;
  /// One for each of the Arguments.
  std::vector<uint64_t> Expected;
  /// The opcodes whose flag it computes.
  std::vector<std::string> FlagOf;
};

struct LliSuite {
  /// Function N takes three i64 and returns one. It is here as @vectorN, with
  /// those in VGPRs, and unless it has floats as @scalarN, with them in SGPRs.
  std::string IR;
  std::vector<LliFunction> Functions;
  std::vector<std::array<uint64_t, 3>> Arguments;
};

LliSuite makeLliSuite();

} // namespace mirfix

#endif
