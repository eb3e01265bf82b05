// A run of bytes in a launch, with the bits that are undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_REGION_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_REGION_H

#include "passes/isa/Primitives.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mirfix {

class Region {
public:
  static constexpr uint64_t MaxSize = uint64_t(1) << 28;

  /// All of it is undefined.
  explicit Region(std::string Name = "", size_t Size = 0,
                  bool IsReadOnly = false)
      : Name(std::move(Name)), IsReadOnly(IsReadOnly), Bytes(Size) {}

  size_t size() const { return Bytes.size(); }
  void resize(size_t Size) { Bytes.resize(Size); }
  void undefine() { Bytes.assign(Bytes.size(), {}); }

  /// Up to eight bytes, zero-extended. Those beyond the end are undefined.
  PartlyKnown<uint64_t> load(size_t Offset, unsigned Count) const {
    PartlyKnown<uint64_t> Value = {0, 0};
    for (unsigned I = 0; I < Count; ++I) {
      Byte Each = Offset + I < size() ? Bytes[Offset + I] : Byte();
      Value.Value |= uint64_t(Each.Value) << 8 * I;
      Value.Unknown |= uint64_t(Each.Unknown) << 8 * I;
    }
    return Value;
  }
  void store(size_t Offset, PartlyKnown<uint64_t> Value, unsigned Count) {
    assert(Offset + Count <= size());
    for (unsigned I = 0; I < Count; ++I)
      Bytes[Offset + I] = {uint8_t(Value.Value >> 8 * I),
                           uint8_t(Value.Unknown >> 8 * I)};
  }
  void set(size_t Offset, uint64_t Value, unsigned Count) {
    store(Offset, {Value, 0}, Count);
  }
  void set(size_t Offset, StringRef Data) {
    for (char C : Data)
      set(Offset++, C, 1);
  }

  /// For messages, such as "argument 0".
  std::string Name;
  bool IsReadOnly;

private:
  using Byte = PartlyKnown<uint8_t>;
  std::vector<Byte> Bytes;
};

} // namespace mirfix

#endif
