// What the plain loads, stores and atomics do. Their names spell it out.

#ifndef MIRFIX_PASSES_ISA_MEMORYFORMS_H
#define MIRFIX_PASSES_ISA_MEMORYFORMS_H

#include "passes/isa/Semantics.h"

namespace mirfix {

/// The fields of a buffer descriptor's second and fourth words. The first 48
/// bits are the base, and the third word is the range.
namespace descriptor {
enum : uint32_t {
  StrideOffset = 16,
  StrideWidth = 14,
  Swizzles = 1U << 31,
  AddsLaneId = 1U << 23,
};
} // namespace descriptor

struct MemoryForm {
  enum Unit : uint8_t {
    Global,
    Flat,
    Scratch,
    Buffer,
    Local,
    Scalar,
    ScalarBuffer
  };
  /// A load to LDS puts each lane's words there, from the address in M0 on.
  enum Action : uint8_t { Load, Store, Atomic, LoadToLds };
  /// The part of the data register that a D16 opcode loads or stores.
  enum Part : uint8_t { WholeWord, LowHalf, HighHalf };
  /// What a buffer instruction's vector address holds.
  enum VectorAddress : uint8_t { Offset, Index, IndexAndOffset, Pointer };

  Unit Through;
  Action Does = Load;
  Part Fills = WholeWord;
  VectorAddress Holds = Offset;
  /// Of each word.
  uint8_t Bytes = 4;
  bool IsSigned = false;
  /// DS_READ2 and DS_WRITE2 make two accesses, with offsets that count
  /// elements, or rows of 64 of them.
  uint8_t NumAccesses = 1, OffsetScale = 1;
  bool HasImmediateOffset = true;
  /// An atomic's new value, from the old one (A), the data (B) and the value to
  /// compare with (C).
  Signature Update = {};
  /// Of a load to LDS, which has no register to tell.
  uint8_t NumWords = 1;
  /// DS_CMPST has C before B.
  bool ComparesFirst = false;

  bool isPerLane() const {
    return Through != Scalar && Through != ScalarBuffer;
  }
  /// Whether the first address operand comes before the data.
  bool hasAddressFirst() const {
    return Through == Global || Through == Flat || Through == Local;
  }
};

/// Null for any other opcode, such as one that converts formats.
const MemoryForm *memoryFormOf(unsigned Opcode);

/// The same from the part of a name that says what a buffer atomic does, such
/// as "smin", and the type of its data.
std::optional<Signature> bufferAtomicOf(StringRef Verb, unsigned Width,
                                        unsigned ElementWidth);

/// Whether an opcode that stores through a vector memory unit may write LDS.
bool mayWriteLds(unsigned Opcode);

} // namespace mirfix

#endif
