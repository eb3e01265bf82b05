// Shares files out among workers, and prints what they report in the order of
// the files.

#ifndef MIRFIX_TOOL_COMMANDS_BATCH_H
#define MIRFIX_TOOL_COMMANDS_BATCH_H

#include "tool/commands/FileJob.h"

namespace mirfix {

struct BatchSettings {
  JobSettings Each;
  unsigned Jobs = 1;
  std::optional<Bisection> Bisect;
};

ExitCode runBatch(ArrayRef<FileJob> Files, const BatchSettings &Settings,
                  Reporter &Out);

} // namespace mirfix

#endif
