#include "tool/commands/ValidateCommand.h"

#include "tool/commands/InputLoader.h"
#include "tool/commands/Selection.h"
#include "tool/commands/VerdictReport.h"
#include "tool/mir/Translation.h"
#include "tool/pipeline/Comparison.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

namespace mirfix {
namespace {

struct FilePair {
  /// One of them is empty if only the other directory has the file.
  std::string Before, After;
};

/// What one pair of files has come to.
struct PairReport {
  Report Printed;
  std::vector<Verdict::Kind> Verdicts;
  ExitCode Code = ExitCode::Done;
  /// The values of --function that match nothing in either.
  std::vector<std::string> Unmatched;

  auto fields() { return std::tie(Printed, Verdicts, Code, Unmatched); }
};

class ValidateCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  Expected<std::vector<FilePair>> findPairs(Reporter &Out);
  Expected<PairReport> compare(const FilePair &Paths, OutputFormat Format);

  std::string BeforePath, AfterPath;
  bool HasDirectories = false;
  InputLoader Loader;
  Selection Functions;
  ComparisonOptions With = {.Validator = {.AfterIsOnDisk = true},
                            .AllowsUnreadable = true};
  std::optional<Seconds> Timeout;
};

} // namespace

void ValidateCommand::addOptions(Options &O) {
  O.positional("BEFORE", BeforePath,
               "The MIR file as it was, or a directory of them");
  O.positional("AFTER", AfterPath, "The same as it was rewritten");
  O.repeated("function", "REGEX", Functions.Patterns,
             "Judge only the functions whose names match");
  O.validator(With.Validator);
  O.outputFormat("text, json or github");
  O.target(Loader.Flags);
  O.jobs(With.Jobs);
  O.timeout(Timeout, "Give up on a file after this much processor time");
}

/// Prefix tells the files of a directory apart.
static void addText(ArrayRef<FunctionVerdict> Verdicts, StringRef Prefix,
                    Report &Out) {
  for (const FunctionVerdict &Each : Verdicts) {
    Diagnostic D = describeVerdict("", {}, Each.Name, Each.Result);
    D.Message.insert(0, Prefix);
    Out.addVerdict(D);
  }
}

static void addFindings(ArrayRef<FunctionVerdict> Verdicts,
                        const MirFile &Before, const MirFile &After,
                        Report &Out) {
  StringMap<std::pair<const MirFile *, StringRef>> Homes;
  for (const MirFile *File : {&Before, &After})
    for (const FunctionText &Function : File->functions())
      Homes[Function.Name] = {File, Function.Text};

  for (const auto &[Name, Result, Failure] : Verdicts) {
    // GitHub shows only the first few annotations.
    if (Out.Format == OutputFormat::GitHub && Result.passes())
      continue;
    auto [File, Text] = Homes[Name];
    Position Where = Result.AfterLine ? Position{Result.AfterLine, 1}
                                      : File->positionOf(Text);
    Out.addFinding(describeVerdict(File->path(), Where, Name, Result));
  }
}

static std::string totals(ArrayRef<Verdict::Kind> Verdicts) {
  return formatv(
      "{0}: {1} identical, {2} proved, {3} agree, {4} differ, {5} unknown\n",
      counted(Verdicts.size(), "function"), count(Verdicts, Verdict::Identical),
      count(Verdicts, Verdict::Proved), count(Verdicts, Verdict::Agrees),
      count(Verdicts, Verdict::Differs), count(Verdicts, Verdict::Unknown));
}

/// Files are paired by their path within the directory.
Expected<std::vector<FilePair>> ValidateCommand::findPairs(Reporter &Out) {
  if (BeforePath == "-" && AfterPath == "-")
    return usageError("only one of the files can be standard input");
  HasDirectories = sys::fs::is_directory(BeforePath);
  if (HasDirectories != sys::fs::is_directory(AfterPath) &&
      sys::fs::exists(BeforePath) && sys::fs::exists(AfterPath))
    return usageError("give two files or two directories, and not one of each");
  if (!HasDirectories)
    return std::vector<FilePair>{{BeforePath, AfterPath}};
  if (!sys::fs::is_directory(AfterPath))
    return errorIn(AfterPath, "no such directory");

  std::map<std::string, FilePair> Pairs;
  for (const std::string *Folder : {&BeforePath, &AfterPath})
    for (const ConfiguredInput &Input :
         Loader.findAll(*Folder, [&](Error E) { Out.fail(std::move(E)); })) {
      if (Input.IsExcluded)
        continue;
      const std::string &Path = Input.Request.Path;
      FilePair &Both = Pairs
          [std::filesystem::path(Path).lexically_relative(*Folder).string()];
      (Folder == &BeforePath ? Both.Before : Both.After) = Path;
    }
  auto Found = make_second_range(Pairs);
  return std::vector<FilePair>(Found.begin(), Found.end());
}

Expected<PairReport> ValidateCommand::compare(const FilePair &Paths,
                                              OutputFormat Format) {
  PairReport Result{{Format}, {}, ExitCode::Done, Functions.Patterns};
  if (Paths.Before.empty() || Paths.After.empty()) {
    Result.Printed.addDiagnostic(
        {Severity::Warning,
         Paths.Before + Paths.After,
         {},
         "there is no such file in " +
             (Paths.Before.empty() ? BeforePath : AfterPath)});
    Result.Code = ExitCode::Unjudged;
    return Result;
  }
  std::optional<MirInput> Before, After;
  if (Error E = Loader.load(Paths.Before).moveInto(Before))
    return E;
  if (Error E = Loader.load(Paths.After).moveInto(After))
    return E;
  const MirFile &Old = Before->file(), &New = After->file();
  std::array Selected = {cantFail(Functions.apply(Old)),
                         cantFail(Functions.apply(New))};
  erase_if(Result.Unmatched, [&, InOld = Functions.findUnmatched(Old),
                              InNew = Functions.findUnmatched(New)](
                                 StringRef Pattern) {
    return !is_contained(InOld, Pattern) || !is_contained(InNew, Pattern);
  });
  auto IsWanted = [&](const FunctionText &Function) {
    return Selected[0].Selects(Function.Name) ||
           Selected[1].Selects(Function.Name);
  };
  ComparisonOptions Own = With;
  Own.Target = Before->choice();
  if (!Functions.Patterns.empty())
    Own.Wanted = IsWanted;
  if (!Timeout && With.Validator.Runs == 0)
    setTimeout(defaultTimeout(Old.text().size() + New.text().size()));
  Expected<std::vector<FunctionVerdict>> Verdicts = compareFiles(Old, New, Own);
  if (!Verdicts)
    return Verdicts.takeError();

  // A function that is skipped has the reason in its verdict.
  for (const MirFile *File : {&Old, &New})
    for (const Diagnostic &Note : readingNotes(*File))
      if (Note.Function.empty())
        Result.Printed.addDiagnostic(Note);
  if (Format == OutputFormat::Text)
    addText(*Verdicts, HasDirectories ? Paths.After + ": " : "",
            Result.Printed);
  else
    addFindings(*Verdicts, Old, New, Result.Printed);
  for (const FunctionVerdict &Each : *Verdicts) {
    Result.Verdicts.push_back(Each.Result.Is);
    Result.Code = worstOf(Result.Code, Each.Failure ? ExitCode::Failed
                                                    : Each.Result.exitCode());
    if (Each.Failure)
      Result.Printed.addDiagnostic(*Each.Failure);
  }
  return Result;
}

Expected<ExitCode> ValidateCommand::run(Reporter &Out) {
  if (Error E = Functions.check())
    return E;
  Expected<std::vector<FilePair>> Pairs = findPairs(Out);
  if (!Pairs)
    return Pairs.takeError();
  unsigned Jobs = Pairs->size() > 1 ? std::exchange(With.Jobs, 1) : 1;
  PairReport All{.Unmatched = Functions.Patterns};
  bool AnyWasRead = Pairs->empty();
  runTasks(
      Pairs->size(), {.Jobs = Jobs, .Timeout = Timeout},
      [&](size_t Index) { return compare((*Pairs)[Index], Out.format()); },
      [&](size_t Index, Expected<PairReport> Own) {
        if (!Own)
          return Out.fail(inFile((*Pairs)[Index].Before, Own.takeError()));
        AnyWasRead = true;
        Out.print(Own->Printed);
        append_range(All.Verdicts, Own->Verdicts);
        All.Code = worstOf(All.Code, Own->Code);
        erase_if(All.Unmatched, [&](StringRef Pattern) {
          return !is_contained(Own->Unmatched, Pattern);
        });
      });
  if (!AnyWasRead)
    return ExitCode::Failed;
  if (!All.Unmatched.empty())
    return usageError("--function: no function of any input matches '" +
                      All.Unmatched.front() + "'");
  if (Out.format() == OutputFormat::Text)
    Out.printOutput(totals(All.Verdicts));
  return All.Code;
}

std::unique_ptr<Command> makeValidateCommand() {
  return std::make_unique<ValidateCommand>();
}

} // namespace mirfix
