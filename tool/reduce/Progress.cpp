// Formats the progress line: the step, the size, the test runs and the time.

#include "tool/reduce/Progress.h"

#include "tool/syntax/BodyText.h"
#include "tool/syntax/MirFile.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

static StringRef clearLine() { return errs().is_displayed() ? "\r\033[K" : ""; }

ReductionProgress::~ReductionProgress() { errs() << clearLine(); }

void ReductionProgress::setText(StringRef Text) {
  Lines = Text.count('\n') + !Text.ends_with("\n");
  Instructions = 0;
  MirFile File("", Text);
  for (const FunctionText &Function : File.functions())
    for (const Statement &S : splitStatements(Function.Body))
      Instructions += S.Kind == Statement::Instruction;
}

std::string ReductionProgress::line(StringRef Step) const {
  std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Started;
  return formatv("{0}{1}: {2}, {3}, {4}, {5:f1} s", clearLine(), Step,
                 counted(Lines, "line"), counted(Instructions, "instruction"),
                 counted(T.runs(), "test run"), Taken.count());
}

void ReductionProgress::show(StringRef Step) const {
  if (errs().is_displayed())
    errs() << line(Step);
}

void ReductionProgress::log(StringRef Step) const {
  if (KeepsLines)
    errs() << line(Step) + "\n";
}

} // namespace mirfix
