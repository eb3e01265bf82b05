#include "tool/commands/ValidateCommand.h"

#include "tool/commands/Findings.h"
#include "tool/commands/LoadedFile.h"
#include "tool/mir/Parts.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"
#include "tool/validate/Validate.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

struct Judged {
  std::string Name;
  Verdict Result;

  auto fields() { return std::tie(Name, Result); }
};

/// How much a verdict matters when targets disagree.
unsigned severity(const Verdict &V) {
  return V.Is == Verdict::Differs ? Verdict::Unknown + 1 : V.Is;
}

class ValidateCommand : public Command {
public:
  void addOptions(Options &O) override;
  ExitCode run() override;

private:
  Expected<std::string> judgePart(ParsedFile &Part,
                                  const GpuTarget &Target) const;
  Error judgeAll();
  Error judgeFor(const GpuTarget &Target);
  Error addUnpaired();
  std::string textReport() const;
  std::string findingsReport(OutputFormat Format) const;

  std::string BeforePath, AfterPath, FormatName = "text";
  GpuTarget Flags;
  ValidateOptions With{.AfterIsOnDisk = true, .IsThorough = true};
  unsigned Jobs = 1;

  std::unique_ptr<LoadedFile> Before, After;
  StringMap<unsigned> IndexInAfter;
  MapVector<std::string, Verdict, StringMap<unsigned>> Verdicts;
};

void ValidateCommand::addOptions(Options &O) {
  O.positional("BEFORE", BeforePath, "The MIR file as it was");
  O.positional("AFTER", AfterPath, "The MIR file as it was rewritten");
  With.addTo(O);
  O.value("output-format", "FORMAT", FormatName, "text, json or github");
  O.target(Flags);
  O.jobs(Jobs);
}

Expected<std::string>
ValidateCommand::judgePart(ParsedFile &Part, const GpuTarget &Target) const {
  std::vector<unsigned> Partners;
  for (const ParsedFunction &Old : Part.functions())
    if (auto Found = IndexInAfter.find(Old.Text.Name);
        Found != IndexInAfter.end())
      Partners.push_back(Found->second);
  sort(Partners);
  Expected<ParsedFile> Rewritten =
      ParsedFile::parse(After->File, Target, Partners);
  // A part may need another, for a block address say.
  if (!Rewritten) {
    consumeError(Rewritten.takeError());
    if (Rewritten = ParsedFile::parse(After->File, Target); !Rewritten)
      return Rewritten.takeError();
  }

  std::vector<Judged> Results;
  for (const ParsedFunction &Old : Part.functions()) {
    setActivity("validating function '" + Old.Text.Name + "'");
    const ParsedFunction *New = Rewritten->find(Old.Text.Name);
    Results.push_back(
        {Old.Text.Name,
         New ? validate(Before->File, Old, After->File, *New, With)
             : Verdict{Verdict::Unknown, "it is missing from " + AfterPath}});
  }
  return encode(std::move(Results));
}

Error ValidateCommand::judgeFor(const GpuTarget &Target) {
  Expected<std::vector<std::string>> Parts =
      mapPartsContained(Before->File, Target, Jobs, [&](ParsedFile &Part) {
        return judgePart(Part, Target);
      });
  if (!Parts)
    return Parts.takeError();
  for (const std::string &Part : *Parts)
    for (Judged &Each : decode<std::vector<Judged>>(Part))
      if (Verdict &Worst = Verdicts[Each.Name];
          severity(Each.Result) > severity(Worst))
        Worst = std::move(Each.Result);
  return Error::success();
}

Error ValidateCommand::judgeAll() {
  if (BeforePath == "-" && AfterPath == "-")
    return usageError("only one of the files can be standard input");
  if (Error E = loadFile(BeforePath, Flags).moveInto(Before))
    return E;
  if (Error E = loadFile(AfterPath, Before->Targets[0]).moveInto(After))
    return E;
  for (auto [Index, Function] : enumerate(After->File.functions()))
    if (!IndexInAfter.try_emplace(Function.Name, Index).second)
      return After->File.errorAt(Function.Text, "a second function named '" +
                                                    Function.Name + "'");
  for (const GpuTarget &Target : Before->Targets)
    if (Error E = judgeFor(Target))
      return E;
  return addUnpaired();
}

/// These are read only so that bad input does not pass for a missing function.
Error ValidateCommand::addUnpaired() {
  auto IsUnpaired = [&](const FunctionText &Function) {
    return !Verdicts.count(Function.Name);
  };
  if (After->File.functions().empty() ||
      any_of(After->File.functions(), IsUnpaired))
    if (Error E = mapPartsContained(
                      After->File, Before->Targets[0], Jobs,
                      [](ParsedFile &) { return std::string(); }, IsUnpaired)
                      .takeError())
      return E;
  for (const FunctionText &Function : After->File.functions())
    Verdicts.insert({Function.Name,
                     {Verdict::Unknown, "it is missing from " + BeforePath}});
  return Error::success();
}

std::string ValidateCommand::textReport() const {
  std::string Report;
  std::array<unsigned, 4> Counts = {};
  for (const auto &[Name, Result] : Verdicts) {
    Report += Name + ": " + Result.text() + "\n";
    ++Counts[Result.Is];
  }
  return Report + formatv("{0} function{1}: {2} identical, {3} agree, {4} "
                          "differ, {5} unknown\n",
                          Verdicts.size(), Verdicts.size() == 1 ? "" : "s",
                          Counts[Verdict::Identical], Counts[Verdict::Agrees],
                          Counts[Verdict::Differs], Counts[Verdict::Unknown])
                      .str();
}

std::string ValidateCommand::findingsReport(OutputFormat Format) const {
  StringMap<std::pair<const MirFile *, StringRef>> Homes;
  for (const MirFile *File : {&Before->File, &After->File})
    for (const FunctionText &Function : File->functions())
      Homes[Function.Name] = {File, Function.Text};

  std::string Report;
  for (const auto &[Name, Result] : Verdicts) {
    // GitHub shows only the first few annotations.
    if (Format == OutputFormat::GitHub && Result.passes())
      continue;
    auto [File, Text] = Homes[Name];
    std::string Message = Name + ": " + Result.text();
    addFinding(Report, Format,
               {Result.passes()                 ? Finding::Note
                : Result.Is == Verdict::Differs ? Finding::Error
                                                : Finding::Warning,
                File->path(),
                Result.AfterLine ? Position{Result.AfterLine, 1}
                                 : File->positionOf(Text),
                Name, Message, "verdict", Result.name()});
  }
  return finishReport(std::move(Report), Format);
}

ExitCode ValidateCommand::run() {
  Expected<OutputFormat> Format = parseOutputFormat(FormatName);
  if (!Format)
    return report(Format.takeError());
  if (Error E = judgeAll())
    return report(std::move(E));
  ExitCode Code = printOutput(
      *Format == OutputFormat::Text ? textReport() : findingsReport(*Format));
  for (const auto &[Name, Result] : Verdicts)
    Code = worstOf(Code, Result.exitCode());
  return Code;
}

} // namespace

std::unique_ptr<Command> makeValidateCommand() {
  return std::make_unique<ValidateCommand>();
}

} // namespace mirfix
