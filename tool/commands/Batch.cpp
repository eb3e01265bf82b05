#include "tool/commands/Batch.h"

#include "tool/commands/DiffReport.h"
#include "tool/commands/ProgressLine.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

namespace mirfix {
namespace {

class Batch {
public:
  Batch(ArrayRef<FileJob> Files, const BatchSettings &Settings, Reporter &Out)
      : Files(Files), Settings(Settings), Out(Out) {}
  ExitCode run();

private:
  void take(const FileJob &Job, Expected<FileReport> Result);
  void runInParallel();
  void runBisection(Bisection Bisect);
  void noteSkipped() const;
  void noteHeldBack() const;
  void printStats() const;
  void printVerdicts() const;

  ArrayRef<FileJob> Files;
  const BatchSettings &Settings;
  Reporter &Out;
  DiffReport Diff{Out, Settings.Each.Colour};
  ProgressLine Progress;
  ExitCode Code = ExitCode::Done;
  /// A file for an unsupported target.
  struct SkippedFile {
    StringRef Name;
    /// As in PipelineResult.
    std::string Unsupported, OtherGpu;
  };
  std::vector<SkippedFile> Skipped;
  /// Regression tests that --rewrite-tests would change, and how.
  std::vector<StringRef> HeldBackFiles;
  std::set<std::string> HeldBackPasses;
  size_t HeldBackRewrites = 0;
  std::vector<std::string> Unmatched = Settings.Each.Functions.Patterns;
  std::map<std::string, PassCount> Stats;
  std::map<Verdict::Kind, size_t> Verdicts;
};

} // namespace

void Batch::take(const FileJob &Job, Expected<FileReport> Result) {
  StringRef Name = Job.Input.Request.Name;
  if (!Result) {
    Progress.clear();
    Unmatched.clear();
    return Out.fail(inFile(Name, Result.takeError()));
  }
  FileReport &Outcome = *Result;
  if (!Outcome.Text.Output.empty() || !Outcome.Text.Errors.empty() ||
      !Outcome.Hunks.empty())
    Progress.clear();
  Code = worstOf(Code, Outcome.Code);
  Out.print(Outcome.Text);
  if (!Outcome.Hunks.empty())
    Diff.add(Job.Input.RealPath, std::move(Outcome.Hunks));

  if (!Outcome.Unsupported.empty())
    Skipped.push_back({Name, Outcome.Unsupported, Outcome.OtherGpu});
  if (!Outcome.HeldBack.empty())
    HeldBackFiles.push_back(Name);
  for (const PassCount &Count : Outcome.HeldBack) {
    HeldBackPasses.insert(Count.Pass);
    HeldBackRewrites += Count.Rewrites;
  }
  erase_if(Unmatched, [&](const std::string &Pattern) {
    return !is_contained(Outcome.Unmatched, Pattern);
  });
  for (const PassCount &Count : Outcome.Stats) {
    Stats[Count.Pass].Rewrites += Count.Rewrites;
    Stats[Count.Pass].Functions += Count.Functions;
  }
  for (Verdict::Kind Kind : Outcome.Verdicts)
    ++Verdicts[Kind];
}

void Batch::noteSkipped() const {
  if (Skipped.empty())
    return;
  bool IsOne = Skipped.size() == 1;
  std::string Text =
      IsOne ? "skipped what is for the unsupported target '"
            : formatv("skipped {0} files that are for unsupported targets, "
                      "such as '",
                      Skipped.size())
                  .str();
  Text += Skipped.front().Unsupported + "'; ";
  auto Mixed = find_if(
      Skipped, [](const SkippedFile &File) { return !File.OtherGpu.empty(); });
  if (StringRef First = Skipped.front().Unsupported;
      First.starts_with("gfx") && !isKnownGpu(First))
    Text += formatv("LLVM {0} has no such GPU{1}", LinkedVersion,
                    Mixed == Skipped.end() ? "" : ", and ");
  else if (Mixed == Skipped.end())
    Text += "the rewriting passes are for gfx6 to gfx12.0";
  if (Mixed != Skipped.end())
    Text += formatv("-mcpu={0} rewrites {1} for that GPU alone",
                    Mixed->OtherGpu, IsOne ? "it" : Mixed->Name);
  Out.diagnose(noteIn(IsOne ? Skipped.front().Name : "", Text));
}

void Batch::noteHeldBack() const {
  if (HeldBackFiles.empty())
    return;
  bool IsOne = HeldBackFiles.size() == 1;
  std::string Where = IsOne
                          ? "this regression test"
                          : formatv("{0} regression tests, the first being {1}",
                                    HeldBackFiles.size(), HeldBackFiles.front())
                                .str();
  Out.diagnose(noteIn(
      IsOne ? HeldBackFiles.front() : "",
      formatv("held back {0} ({1}) in {2}, because a test's instructions are "
              "what it tests; --diff shows the changes, and --rewrite-tests "
              "makes them",
              counted(HeldBackRewrites, "rewrite"), join(HeldBackPasses, ", "),
              Where)));
}

void Batch::printStats() const {
  std::string Rule = "===" + std::string(73, '-') + "===\n";
  std::string Text = Rule + std::string(26, ' ') +
                     "... Statistics Collected ...\n" + Rule + "\n";
  for (const auto &[Pass, Count] : Stats)
    Text += formatv("{1,7} {0,-16} - Number of rewrites\n"
                    "{2,7} {0,-16} - Number of functions changed\n",
                    Pass, Count.Rewrites, Count.Functions);
  Out.log(Text);
}

void Batch::printVerdicts() const {
  std::vector<std::string> Counts;
  bool AllPass = true;
  for (auto [Kind, Count] : Verdicts) {
    Counts.push_back(formatv("{0} {1}", Count, Verdict{Kind}.name()));
    AllPass &= Verdict{Kind}.passes();
  }
  if (!Counts.empty())
    Out.log("gcn-mirfix: changed functions: " + join(Counts, ", ") +
            (AllPass ? "\n" : "; one that does not pass keeps its old text\n"));
}

void Batch::runInParallel() {
  auto BiggestFirst = to_vector(seq(Files.size()));
  stable_sort(BiggestFirst, [&](size_t A, size_t B) {
    return Files[A].Input.Size > Files[B].Input.Size;
  });
  uint64_t Total = 1;
  for (const FileJob &Job : Files)
    Total += Job.Input.Size;
  auto Tick = [&](size_t Finished, StringRef Activity) {
    Progress.show(Finished, Files.size(), Activity);
  };
  unsigned Jobs = Settings.Jobs;
  runTasks(
      Files.size(), {.Jobs = Jobs, .Order = BiggestFirst, .Tick = Tick},
      [&](size_t Index) {
        // A file gets its share of the workers, by size.
        const FileJob &Job = Files[Index];
        unsigned Share =
            Files.size() == 1 ? Jobs : Jobs * Job.Input.Size / Total + 1;
        return runJob(Job, Settings.Each, Share, std::nullopt);
      },
      [&](size_t Index, Expected<FileReport> Result) {
        take(Files[Index], std::move(Result));
      });
  Progress.clear();
}

/// The count is kept here, where it outlasts any worker.
void Batch::runBisection(Bisection Bisect) {
  for (const FileJob &Job : Files) {
    Expected<FileReport> Result = runIsolated(Job.Input.Request.Name, [&] {
      return runJob(Job, Settings.Each, 1, Bisect);
    });
    if (Result)
      Bisect.Made += Result->Bisected;
    take(Job, std::move(Result));
  }
}

ExitCode Batch::run() {
  if (Settings.Each.Diff)
    for (const FileJob &Job : Files)
      Diff.expect(Job.Input.RealPath);
  setTimeout(Settings.Each.Timeout);
  if (Settings.Bisect)
    runBisection(*Settings.Bisect);
  else
    runInParallel();

  Diff.finish();
  for (const std::string &Pattern : Unmatched)
    Out.fail(usageError("--function: no function of any input matches '" +
                        Pattern + "'"));
  noteSkipped();
  noteHeldBack();
  printVerdicts();
  if (Settings.Each.Stats)
    printStats();
  return Code;
}

ExitCode runBatch(ArrayRef<FileJob> Files, const BatchSettings &Settings,
                  Reporter &Out) {
  return Batch(Files, Settings, Out).run();
}

} // namespace mirfix
