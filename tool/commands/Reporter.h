// Prints findings and diagnostics, for people or for programs. All that a
// command says about an input goes through here, which keeps the input's text
// from acting on a terminal or on GitHub Actions.

#ifndef MIRFIX_TOOL_COMMANDS_REPORTER_H
#define MIRFIX_TOOL_COMMANDS_REPORTER_H

#include "tool/support/Diagnostic.h"

namespace mirfix {

enum class OutputFormat { Text, Json, GitHub };

/// Reads the value of --output-format.
Expected<OutputFormat> parseOutputFormat(StringRef Name);

/// Text for the two streams. A worker makes it, and its parent prints it.
struct Report {
  /// What the user asked to be told. It goes to standard output.
  void addFinding(const Diagnostic &D);
  /// The same, but as text it has no place or level in front of it.
  void addVerdict(const Diagnostic &D);
  /// An error, a warning or a note. It goes to standard error, and in the
  /// formats for programs to standard output too.
  void addDiagnostic(const Diagnostic &D);
  /// Whole lines for standard error alone.
  void addLog(StringRef Lines);

  OutputFormat Format = OutputFormat::Text;
  std::string Output, Errors;

  auto fields() { return std::tie(Format, Output, Errors); }
};

class Reporter {
public:
  OutputFormat format() const { return Format; }
  void setFormat(OutputFormat New) { Format = New; }

  void print(const Report &Part);
  /// Writes to standard output as it is.
  void printOutput(StringRef Text);
  /// The same for text that is all that the command prints, in any format.
  ExitCode printHelp(StringRef Text);
  /// As in Report.
  void diagnose(const Diagnostic &D);
  void log(StringRef Lines);
  /// Reports an error, which makes the exit code 2.
  void fail(Error E);

  /// Completes the output, and returns the worse of Code and that of fail().
  ExitCode finish(ExitCode Code);

private:
  OutputFormat Format = OutputFormat::Text;
  /// JSON is printed once it is complete.
  std::string Records;
  bool HasFailed = false, CanPrint = true;
};

} // namespace mirfix

#endif
