// Files and folders that must not outlive the process.

#ifndef MIRFIX_TOOL_SUPPORT_TEMPORARY_H
#define MIRFIX_TOOL_SUPPORT_TEMPORARY_H

#include <string>
#include <sys/types.h>

namespace mirfix {

/// Removes a file, or a folder with all that is in it, when it is destroyed.
class TemporaryPath {
public:
  explicit TemporaryPath(std::string Path);
  TemporaryPath(const TemporaryPath &) = delete;
  ~TemporaryPath();

  const std::string &path() const { return Path; }

  /// For a process that is about to end without running destructors, perhaps
  /// because it has no memory left. Those of its parent stay.
  static void removeAll();

private:
  void remove() const;

  std::string Path;
  pid_t Owner;
  TemporaryPath *Older;
};

} // namespace mirfix

#endif
