// Until si-wqm has run, whatever feeds STRICT_WWM, WQM and their kin runs with
// more lanes than EXEC shows.

#ifndef MIRFIX_TOOL_INTERPRETER_WIDENING_H
#define MIRFIX_TOOL_INTERPRETER_WIDENING_H

#include "tool/interpreter/Steps.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

/// Those instructions, and the lanes that each will get.
DenseMap<const MachineInstr *, Reach> findWidened(const MachineFunction &MF);

} // namespace mirfix

#endif
