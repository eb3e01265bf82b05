// The program's entry point and its table of commands.

#include "tool/commands/BlameCommand.h"
#include "tool/commands/Command.h"
#include "tool/commands/ReduceCommand.h"
#include "tool/commands/RewriteCommand.h"
#include "tool/commands/RunCommand.h"
#include "tool/commands/ValidateCommand.h"
#include "tool/shortcuts/Install.h"
#include "tool/support/Recovery.h"

#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

using namespace mirfix;

static constexpr CommandInfo Commands[] = {
    {"", "Rewrites AMDGPU Machine IR, changing only the lines that need it.",
     makeRewriteCommand},
    {"validate", "Checks that two versions of a file behave the same.",
     makeValidateCommand},
    {"run", "Executes functions and prints what the outside sees.",
     makeRunCommand},
    {"reduce", "Shrinks a file for as long as it still shows a problem.",
     makeReduceCommand},
    {"blame", "Finds the pass of llc that breaks a function, and makes a test.",
     makeBlameCommand},
};

int main(int Argc, const char **Argv) {
  installShortcuts();
  handleFatalErrors();
  ExitCode Code = runCommandLine(Commands, ArrayRef(Argv, Argc).drop_front());
  outs().flush();
  // Running LLVM's thousands of static destructors would only take time.
  _exit(static_cast<int>(Code));
}
