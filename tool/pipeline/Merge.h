// Carries the changes that another llc made to a function over to its text.

#ifndef MIRFIX_TOOL_PIPELINE_MERGE_H
#define MIRFIX_TOOL_PIPELINE_MERGE_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Printed is what llc prints of Own, and Changed what it prints after some
/// passes. Only what differs between those two is edited.
Expected<EditList> mergeChanges(const MirFile &File, const FunctionText &Own,
                                const FunctionText &Printed,
                                const FunctionText &Changed);

} // namespace mirfix

#endif
