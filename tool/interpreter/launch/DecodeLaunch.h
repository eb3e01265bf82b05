// Decodes a kernel and the functions that it may call into one program, in
// which addresses are real and nothing is an event.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_DECODELAUNCH_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_DECODELAUNCH_H

#include "tool/interpreter/StepBuilder.h"
#include "tool/interpreter/launch/AddressMap.h"
#include "tool/mir/ParsedFile.h"

namespace mirfix {

uint32_t staticLdsSizeOf(const MachineFunction &Kernel);

/// Program::Functions then follows AddressMap::functions(), with the kernel
/// first.
Program decodeKernel(const ParsedFile &File, const ParsedFunction &Kernel,
                     AddressMap &Addresses);

// The parts of the decoder that only a launch uses.

/// Emits what a function needs before its first instruction.
void decodeEntry(StepBuilder &B);
/// Calls, returns, barriers, addresses, and what changes no value.
bool decodeLaunchEffect(StepBuilder &B, const MachineInstr &MI);
/// Any instruction that no other part takes.
void decodeUnknownEffect(StepBuilder &B, const MachineInstr &MI);
/// The value of a frame index or a symbol, as its target flags pick it.
SlotPair launchAddressOf(StepBuilder &B, const MachineOperand &MO);

} // namespace mirfix

#endif
