// One line on a terminal that each update overwrites.

#ifndef MIRFIX_TOOL_COMMANDS_PROGRESSLINE_H
#define MIRFIX_TOOL_COMMANDS_PROGRESSLINE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace mirfix {

class ProgressLine {
public:
  void show(StringRef Text) {
    if (!sys::Process::StandardErrIsDisplayed())
      return;
    unsigned Width = sys::Process::StandardErrColumns();
    errs() << ("\r" + Text.take_front(Width ? Width - 1 : 79) + "\033[K").str();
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
