// Prints what --check and the validator find, for people or for programs.

#ifndef MIRFIX_TOOL_COMMANDS_FINDINGS_H
#define MIRFIX_TOOL_COMMANDS_FINDINGS_H

#include "tool/support/Lines.h"

#include "llvm/Support/Error.h"

namespace mirfix {

enum class OutputFormat { Text, Json, GitHub };

/// Reads the value of --output-format.
Expected<OutputFormat> parseOutputFormat(StringRef Name);

struct Finding {
  enum LevelType { Note, Warning, Error };
  LevelType Level;
  StringRef Path;
  Position Where;
  /// May be empty.
  StringRef Function;
  StringRef Message;
  /// What kind of finding it is: its key in JSON, "pass" or "verdict", and its
  /// value.
  StringRef TagKey, Tag;
};

/// Appends one finding to a report.
void addFinding(std::string &Report, OutputFormat Format, const Finding &F);

/// Makes a report, or several joined, complete. For JSON that is an array.
std::string finishReport(std::string Report, OutputFormat Format);

} // namespace mirfix

#endif
