// Decodes SI_IF, SI_ELSE, SI_IF_BREAK, SI_LOOP and SI_END_CF and the intrinsics
// that become them, as si-lower-control-flow lowers them.

#ifndef MIRFIX_TOOL_INTERPRETER_STRUCTURED_H
#define MIRFIX_TOOL_INTERPRETER_STRUCTURED_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

/// Brings back the lanes that the block's SI_ELSE or SI_END_CF restores, if
/// that takes effect at its start. Comes after the PHIs.
void restoreLanesEarly(StepBuilder &B, const MachineBasicBlock &MBB);

/// Also takes G_BRCOND, at which an intrinsic with a condition takes effect.
bool decodeStructured(StepBuilder &B, const MachineInstr &MI);

} // namespace mirfix

#endif
