#include "tool/commands/ValidateCommand.h"

#include "tool/commands/InputLoader.h"
#include "tool/commands/VerdictReport.h"
#include "tool/mir/Translation.h"
#include "tool/pipeline/Comparison.h"
#include "tool/support/Escape.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

class ValidateCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  std::string BeforePath, AfterPath;
  InputLoader Loader;
  ComparisonOptions With = {.Validator = {.AfterIsOnDisk = true}};
  std::optional<Seconds> Timeout;
};

} // namespace

void ValidateCommand::addOptions(Options &O) {
  O.positional("BEFORE", BeforePath, "The MIR file as it was");
  O.positional("AFTER", AfterPath, "The MIR file as it was rewritten");
  O.validator(With.Validator);
  O.outputFormat("text, json or github");
  O.target(Loader.Flags);
  O.jobs(With.Jobs);
  O.timeout(Timeout, "Give up after this much processor time");
}

static std::string textReport(ArrayRef<FunctionVerdict> Verdicts) {
  std::string Text;
  for (const auto &[Name, Result] : Verdicts) {
    Diagnostic D = describeVerdict("", {}, Name, Result);
    Text += escapeLine(D.Message) + "\n";
    if (!D.Details.empty())
      Text += escapeLines(D.Details) + "\n";
  }
  auto Count = [&](Verdict::Kind Kind) {
    return count_if(Verdicts, [&](auto &V) { return V.Result.Is == Kind; });
  };
  return Text +
         formatv("{0}: {1} identical, {2} agree, {3} differ, {4} unknown\n",
                 counted(Verdicts.size(), "function"),
                 Count(Verdict::Identical), Count(Verdict::Agrees),
                 Count(Verdict::Differs), Count(Verdict::Unknown))
             .str();
}

static Report findingsReport(ArrayRef<FunctionVerdict> Verdicts,
                             const MirFile &Before, const MirFile &After,
                             OutputFormat Format) {
  StringMap<std::pair<const MirFile *, StringRef>> Homes;
  for (const MirFile *File : {&Before, &After})
    for (const FunctionText &Function : File->functions())
      Homes[Function.Name] = {File, Function.Text};

  Report Findings = {Format};
  for (const auto &[Name, Result] : Verdicts) {
    // GitHub shows only the first few annotations.
    if (Format == OutputFormat::GitHub && Result.passes())
      continue;
    auto [File, Text] = Homes[Name];
    Position Where = Result.AfterLine ? Position{Result.AfterLine, 1}
                                      : File->positionOf(Text);
    Findings.addFinding(describeVerdict(File->path(), Where, Name, Result));
  }
  return Findings;
}

Expected<ExitCode> ValidateCommand::run(Reporter &Out) {
  if (BeforePath == "-" && AfterPath == "-")
    return usageError("only one of the files can be standard input");
  std::optional<MirInput> Before, After;
  if (Error E = Loader.load(BeforePath).moveInto(Before))
    return E;
  if (Error E = Loader.load(AfterPath).moveInto(After))
    return E;
  const MirFile &Old = Before->file(), &New = After->file();
  With.Target = Before->choice();
  if (!Timeout && With.Validator.Runs == 0)
    Timeout = defaultTimeout(Old.text().size() + New.text().size());
  setTimeout(Timeout);
  Expected<std::vector<FunctionVerdict>> Verdicts =
      runIsolated(Old.path(), [&] { return compareFiles(Old, New, With); });
  if (!Verdicts)
    return Verdicts.takeError();

  // A function that is skipped has the reason in its verdict.
  for (const MirFile *File : {&Old, &New})
    for (const Diagnostic &Note : readingNotes(*File))
      if (Note.Function.empty())
        Out.diagnose(Note);
  if (Out.format() == OutputFormat::Text)
    Out.printOutput(textReport(*Verdicts));
  else
    Out.print(findingsReport(*Verdicts, Old, New, Out.format()));
  ExitCode Code = ExitCode::Done;
  for (const FunctionVerdict &Each : *Verdicts)
    Code = worstOf(Code, Each.Result.exitCode());
  return Code;
}

std::unique_ptr<Command> makeValidateCommand() {
  return std::make_unique<ValidateCommand>();
}

} // namespace mirfix
