// .gcn-mirfix.yaml: a project's default passes, default target and excluded
// paths.

#ifndef MIRFIX_TOOL_COMMANDS_CONFIG_H
#define MIRFIX_TOOL_COMMANDS_CONFIG_H

#include "tool/pipeline/Pipeline.h"
#include "tool/support/Diagnostic.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

struct Config {
  /// Where the file is. Patterns are relative to this.
  std::string Directory;
  std::optional<Pipeline> Passes;
  GpuTarget Target;
  std::vector<std::string> Exclude;
  /// Why the file cannot be used, if it cannot.
  std::optional<Diagnostic> Fault;

  bool excludes(StringRef Path) const;
};

class ConfigFinder {
public:
  /// The nearest configuration above a file, or else an empty one.
  Expected<const Config &> find(StringRef Path);

private:
  const Config &findIn(StringRef Directory);

  const Config None;
  std::vector<std::unique_ptr<Config>> Loaded;
  StringMap<const Config *> ByDirectory;
};

} // namespace mirfix

#endif
