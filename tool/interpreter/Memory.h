// Memory that holds arbitrary but consistent values until it is written.

#ifndef MIRFIX_TOOL_INTERPRETER_MEMORY_H
#define MIRFIX_TOOL_INTERPRETER_MEMORY_H

#include "tool/interpreter/Inputs.h"
#include "tool/interpreter/RegisterFile.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix {

class Memory {
public:
  /// Each lane has a private address space of its own.
  struct Place {
    AddressSpace Space;
    unsigned Lane;
    uint64_t Address;
  };

  /// Takes all contents from Source, which must outlive their use.
  void reset(const InputSource &Source);
  /// Gives the address spaces new contents, which depend only on Cause.
  void clobber(unsigned Spaces, uint64_t Cause);

  /// Up to four bytes, zero-extended.
  WordBits load(Place From, unsigned Bytes) const;
  void store(Place To, unsigned Bytes, WordBits Value);

private:
  struct Contents {
    uint64_t Version = 0;
    DenseMap<uint64_t, WordBits> Written;
  };

  static uint64_t keyOf(Place Word);
  static Place nextWord(Place Word);
  WordBits wordAt(Place Word) const;
  WideBits twoWordsAt(Place From, unsigned Bytes) const;

  const InputSource *Source = nullptr;
  std::array<Contents, 4> Spaces;
};

} // namespace mirfix

#endif
