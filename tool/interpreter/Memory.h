// The memory of a wave that runs by itself. It holds arbitrary but consistent
// values until it is written, except that the wave's own frame is undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_MEMORY_H
#define MIRFIX_TOOL_INTERPRETER_MEMORY_H

#include "tool/interpreter/Surroundings.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mirfix {

/// Each lane has a private address space of its own.
struct Place {
  AddressSpace Space;
  unsigned Lane;
  uint64_t Address;

  /// Finds the space of an address that lies in an aperture.
  static Place of(AddressSpace Space, unsigned Lane, uint64_t Address) {
    if (Space == AddressSpace::Global && Hi_32(Address) == aperture::Local)
      return {AddressSpace::Local, Lane, Lo_32(Address)};
    if (Space == AddressSpace::Global && Hi_32(Address) == aperture::Private)
      return {AddressSpace::Private, Lane, Lo_32(Address)};
    return {Space, Lane, Address};
  }
  /// The opposite.
  uint64_t flat() const {
    return Address ^ Make_64(Space == AddressSpace::Global  ? 0U
                             : Space == AddressSpace::Local ? aperture::Local
                                                            : aperture::Private,
                             0);
  }
  Place plus(uint32_t Offset) const {
    return {Space, Lane,
            Space == AddressSpace::Global
                ? Address + Offset
                : Make_64(Hi_32(Address), Address + Offset)};
  }
};

class Memory {
public:
  struct Setup {
    const InputSource *Source;
    const Surroundings *Around;
    /// The function's stack arguments, and after them its objects.
    uint32_t Arguments, Objects, FrameEnd;
    /// What those objects hold at first.
    WordBits Uninitialised;
    /// The flat addresses of words that nothing changes, divided by 4.
    const DenseSet<uint64_t> *Invariant;
  };

  /// What it points to must outlive its use.
  void reset(const Setup &With);
  /// Gives the address spaces new contents, but not the frame.
  void clobber(unsigned Spaces);
  /// Makes the frame undefined from this address on.
  void releaseFrom(uint32_t Address);

  /// Up to four bytes, zero-extended. An invariant load sees no change.
  WordBits load(Place From, unsigned Bytes, bool IsInvariant = false) const;
  /// Returns what they were.
  WordBits store(Place To, unsigned Bytes, WordBits Value);

  /// It grows with each change to the contents.
  uint64_t numChanges() const { return NumChanges; }
  unsigned numClobbers() const { return NumClobbers; }

private:
  struct Contents {
    uint64_t Version = 0;
    DenseMap<uint64_t, WordBits> Written;
  };
  using Row = std::array<WordBits, MaxLanes>;

  static uint64_t keyOf(Place Word);
  bool isInFrame(Place Word) const {
    return Word.Space == AddressSpace::Private &&
           Word.Address - With.Arguments < With.FrameEnd - With.Arguments;
  }
  WordBits firstValueOf(Place Word, uint64_t Version) const;
  WordBits wordAt(Place Word, bool IsInvariant) const;
  void setWord(Place Word, WordBits Value);

  Setup With = {};
  std::array<Contents, 3> Spaces;
  /// The words of the frame that some lane has written.
  DenseMap<uint32_t, unsigned> RowOfWord;
  std::vector<Row> Rows;
  uint64_t NumChanges = 0;
  unsigned NumClobbers = 0;
};

} // namespace mirfix

#endif
