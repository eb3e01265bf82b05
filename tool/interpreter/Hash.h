// Hashing whose results are the same in every process, unlike llvm::hash_value.

#ifndef MIRFIX_TOOL_INTERPRETER_HASH_H
#define MIRFIX_TOOL_INTERPRETER_HASH_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {

/// Every bit of the result depends on both arguments and on their order.
constexpr uint64_t mix(uint64_t Hash, uint64_t Value) {
  uint64_t X = Hash * 0x9e3779b97f4a7c15 + Value + 0x632be59bd9b4e019;
  X = (X ^ X >> 32) * 0xd6e8feb86659fd93;
  X = (X ^ X >> 32) * 0xd6e8feb86659fd93;
  return X ^ X >> 32;
}

inline uint64_t hashOf(StringRef Text) { return xxh3_64bits(Text); }

} // namespace mirfix

#endif
