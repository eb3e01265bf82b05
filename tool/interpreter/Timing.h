// What an instruction of late code has to do with the counters.

#ifndef MIRFIX_TOOL_INTERPRETER_TIMING_H
#define MIRFIX_TOOL_INTERPRETER_TIMING_H

#include "passes/isa/Counters.h"

namespace mirfix {

struct Timing {
  /// Halves of registers, numbered as twice their word, or that plus 1.
  struct Halves {
    uint16_t First, End;
    /// Whether only the active lanes are touched.
    bool ObeysExec;
  };
  SmallVector<Halves, 3> Reads, Writes;
  std::optional<WaitCounts> Waits;
  Latency Takes;
  enum Kind : uint8_t { Other, Call, Return, Export, LoadToLds } Is = Other;
  /// The StoreKinds that it makes, and those that it is there to wait for.
  uint8_t Stores = 0, Orders = 0;
};

Timing timingOf(const MachineInstr &MI, const Gpu &G);

} // namespace mirfix

#endif
