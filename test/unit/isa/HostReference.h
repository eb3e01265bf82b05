// What each ALU opcode computes, written a second time from the ISA manuals in
// the host's own arithmetic. It shares nothing with passes/isa.

#ifndef MIRFIX_TEST_UNIT_ISA_HOSTREFERENCE_H
#define MIRFIX_TEST_UNIT_ISA_HOSTREFERENCE_H

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace mirfix {

struct HostInputs {
  /// src0, src1 and src2.
  std::array<uint64_t, 3> Sources;
  bool Flag;
  uint64_t Old;
};

struct HostResult {
  uint64_t Bits;
  bool Flag;
  /// With clamp, if the opcode saturates.
  std::optional<uint64_t> Saturated = {};
  /// The reference does not cover these inputs.
  bool IsMissing = false;
};

using HostFunction = std::function<HostResult(const HostInputs &)>;

/// In the mode of a compute kernel. Packed opcodes take both halves as they
/// come, mixed ones take 32-bit sources, a truth table is 0xca, and a rounding
/// that an operand picks is downward. It is empty for a stem that has no
/// reference.
HostFunction hostReferenceFor(const std::string &Stem);

} // namespace mirfix

#endif
