// Joins the files' hunks into one diff. Neither `git apply` nor `patch` accepts
// `..`, an absolute path or a symbolic link, so the diff gives each real path
// from one directory that holds them all.

#ifndef MIRFIX_TOOL_COMMANDS_DIFFREPORT_H
#define MIRFIX_TOOL_COMMANDS_DIFFREPORT_H

#include "tool/commands/Reporter.h"
#include "tool/support/Files.h"

namespace mirfix {

class DiffReport {
public:
  DiffReport(Reporter &Out, bool Colour) : Out(Out), Colour(Colour) {}

  /// Call it for every input before the first add().
  void expect(StringRef RealPath);
  void add(StringRef RealPath, std::string Hunks);
  /// If the diff does not apply in the current directory, a note says where.
  void finish();

private:
  void print(const std::filesystem::path &File, StringRef Hunks);

  Reporter &Out;
  bool Colour;
  std::filesystem::path Base = realPath(".");
  /// If an input is outside the current directory, the base depends on which
  /// files change, and the hunks wait for that.
  bool Waits = false;
  std::vector<std::pair<std::filesystem::path, std::string>> Waiting;
};

} // namespace mirfix

#endif
