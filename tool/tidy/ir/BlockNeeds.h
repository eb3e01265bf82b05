// Whether the IR blocks behind a function's labels decide its instructions.

#ifndef MIRFIX_TOOL_TIDY_IR_BLOCKNEEDS_H
#define MIRFIX_TOOL_TIDY_IR_BLOCKNEEDS_H

#include "tool/syntax/BodyText.h"
#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Whether the labels must keep their IR names. Statements are the body's.
bool needsIRBlocks(const FunctionText &Function,
                   ArrayRef<Statement> Statements);

} // namespace mirfix

#endif
