// How far tidying may go without the risk of breaking a test.

#ifndef MIRFIX_TOOL_TIDY_FILECHECKRULE_H
#define MIRFIX_TOOL_TIDY_FILECHECKRULE_H

#include "tool/tidy/TextPass.h"

namespace mirfix {

/// Whether the text runs FileCheck or has a `CHECK:` line.
bool hasFileCheckLines(StringRef Text);

/// What must stay the same.
enum class Preserve {
  /// What each instruction does.
  Meaning,
  /// Everything that LLVM reads, as `llc -run-pass=none` prints it.
  Printout,
  /// The text itself: the test counts its lines or edits it.
  Text,
};

Preserve whatToPreserve(const TextRewriter &R);

} // namespace mirfix

#endif
