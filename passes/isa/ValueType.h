// The types of the values that operations read and write.

#ifndef MIRFIX_PASSES_ISA_VALUETYPE_H
#define MIRFIX_PASSES_ISA_VALUETYPE_H

#include <cstdint>

namespace mirfix {

/// The low byte is the width, and bits beyond it are ignored. Plain bits count
/// as unsigned. integerType() gives the widths that have no name.
enum class ValueType : uint16_t {
  // clang-format off
  None = 0,
  U1 = 1, U4 = 4, U8 = 8, U16 = 16, U24 = 24, U32 = 32, U64 = 64,
  I4 = 0x100 | 4, I8 = 0x100 | 8, I16 = 0x100 | 16, I24 = 0x100 | 24,
  I32 = 0x100 | 32, I64 = 0x100 | 64,
  F16 = 0x200 | 16, F32 = 0x200 | 32, F64 = 0x200 | 64, BF16 = 0x600 | 16,
  // clang-format on
};

constexpr unsigned bitWidth(ValueType T) { return uint16_t(T) & 0xff; }
constexpr bool isSigned(ValueType T) { return uint16_t(T) & 0x100; }
constexpr bool isFloat(ValueType T) { return uint16_t(T) & 0x200; }

/// Width is 1 to 64.
constexpr ValueType integerType(unsigned Width, bool Signed = false) {
  return ValueType(Width | (Signed ? 0x100 : 0));
}

constexpr uint64_t lowBitMask(unsigned Width) {
  return Width < 64 ? (uint64_t(1) << Width) - 1 : ~uint64_t(0);
}
constexpr uint64_t bitMask(ValueType T) { return lowBitMask(bitWidth(T)); }
constexpr uint64_t signBit(ValueType T) { return bitMask(T) / 2 + 1; }

// The layout of a float.
constexpr unsigned fractionWidth(ValueType T) {
  return T == ValueType::F64   ? 52
         : T == ValueType::F32 ? 23
         : T == ValueType::F16 ? 10
                               : 7;
}
constexpr uint64_t infinityBits(ValueType T) {
  return (signBit(T) - 1) & ~lowBitMask(fractionWidth(T));
}
constexpr int exponentBias(ValueType T) {
  return infinityBits(T) >> (fractionWidth(T) + 1);
}

/// Which NaN arithmetic gives is not defined. Here it is always this quiet one,
/// whose payload is unusual so that the validator can tell it from a constant.
constexpr uint64_t arithmeticNaN(ValueType T) {
  return T == ValueType::F64   ? 0x7ffab4005eed0bad
         : T == ValueType::F32 ? 0x7fd5a000
         : T == ValueType::F16 ? 0x7ead
                               : 0x7fd5;
}

/// A comparison is the set of relations under which it holds.
enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

} // namespace mirfix

#endif
