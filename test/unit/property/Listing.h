// A generated function before it is printed: blocks of instructions whose
// register operands are known, so that liveness can be worked out.

#ifndef MIRFIX_TEST_UNIT_PROPERTY_LISTING_H
#define MIRFIX_TEST_UNIT_PROPERTY_LISTING_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mirfix::property {

/// A small seeded generator that gives the same numbers on every platform.
class Random {
public:
  explicit Random(uint64_t Seed) : State(Seed) {}

  uint32_t next() {
    State = State * 6364136223846793005U + 1442695040888963407U;
    return ((State ^ (State >> 29)) * 0xbf58476d1ce4e5b9U) >> 32;
  }
  unsigned below(size_t Limit) { return next() % Limit; }
  bool oneIn(unsigned N) { return below(N) == 0; }
  template <typename Range> auto pick(const Range &Choices) {
    return *(std::begin(Choices) + below(std::size(Choices)));
  }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

private:
  uint64_t State;
};

struct RegisterOperand {
  /// Where in the instruction's text a flag would go, or npos.
  size_t Position = 0;
  /// The 32-bit physical registers that it covers, or its virtual register.
  std::vector<std::string> Units;
  bool IsDef = false;
  /// Whether the old value is gone afterwards, in every part and lane.
  bool Overwrites = false;
};

struct Instruction {
  std::string Text;
  std::vector<RegisterOperand> Registers;
};

struct Block {
  std::vector<unsigned> Successors;
  std::vector<Instruction> Instructions;
  /// The units that the successors' PHIs read.
  std::vector<std::string> ReadOnExit;
};

/// Prints a body with exact live-ins. Each `killed` or `dead` flag that would
/// be true is written with a chance of FlagPercent in 100.
std::string printBody(std::vector<Block> Blocks, unsigned FlagPercent,
                      Random &Rng);

} // namespace mirfix::property

#endif
