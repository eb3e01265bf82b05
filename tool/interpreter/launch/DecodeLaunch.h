// Decodes a kernel and the functions that it may call into one program, in
// which addresses are real and nothing is an event.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_DECODELAUNCH_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_DECODELAUNCH_H

#include "tool/interpreter/StepBuilder.h"
#include "tool/interpreter/launch/AddressMap.h"
#include "tool/mir/ParsedFile.h"

namespace mirfix {

/// Program::Functions then follows AddressMap::functions(), with the kernel
/// first.
Program decodeKernel(const ParsedFile &File, const ParsedFunction &Kernel,
                     AddressMap &Addresses);

/// The part of the decoder that only a launch uses. It takes calls, returns,
/// barriers, and whatever no other part does.
void decodeLaunchEffect(StepBuilder &B, const MachineInstr &MI);

} // namespace mirfix

#endif
