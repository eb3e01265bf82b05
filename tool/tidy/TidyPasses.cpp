// The table of text passes.

#include "tool/tidy/TidyPasses.h"

namespace mirfix {

// `renumber` is last because `drop-defaults` changes what appears first.
static const TextPass *const TidyMembers[] = {&RepairPass, &DropDefaultsPass,
                                              &DropIRPass, &RenumberPass};

static const TextPass Tidy = {
    {"tidy", "Run repair, drop-defaults, drop-ir and renumber",
     R"(Makes a test short enough to review, and changes no instruction's meaning. In a
file with FileCheck lines it makes only the changes after which LLVM reads the
very same functions. With --test=CMD it goes as far as CMD still passes.
)"},
    nullptr,
    TidyMembers};

ArrayRef<const TextPass *> textPasses() {
  static const TextPass *const Table[] = {&RepairPass,     &DropDefaultsPass,
                                          &DropIRPass,     &RenumberPass,
                                          &StripDebugPass, &Tidy};
  return Table;
}

} // namespace mirfix
