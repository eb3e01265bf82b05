// Deletes the instructions that nothing needs.
//
// Liveness knows the reads that no operand shows, and the lanes that a later
// write leaves alone. Rewriter::isRemovable knows what else an instruction
// does.

#include "passes/PassTable.h"
#include "passes/rewrite/DeadCode.h"

namespace mirfix {

static void finish(Rewriter &R) {
  eraseUnneeded(R, [](Point) { return true; });
}

extern const RewritePass Dce = {
    {"dce", "Delete unused instructions",
     R"(Deletes pure instructions and plain loads whose results nothing needs, with dead
PHI cycles and physical registers that are overwritten in all their lanes.
Writes to reserved registers stay, and so do those that a caller can see. In
late code, loads and moves of a register to itself stay too.
)",
     R"($sgpr0 = S_MOV_B32 1
$sgpr1 = S_ADD_U32 $sgpr0, 2, implicit-def $scc
$sgpr1 = S_MOV_B32 3
S_ENDPGM 0, implicit $sgpr1
)",
     R"($sgpr1 = S_MOV_B32 3
S_ENDPGM 0, implicit $sgpr1
)"},
    nullptr,
    finish};

} // namespace mirfix
