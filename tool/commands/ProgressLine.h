// Shows on a terminal how many files are done. Each update overwrites the last.

#ifndef MIRFIX_TOOL_COMMANDS_PROGRESSLINE_H
#define MIRFIX_TOOL_COMMANDS_PROGRESSLINE_H

#include "tool/support/Escape.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace mirfix {

class ProgressLine {
public:
  void show(size_t Finished, size_t Files, StringRef Activity) {
    if (!sys::Process::StandardErrIsDisplayed())
      return;
    std::string Text =
        formatv("[{0}/{1} files] {2}", Finished, Files, escapeLine(Activity));
    unsigned Width = sys::Process::StandardErrColumns();
    errs() << "\r" + Text.substr(0, Width ? Width - 1 : 79) + "\033[K";
    IsShown = true;
  }
  void clear() {
    if (std::exchange(IsShown, false))
      errs() << "\r\033[K";
  }

private:
  bool IsShown = false;
};

} // namespace mirfix

#endif
