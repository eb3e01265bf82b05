// Everything that a run does not compute: registers on entry, the contents of
// memory, and what calls return. A few numbers stand for all of it, so that a
// command line can repeat a run.

#ifndef MIRFIX_TOOL_INTERPRETER_INPUTS_H
#define MIRFIX_TOOL_INTERPRETER_INPUTS_H

#include "tool/interpreter/Hash.h"
#include "tool/interpreter/Program.h"

#include <map>

namespace mirfix {

struct Inputs {
  uint64_t Seed = 0;
  /// Values that turn up often.
  std::vector<uint32_t> Favourites;
  /// Registers with given values, by word. A short list repeats over the lanes.
  std::map<unsigned, std::vector<uint32_t>> Given;
  /// Words of memory with given values, by their flat address. They hold them
  /// at first, and again after whatever may have changed all memory.
  std::map<uint64_t, uint32_t> Words;
  /// A 64-bit literal is read as it is written, not as it would be encoded.
  bool KeepsWideLiterals = false;

  void setExec(uint64_t Lanes) {
    Given[word::ExecLo] = {Lo_32(Lanes)};
    Given[word::ExecHi] = {Hi_32(Lanes)};
  }
};

/// Draws values from a mix of edge cases, small integers, modest floats,
/// favourites and noise. The seed also picks the run's character: seed 0 has
/// all lanes active, and others have few, or only uniform or small values.
class InputSource {
public:
  /// Its registers and words may change later, but not the rest.
  InputSource(const Inputs &From, unsigned WaveSize);

  uint64_t exec() const;
  void fillRegister(unsigned Word, LaneValues &Values) const;
  /// Quicker, for a register that the function only has to preserve.
  void fillWithNoise(unsigned Word, LaneValues &Values) const;
  /// For anything else. The lowest bit of Key is 0 in the low half of a 64-bit
  /// value and 1 in the high half.
  void fill(uint64_t Key, LaneValues &Values) const;
  uint32_t draw(uint64_t Key, unsigned Lane) const;
  /// As draw(), for a word of memory.
  uint32_t drawShared(uint64_t Key, uint32_t HighOfAddress) const;
  uint32_t scalarRegister(unsigned Word) const;
  uint32_t registerValue(unsigned Word, unsigned Lane) const;
  const std::map<unsigned, std::vector<uint32_t>> &given() const {
    return From.Given;
  }
  std::optional<uint32_t> givenWord(uint64_t Address) const {
    auto Found = From.Words.find(Address);
    return Found == From.Words.end() ? std::nullopt
                                     : std::optional(Found->second);
  }
  /// Runs in which every value is small are the ones whose loops end.
  bool isSmall() const { return From.Seed % 8 == 3; }
  /// A seed for such a run, in which most values of 64 bits are small too.
  static uint64_t smallSeed(uint64_t Number) { return Number * 16 + 11; }
  /// Some of those runs are like real launches. Each pointer has a buffer to
  /// itself, which holds numbers of one type, and floats are near 1, so that no
  /// sum of them is a NaN.
  bool isOrdinary() const { return isOrdinary(From.Seed); }
  static bool isOrdinary(uint64_t Seed) { return Seed % 64 == ordinarySeed(0); }
  static uint64_t ordinarySeed(uint64_t Number) { return Number * 64 + 43; }
  /// What the run's character makes of a value that was drawn for an argument.
  uint32_t adapt(uint32_t Drawn, ValuePart::Meaning Means, unsigned Place,
                 unsigned Lane) const;
  bool keepsWideLiterals() const { return From.KeepsWideLiterals; }
  uint64_t noise(uint64_t Key) const { return mix(Salt, Key); }

private:
  enum Kind : uint8_t {
    Noise,
    Small,
    Edge,
    Favourite,
    Float,
    WholeFloat,
    Double,
    WholeDouble,
    Halves,
    Shifted,
    NumKinds
  };
  static constexpr unsigned PoolSize = 32;

  void fillPools();
  uint32_t drawWith(uint64_t Random, unsigned Theme, bool IsHigh) const;

  const Inputs &From;
  const unsigned WaveSize;
  const uint64_t Salt;
  bool IsUniform;
  /// Each lane takes most of its values, or none of them, from one Kind.
  std::array<uint8_t, MaxLanes> Themes;
  /// How many in four values follow the theme.
  unsigned ThemedInFour;
  std::array<std::array<uint32_t, PoolSize>, NumKinds> Pools;
  /// Both versions of a function ask for the same ones.
  mutable SmallDenseMap<unsigned, LaneValues, 16> DrawnRegisters;
};

} // namespace mirfix

#endif
