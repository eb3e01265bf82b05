// What users read about a pass, in --list-passes, --explain and the manual.

#ifndef MIRFIX_PASSES_SUPPORT_PASSHELP_H
#define MIRFIX_PASSES_SUPPORT_PASSHELP_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace mirfix {

struct PassHelp {
  StringRef Name;
  /// One line.
  StringRef Summary;
  /// A paragraph, wrapped to 80 columns.
  StringRef Description;
  /// An example and what the pass makes of it. Each line ends in a newline.
  StringRef Before, After;
};

} // namespace mirfix

#endif
