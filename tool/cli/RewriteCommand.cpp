#include "tool/cli/RewriteCommand.h"

#include "tool/mir/Parts.h"
#include "tool/mir/SourceMap.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"

namespace mirfix {
namespace {

class RewriteCommand : public Command {
  void addOptions(Options &O) override {
    O.positionals("FILE", Paths, "The files to read");
    O.target(Target.Flags);
    O.jobs(Jobs);
  }

  ExitCode run() override {
    for (const std::string &Path : Paths) {
      auto Text = readInput(Path);
      if (!Text)
        return report(Text.takeError());
      MirFile File(Path, (*Text)->getBuffer());
      auto Read = mapFunctions(File, findTargets(File, Target).front(), Jobs,
                               [&](const ParsedFunction &Function) {
                                 return SourceMap(File, Function).isComplete()
                                            ? ""
                                            : "x";
                               });
      if (!Read)
        return report(Read.takeError());
      if (is_contained(*Read, "x"))
        return report(errorIn(Path, "cannot tell the lines"));
    }
    return ExitCode::Done;
  }

  std::vector<std::string> Paths;
  TargetChoice Target;
  unsigned Jobs = 1;
};

} // namespace

std::unique_ptr<Command> makeRewriteCommand() {
  return std::make_unique<RewriteCommand>();
}

} // namespace mirfix
