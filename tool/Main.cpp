// The program's entry point and its table of commands.

#include "tool/cli/Command.h"
#include "tool/cli/RewriteCommand.h"
#include "tool/interpreter/RunCommand.h"
#include "tool/reduce/ReduceCommand.h"
#include "tool/speed/Heap.h"
#include "tool/validate/ValidateCommand.h"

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
};

int main(int Argc, const char **Argv) {
  growHeapInHugePages();
  ExitCode Code = runCommandLine(Commands, ArrayRef(Argv, Argc).drop_front());
  outs().flush();
  // Running LLVM's thousands of static destructors would only take time.
  _exit(static_cast<int>(Code));
}
