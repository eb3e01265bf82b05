#include "tool/commands/FileJob.h"

#include "tool/search/CommandTest.h"
#include "tool/search/Search.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Diff.h"
#include "tool/support/Files.h"
#include "tool/support/Workers.h"
#include "tool/tidy/FileCheckRule.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace mirfix {
namespace {

/// What the passes propose, and what of that the validator lets stand.
struct Outcome {
  PipelineResult Proposed;
  std::optional<Validation> Validated;

  ArrayRef<TextEdit> accepted() const {
    return Validated ? Validated->Edits : Proposed.Edits;
  }
};

struct JobRun {
  Expected<Outcome> rewrite(const PipelineOptions &Options) const;
  Expected<Outcome> rewriteUnderTest(PipelineOptions Options) const;
  Position positionOf(const Rewrite &R) const {
    return File.positionOf(File.text().substr(R.Offset));
  }
  void logBisection(ArrayRef<Rewrite> Rewrites, Bisection &Bisect);
  void listFindings(ArrayRef<Rewrite> Rewrites);
  Error deliver(const Outcome &Result);
  Error run(unsigned Jobs, std::optional<Bisection> &Bisect);

  const FileJob &Job;
  const JobSettings &Settings;
  const MirFile &File;
  FileReport &Report;
};

} // namespace

Expected<Outcome> JobRun::rewrite(const PipelineOptions &Options) const {
  Outcome Result;
  if (Error E =
          runPipeline(File, *Job.Passes, Options).moveInto(Result.Proposed))
    return E;
  if (Settings.Validate)
    if (Error E = validateChanges(File, *Job.Passes, Options, Result.Proposed,
                                  Settings.Validator)
                      .moveInto(Result.Validated))
      return E;
  return Result;
}

/// A rewrite is known from one run to the next by its pass and its place.
Expected<Outcome> JobRun::rewriteUnderTest(PipelineOptions Options) const {
  Options.Tested = true;
  Expected<Outcome> All = rewrite(Options);
  if (!All || All->accepted().empty())
    return All;
  auto InFile = [&](Error E) {
    return errorIn(File.path(), causeOf(std::move(E)));
  };
  setActivity("running the test");
  Expected<std::unique_ptr<Test>> Command =
      createSuccessTest({*Settings.Test, Settings.TestArguments, Job.Name,
                         std::nullopt, Options.Jobs});
  if (!Command)
    return InFile(Command.takeError());
  Expected<bool> PassedBefore = (*Command)->passes(File.text());
  if (!PassedBefore)
    return InFile(PassedBefore.takeError());
  if (!*PassedBefore)
    return errorIn(File.path(), "the test fails before any rewrite: " +
                                    (*Command)->describeLastRun());

  std::map<std::pair<size_t, StringRef>, unsigned> Numbers;
  for (const Rewrite &R : All->Proposed.Rewrites)
    Numbers.try_emplace({R.Offset, R.Pass}, Numbers.size());
  auto RewriteWith = [&](const BitVector &Chosen) {
    Options.Permits = [&](StringRef Pass, size_t Offset) {
      auto Found = Numbers.find({Offset, Pass});
      return Chosen.all() || (Found != Numbers.end() && Chosen[Found->second]);
    };
    return rewrite(Options);
  };
  Expected<BitVector> Kept =
      searchChanges(Numbers.size(), **Command,
                    [&](const BitVector &Chosen) -> std::optional<std::string> {
                      if (std::optional<Outcome> Some =
                              expectedToOptional(RewriteWith(Chosen)))
                        return applyEdits(File.text(), Some->accepted());
                      return std::nullopt;
                    });
  if (!Kept)
    return InFile(Kept.takeError());
  return Kept->all() ? std::move(All) : RewriteWith(*Kept);
}

void JobRun::logBisection(ArrayRef<Rewrite> Rewrites, Bisection &Bisect) {
  raw_string_ostream OS(Report.Messages);
  for (const Rewrite &R : Rewrites)
    OS << "BISECT: running rewrite (" << ++Bisect.Made << ") " << R.Pass
       << " on " << File.path() << ':' << positionOf(R).Line << ": "
       << (R.What.empty() ? "no change" : R.What) << '\n';
}

static std::vector<PassCount> countRewrites(ArrayRef<Rewrite> Rewrites) {
  StringMap<std::pair<size_t, StringSet<>>> ByPass;
  for (const Rewrite &R : Rewrites) {
    auto &[Count, Functions] = ByPass[R.Pass];
    ++Count;
    if (!R.Function.empty())
      Functions.insert(R.Function);
  }
  std::vector<PassCount> Counts;
  for (const auto &[Pass, Own] : ByPass)
    Counts.push_back({Pass.str(), Own.first, Own.second.size()});
  return Counts;
}

void JobRun::listFindings(ArrayRef<Rewrite> Rewrites) {
  std::vector<std::pair<size_t, const Rewrite *>> ByOffset;
  for (const Rewrite &R : Rewrites)
    ByOffset.emplace_back(R.Offset, &R);
  sort(ByOffset);
  for (const Rewrite *R : make_second_range(ByOffset))
    addFinding(Report.Output, Settings.Format,
               {Finding::Warning, File.path(), positionOf(*R), R->Function,
                R->What, "pass", R->Pass});
}

/// The passes of `tidy` see to it that CHECK lines stay true.
static bool mayOutdateChecks(const Rewrite &R) {
  const TextPass *Tidy =
      *find_if(textPasses(), [](auto *P) { return P->Help.Name == "tidy"; });
  return none_of(Tidy->Members,
                 [&](auto *P) { return P->Help.Name == R.Pass; });
}

Error JobRun::deliver(const Outcome &Result) {
  const auto &[Edits, Rewrites, Log, Unsupported] = Result.Proposed;
  if (Settings.Check || Settings.Diff) {
    if (Edits.empty())
      return Error::success();
    Report.Code = worstOf(Report.Code, ExitCode::WouldChange);
    if (Settings.Check)
      listFindings(Rewrites);
    if (Settings.Diff)
      Report.Output += unifiedDiff(pathForDiff(Job.Name), File.text(), Edits,
                                   Settings.Colour);
    return Error::success();
  }
  if (!Settings.InPlace)
    return writeOutput(Settings.OutputPath, File.text(), Result.accepted());
  if (Result.accepted().empty())
    return Error::success();
  if (Error E = writeOutput(Job.Path, File.text(), Result.accepted()))
    return E;
  if (!Settings.Test && any_of(Rewrites, mayOutdateChecks) &&
      hasFileCheckLines(File.text()))
    Report.Messages += Job.Name +
                       ": note: its CHECK lines may now be outdated; "
                       "update_mir_test_checks.py regenerates them\n";
  return Error::success();
}

Error JobRun::run(unsigned Jobs, std::optional<Bisection> &Bisect) {
  if (!Job.Passes)
    return deliver({});
  PipelineOptions Options = {Job.Target, Jobs, Settings.VerifyEach,
                             Settings.PrintChanged};
  if (Error E = Settings.Functions.apply(File).moveInto(Options.Selects))
    return E;
  Options.ListsRewrites = Settings.Check || Settings.Stats ||
                          Settings.Validate || Settings.Test || Bisect;
  if (Bisect)
    Options.Limit = Bisect->Limit - Bisect->Made;
  Expected<Outcome> Result =
      Settings.Test ? rewriteUnderTest(Options) : rewrite(Options);
  if (!Result)
    return Result.takeError();

  auto &[Edits, Rewrites, Log, Unsupported] = Result->Proposed;
  if (Bisect)
    logBisection(Rewrites, *Bisect);
  erase_if(Rewrites, [](const Rewrite &R) { return R.What.empty(); });
  if (Settings.Stats)
    Report.Stats = countRewrites(Rewrites);
  Report.Messages += Log;
  Report.Unsupported = Unsupported;
  if (const std::optional<Validation> &Validated = Result->Validated) {
    Report.Messages += Validated->Report;
    Report.Verdicts = Validated->Counts;
    Report.Code = Validated->Code;
  }
  return deliver(*Result);
}

FileReport runJob(const FileJob &Job, const JobSettings &Settings,
                  unsigned Jobs, std::optional<Bisection> &Bisect) {
  FileReport Report;
  Expected<std::unique_ptr<MemoryBuffer>> Input = readInput(Job.Path);
  Error Failed = Input
                     ? JobRun{Job, Settings,
                              MirFile(Job.Name, (*Input)->getBuffer()), Report}
                           .run(Jobs, Bisect)
                     : Input.takeError();
  if (Failed) {
    Report.Code = ExitCode::Failed;
    Report.Messages += toString(std::move(Failed)) + "\n";
  }
  return Report;
}

} // namespace mirfix
