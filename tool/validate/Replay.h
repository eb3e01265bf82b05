// A run of one version of a function, in enough detail to repeat it.

#ifndef MIRFIX_TOOL_VALIDATE_REPLAY_H
#define MIRFIX_TOOL_VALIDATE_REPLAY_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace mirfix {

struct Replay {
  struct GivenRegister {
    /// Such as "$vgpr0", or "*0x100" for a word of memory.
    std::string Name;
    /// A short list repeats over the lanes.
    std::vector<uint32_t> Values;

    auto fields() { return std::tie(Name, Values); }
  };

  std::string Path, Cpu, Features, Function;
  uint64_t Seed = 0;
  /// Values that turn up often among the inputs.
  std::vector<uint32_t> Favourites;
  std::vector<GivenRegister> Registers;
  /// A 64-bit literal is read as it is written, not as it would be encoded.
  bool KeepsWideLiterals = false;
  bool IgnoresFences = false, ChecksWaits = false;

  auto fields() {
    return std::tie(Path, Cpu, Features, Function, Seed, Favourites, Registers,
                    KeepsWideLiterals, IgnoresFences, ChecksWaits);
  }
};

} // namespace mirfix

#endif
