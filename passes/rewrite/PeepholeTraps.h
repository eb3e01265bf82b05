// Legal code that llc 22 can't compile. Its peephole-opt tries to turn a
// multiply-add whose addend comes from a move of an immediate into V_FMAAK, and
// makes an illegal instruction if a factor is a literal, or on gfx9 a 64-bit
// constant in SGPRs. Instruction selection never produces these, so nor do we.

#ifndef MIRFIX_PASSES_REWRITE_PEEPHOLETRAPS_H
#define MIRFIX_PASSES_REWRITE_PEEPHOLETRAPS_H

#include "passes/rewrite/Draft.h"

namespace mirfix {

/// Whether D in place of Old would be the move or the multiply-add of a trap.
bool setsPeepholeTrap(const Draft &D, const MachineInstr &Old, bool OnGfx9);

} // namespace mirfix

#endif
