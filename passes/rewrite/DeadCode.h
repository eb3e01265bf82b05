// Deletes instructions whose results nothing needs. `dce` offers all of them,
// and every other pass those that it has taken a reader from.

#ifndef MIRFIX_PASSES_REWRITE_DEADCODE_H
#define MIRFIX_PASSES_REWRITE_DEADCODE_H

#include "passes/rewrite/Rewriter.h"

namespace mirfix {

void eraseUnneeded(Rewriter &R, function_ref<bool(Point)> IsOffered);

} // namespace mirfix

#endif
