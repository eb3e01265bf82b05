// The second step of drop-ir: removes the IR that the functions do not need.

#ifndef MIRFIX_TOOL_TIDY_IR_SECTION_H
#define MIRFIX_TOOL_TIDY_IR_SECTION_H

#include "tool/tidy/ir/Names.h"

namespace mirfix {

void shrinkIRSection(TextRewriter &R, const IRUses &Uses);

} // namespace mirfix

#endif
