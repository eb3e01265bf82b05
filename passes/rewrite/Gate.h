// The gate that every rewrite goes through. The caller implements it to serve
// the `off` markers, --check, -stats, bisection and --test.

#ifndef MIRFIX_PASSES_REWRITE_GATE_H
#define MIRFIX_PASSES_REWRITE_GATE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/CodeGen/MachineBasicBlock.h"

namespace mirfix {

/// This base class lets everything through. The const members have no effect:
/// a pass may ask them any number of times, and then do nothing.
class Gate {
public:
  virtual ~Gate() = default;

  /// Whether the instruction must stay exactly as it is, flags included.
  virtual bool isProtected(const MachineInstr &) const { return false; }

  /// Whether the block's label, successors and live-ins must stay as they are.
  virtual bool isProtected(const MachineBasicBlock &) const { return false; }

  /// Whether the named pass may make its next rewrite, at this instruction.
  virtual bool permits(StringRef /*Pass*/, const MachineInstr &) const {
    return true;
  }

  /// Called once for each rewrite, just before it is made.
  virtual void record(StringRef /*Pass*/, const MachineInstr &,
                      const Twine & /*What*/) {}

  /// Called after each run of a pass that changed the function.
  virtual void passChanged(StringRef /*Pass*/) {}
};

} // namespace mirfix

#endif
