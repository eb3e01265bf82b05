// How every command gets from an argument to an input: the file, the
// configuration that applies to it, and the user's choice of target.

#ifndef MIRFIX_TOOL_COMMANDS_INPUTLOADER_H
#define MIRFIX_TOOL_COMMANDS_INPUTLOADER_H

#include "tool/commands/Config.h"
#include "tool/mir/Input.h"
#include "tool/support/Workers.h"

namespace mirfix {

struct ConfiguredInput {
  InputRequest Request;
  /// The configuration's passes, if it names any.
  const Pipeline *Passes = nullptr;
  /// Whether it is excluded, under any of the names that lead to it.
  bool IsExcluded = false;
  std::string RealPath;
  /// Zero if it cannot be told.
  uint64_t Size = 0;
};

class InputLoader {
public:
  /// The values of -mtriple, -mcpu and -mattr.
  GpuTarget Flags;
  /// The file that standard input stands for, if any.
  std::string StdinName;
  /// How the names of the files in a directory end.
  std::vector<StringRef> Extensions = {".mir"};

  /// The result refers to this loader.
  Expected<ConfiguredInput> configure(StringRef Path);

  /// Reads a file, or standard input for "-".
  Expected<MirInput> load(StringRef Path);

  /// A directory stands for every such file under it, sorted by name. A file
  /// that is named twice is listed once. Failed gets each fault once.
  std::vector<ConfiguredInput> findAll(ArrayRef<std::string> Arguments,
                                       function_ref<void(Error)> Failed);

private:
  ConfigFinder Configs;
};

/// The processor time after which work on so much input is taken to hang. It is
/// many times what the slowest mode needs.
Seconds defaultTimeout(size_t InputBytes);

} // namespace mirfix

#endif
