// The instructions that make the ALUs wait for each other, or that refer to
// their neighbours by counting them.

#ifndef MIRFIX_PASSES_ISA_ALUWAITS_H
#define MIRFIX_PASSES_ISA_ALUWAITS_H

#include "passes/support/LLVM.h"

#include <cstdint>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirfix {

/// How many instructions around it an instruction counts.
struct CountedRange {
  /// Those before it, of each kind. A transcendental is not counted as Vector.
  uint8_t Vector = 0, Transcendental = 0, Scalar = 0;
  /// Those after it, of any kind.
  uint8_t Following = 0;

  bool looksBack() const { return Vector || Transcendental || Scalar; }
  /// Takes MI off the count of its kind.
  void passBack(const MachineInstr &MI);
  /// Returns whether that made any count greater.
  bool include(const CountedRange &Other);
};

/// Empty unless MI is S_DELAY_ALU, S_CLAUSE, or a wait that lets a number of
/// vector instructions stay in flight.
CountedRange countedRangeOf(const MachineInstr &MI);

/// Whether MI is S_DELAY_ALU or S_WAITCNT_DEPCTR.
bool isAluWait(const MachineInstr &MI);

/// Whether Now, which was a copy of Before, has been changed to wait for more.
bool waitsLonger(const MachineInstr &Now, const MachineInstr &Before);

/// Whether MI sets the scheduling mode of gfx12, which can leave it to the
/// code to wait for the results of vector instructions.
bool setsSchedulingMode(const MachineInstr &MI);

} // namespace mirfix

#endif
