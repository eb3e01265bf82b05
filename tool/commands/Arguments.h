// Reads a command line as LLVM's tools would, which CLI11 alone does not.

#ifndef MIRFIX_TOOL_COMMANDS_ARGUMENTS_H
#define MIRFIX_TOOL_COMMANDS_ARGUMENTS_H

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

/// Stands for an empty value, which CLI11 would take for a missing one.
inline const std::string EmptyValue(1, '\0');

/// "-o" or "--output-format".
std::string spellOption(StringRef Name);

enum class OptionKind { Unknown, Flag, WithValue };

struct SortedArguments {
  /// Each is spelled as by spellOption, with its value attached.
  std::vector<std::string> Options;
  std::vector<std::string> Files;
  /// What follows `--`.
  std::vector<std::string> Trailing;
  /// The value of --output-format, in which bad usage is reported too.
  std::string Format = "text";
  /// The first mistake, if there is one.
  std::string Mistake;
};

SortedArguments sortArguments(ArrayRef<const char *> Arguments,
                              function_ref<OptionKind(StringRef)> KindOf);

/// Refuses the main command's first file if it looks meant as a subcommand.
Error checkNotSubcommand(ArrayRef<StringRef> Subcommands, StringRef Word,
                         bool IsFirstArgument);

} // namespace mirfix

#endif
