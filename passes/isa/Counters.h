// The counters with which a wave keeps track of memory instructions that have
// yet to finish, and the instructions that wait on them. The sources are "Data
// Dependency Resolution" in AMD's ISA manuals, and LLVM's SIInsertWaitcnts.

#ifndef MIRFIX_PASSES_ISA_COUNTERS_H
#define MIRFIX_PASSES_ISA_COUNTERS_H

#include "passes/isa/Gpu.h"

#include <array>
#include <optional>

namespace mirfix {

/// Those of gfx12. Before that, Load also counts samples and ray tests, and Ds
/// counts scalar loads. Before gfx10, Load counts stores as well.
enum class Counter : uint8_t { Load, Store, Sample, Bvh, Ds, Scalar, Export };
constexpr unsigned NumCounters = 7;

/// The counter that does this one's job on that generation of GPUs.
Counter counterOn(unsigned Generation, Counter C);
/// As the assembler spells it, such as "vmcnt".
StringRef nameOfCounter(unsigned Generation, Counter C);

/// For each counter, how many instructions may still be unfinished after a
/// wait.
struct WaitCounts {
  static constexpr uint8_t NoWait = 0xff;
  std::array<uint8_t, NumCounters> Left = {NoWait, NoWait, NoWait, NoWait,
                                           NoWait, NoWait, NoWait};

  uint8_t &operator[](Counter C) { return Left[unsigned(C)]; }
  uint8_t operator[](Counter C) const { return Left[unsigned(C)]; }
};

/// Nothing if MI waits on no counter.
std::optional<WaitCounts> waitCountsOf(const MachineInstr &MI, const Gpu &G);

/// Whether it is a wait that si-insert-waitcnts has yet to make real.
bool isSoftWait(unsigned Opcode);

/// How an instruction that takes time is counted.
struct Counted {
  Counter By;
  /// If so, it finishes after the older ones that are in order too. Any other
  /// is only known to be over when its counter is 0.
  bool IsInOrder;
};

struct Latency {
  /// A flat access may have two, and most instructions have none.
  SmallVector<Counted, 2> Counters;
  /// Loads with the same number, other than 0, write registers in order.
  uint8_t WriteOrder = 0;
  /// The same for a flat load that turns out not to be from LDS.
  uint8_t OrderOutsideLds = 0;
};

Latency latencyOf(const MachineInstr &MI, const Gpu &G);

} // namespace mirfix

#endif
