#include "test/stages/VerdictSweep.h"

#include "tool/mir/SourceMap.h"
#include "tool/support/Workers.h"
#include "tool/validate/Validate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {
namespace {

struct FunctionVersion {
  Snapshot Decoded;
  StringRef Text, Dump;
};

using Versions = StringMap<FunctionVersion>;

class VerdictSweep {
public:
  VerdictSweep(const Compilation &How, const CheckOptions &Options)
      : How(How), Options(Options) {}

  CheckReport run(StringRef Path, ArrayRef<StopPoint> At);

private:
  Versions readChanged(StringRef Step, StringRef Dump, const Versions &Earlier);
  void judge(StringRef Step, const Versions &Old, const Versions &New);
  void compareWithO2(StringRef Path, const Versions &Last);

  const Compilation &How;
  const CheckOptions &Options;
  CheckReport Report;
};

} // namespace

/// Through the text, since that is what users have.
Versions VerdictSweep::readChanged(StringRef Step, StringRef Dump,
                                   const Versions &Earlier) {
  MirFile File("dump.mir", Dump);
  std::vector<unsigned> Changed;
  for (auto [Index, Function] : enumerate(File.functions()))
    if (Earlier.lookup(Function.Name).Text != Function.Text)
      Changed.push_back(Index);
  Versions Read;
  auto Add = [&](ArrayRef<unsigned> Wanted) -> Error {
    Expected<ParsedFile> Parsed = ParsedFile::parse(File, How.Target, Wanted);
    if (!Parsed)
      return Parsed.takeError();
    for (const ParsedFunction &Each : Parsed->functions())
      Read[Each.Text.Name] = {
          takeSnapshot(Each.MF, SourceMap(File, Each), File.path()),
          Each.Text.Text, Dump};
    return Error::success();
  };
  if (Changed.empty() || !errorToBool(Add(Changed)))
    return Read;
  for (unsigned Index : Changed)
    if (Error E = Add(Index)) {
      // The next version that can be read is compared with the last that could.
      const FunctionText &Function = File.functions()[Index];
      (Read[Function.Name] = Earlier.lookup(Function.Name)).Text =
          Function.Text;
      ++Report.Counts.Unreadable;
      Report.Faults.push_back({.After = Step.str(),
                               .Passes = Function.Name,
                               .Cause = "unreadable: " + toString(std::move(E)),
                               .Fails = false});
    }
  return Read;
}

void VerdictSweep::judge(StringRef Step, const Versions &Old,
                         const Versions &New) {
  auto Names = to_vector(New.keys());
  sort(Names);
  for (StringRef Name : Names) {
    FunctionVersion Before = Old.lookup(Name);
    const FunctionVersion &After = New.at(Name);
    if (!Before.Decoded || Before.Decoded == After.Decoded)
      continue;
    setActivity("validating " + Name + " after " + Step);
    Verdict Result = validate(Before.Decoded, After.Decoded,
                              {.Seed = Options.Seed,
                               .Runs = Options.Runs,
                               .AfterIsOnDisk = true,
                               .Method = Options.Method});
    Report.Counts.Results += Result.Is != Verdict::Identical;
    Report.Counts.Unknown += Result.Is == Verdict::Unknown;
    if (Result.Is != Verdict::Identical)
      Report.Verdicts.push_back({Step.str(), Result.Is});
    if (Result.passes())
      continue;
    std::string Run = "# RUN: llc " + join(How.flags(), " ") + " %s\n";
    Report.Faults.push_back({Step.str(), Name.str(), Result.text(),
                             Run + After.Dump.str(), Run + Before.Dump.str(),
                             Result.Is == Verdict::Differs});
  }
}

void VerdictSweep::compareWithO2(StringRef Path, const Versions &Last) {
  Compilation Usual{How.Target, CompileMode::O2};
  std::optional<std::vector<std::string>> Dumps =
      expectedToOptional(makeLinkedCompiler(Usual, nullptr)
                             ->dump(Path, findDumpPoints(Usual.Mode).back()));
  if (!Dumps)
    return;
  Versions Other = readChanged("O2", Dumps->front(), {});
  judge("O2", Last, Other);
}

CheckReport VerdictSweep::run(StringRef Path, ArrayRef<StopPoint> At) {
  std::optional<std::vector<std::string>> Dumps = expectedToOptional(
      dumpChanges(How, Path, Options.Across ? At.take_back() : At));
  if (!Dumps)
    return {{.Uncompilable = 1}, {}};
  Versions First, Latest;
  for (auto [Dump, Stop] : zip(*Dumps, At)) {
    ++Report.Counts.Dumps;
    Versions Changed = readChanged(Stop.Pass, Dump, Latest);
    if (!Options.Across)
      judge(Stop.Pass, Latest, Changed);
    for (const auto &[Name, Version] : Changed) {
      if (Version.Decoded)
        First.try_emplace(Name, Version);
      Latest[Name] = Version;
    }
  }
  if (Options.Across)
    compareWithO2(Path, Latest);
  else
    judge("all", First, Latest);
  return std::move(Report);
}

CheckReport sweepVerdicts(StringRef Path, const Compilation &How,
                          ArrayRef<StopPoint> At, const CheckOptions &Options) {
  return VerdictSweep(How, Options).run(Path, At);
}

} // namespace mirfix
