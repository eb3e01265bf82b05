// How blame's findings are shown.

#ifndef MIRFIX_TOOL_COMMANDS_BLAMEREPORT_H
#define MIRFIX_TOOL_COMMANDS_BLAMEREPORT_H

#include "tool/blame/BlameInput.h"
#include "tool/blame/Finding.h"
#include "tool/commands/Reporter.h"

namespace mirfix {

/// Counts each function once for each call of llc, by its worst finding.
struct BlameTotals {
  size_t Calls = 0, Cleared = 0, Differ = 0, Fail = 0, Unknown = 0;

  void add(const CallFindings &Call);
  void add(const BlameTotals &More);
  ExitCode exitCode() const;
  /// One line, with its newline.
  std::string text() const;
};

/// As text, a function that is cleared with no remark is not mentioned.
void reportFindings(const CallFindings &Call, const BlameInput &Input,
                    const Llc &Compiler, Report &To);

} // namespace mirfix

#endif
