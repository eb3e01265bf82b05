#include "passes/PassTable.h"

namespace mirfix {

static const RewritePass Cleanup = {
    {"cleanup", "Run all the rewriting passes until nothing changes"}, nullptr};

ArrayRef<const RewritePass *> rewritePasses() {
  static const RewritePass *const Table[] = {&Cleanup};
  return Table;
}

bool runPasses(MachineFunction &, ArrayRef<const RewritePass *>, Gate &,
               ArrayRef<const TargetSubtargetInfo *>) {
  return false;
}

} // namespace mirfix
