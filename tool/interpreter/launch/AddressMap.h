// Where things are: the apertures, and the addresses of the module's variables
// and functions, which are given out as code mentions them.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_ADDRESSMAP_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_ADDRESSMAP_H

#include "tool/interpreter/launch/Region.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <map>

namespace llvm {
class Constant;
class DataLayout;
class Function;
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace mirfix {

/// The high word of a flat address that is not in global memory.
namespace aperture {
enum : uint32_t {
  Local = 0x7e1d0000,
  Private = 0x7e2d0000,
  /// Reads as 0 and ignores writes, as a buffer does beyond its range.
  Nothing = 0x7e3d0000,
};
} // namespace aperture

class AddressMap {
public:
  /// A launch has all variables, in the order of their first mention. A lone
  /// wave has the constants only, and an address depends on nothing but a name,
  /// so that two versions of a function agree on it.
  enum Use : uint8_t { Launch, LoneWave };

  /// Variables in LDS that have no address yet go after its first LdsSize
  /// bytes.
  AddressMap(const DataLayout &Layout, uint32_t LdsSize, Use For)
      : For(For), Layout(Layout), LdsSize(LdsSize) {}

  const Use For;
  static uint64_t addressOfName(StringRef Name);
  static bool isOfName(uint64_t Address) { return Address >> 44 == NamedTag; }
  /// Those of a lone wave.
  std::map<uint64_t, Region> takeConstants() { return std::move(Constants); }

  /// Returns its address. Regions are far enough apart for no 32-bit offset to
  /// lead from one into another.
  uint64_t add(Region New);
  /// The region that the address is in or near, if any, and the offset into it.
  std::pair<Region *, int64_t> find(uint64_t Address) {
    uint64_t Index = (Address + Spacing / 2) / Spacing - 1;
    return {Index < Regions.size() ? &Regions[Index] : nullptr,
            Address - (Index + 1) * Spacing};
  }

  uint64_t addressOf(const GlobalValue &Symbol);
  /// The address of a word of the GOT that holds the symbol's.
  uint64_t tableEntryOf(const GlobalValue &Symbol);
  uint32_t allocateLds(uint64_t Bytes, uint64_t Alignment);
  uint64_t ldsSize() const { return LdsSize; }
  /// Whether a variable of no size marks LDS that only the launch would size.
  bool hasDynamicLds() const { return HasDynamicLds; }

  /// Those that have an address. The list grows.
  const std::vector<const Function *> &functions() const { return Functions; }
  /// The position in functions() of the one at this address.
  std::optional<unsigned> functionAt(uint64_t Address) const;

private:
  static constexpr uint64_t Spacing = uint64_t(1) << 34;
  static constexpr uint64_t FirstFunction = uint64_t(1) << 32,
                            FunctionSize = 256;

  static constexpr uint64_t NamedTag = 6;

  uint64_t place(const GlobalVariable &Variable);
  void initialise(Region &Home, uint64_t Offset, const Constant &Value);
  void initialise(const GlobalVariable &Variable, uint64_t Address);

  const DataLayout &Layout;
  std::deque<Region> Regions;
  std::map<uint64_t, Region> Constants;
  DenseMap<const GlobalValue *, uint64_t> Addresses, TableEntries;
  std::vector<const Function *> Functions;
  uint64_t LdsSize;
  bool HasDynamicLds = false;
};

} // namespace mirfix

#endif
