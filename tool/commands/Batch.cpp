#include "tool/commands/Batch.h"

#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <map>

namespace mirfix {
namespace {

/// One line on a terminal that each update overwrites.
class ProgressLine {
public:
  void show(StringRef Text) {
    if (!sys::Process::StandardErrIsDisplayed())
      return;
    unsigned Width = sys::Process::StandardErrColumns();
    errs() << ("\r" + Text.take_front(Width ? Width - 1 : 79) + "\033[K").str();
    IsShown = true;
  }
  void clear() {
    if (std::exchange(IsShown, false))
      errs() << "\r\033[K";
  }

private:
  bool IsShown = false;
};

class Batch {
public:
  Batch(ArrayRef<FileJob> Files, const BatchSettings &Settings)
      : Files(Files), Settings(Settings) {}
  ExitCode run();

private:
  void print(StringRef Output);
  void take(const FileJob &Job, FileReport Report);
  void printSkipped() const;
  void printStats() const;
  void printVerdicts() const;

  ArrayRef<FileJob> Files;
  const BatchSettings &Settings;
  ProgressLine Progress;
  ExitCode Code = ExitCode::Done;
  bool CanPrint = true;
  /// Findings in JSON, which is printed once it is complete.
  std::string Held;
  /// Files for unsupported targets, with the target.
  std::vector<std::pair<StringRef, std::string>> Skipped;
  std::map<std::string, PassCount> Stats;
  std::array<size_t, 4> Verdicts = {};
};

} // namespace

void Batch::print(StringRef Output) {
  if (!CanPrint)
    return;
  if (Error E = writeOutput("-", Output)) {
    Code = report(std::move(E));
    CanPrint = false;
  }
}

void Batch::take(const FileJob &Job, FileReport Report) {

  if (!Report.Output.empty() || !Report.Messages.empty())
    Progress.clear();
  Code = worstOf(Code, Report.Code);
  if (Settings.Each.Format == OutputFormat::Json)
    Held += Report.Output;
  else if (!Report.Output.empty())
    print(Report.Output);
  errs() << Report.Messages;

  if (!Report.Unsupported.empty())
    Skipped.emplace_back(Job.Name, Report.Unsupported);
  for (const PassCount &Count : Report.Stats) {
    Stats[Count.Pass].Rewrites += Count.Rewrites;
    Stats[Count.Pass].Functions += Count.Functions;
  }
  for (auto [Total, Count] : zip(Verdicts, Report.Verdicts))
    Total += Count;
}

void Batch::printSkipped() const {
  if (Skipped.size() == 1)
    errs() << formatv(
        "{0}: note: skipped what is for the unsupported target '{1}'",
        Skipped.front().first, Skipped.front().second);
  else
    errs() << formatv(
        "gcn-mirfix: note: skipped {0} files that are for unsupported targets",
        Skipped.size());
  errs() << "; -mcpu picks one GPU of gfx9 or gfx10\n";
}

void Batch::printStats() const {
  std::string Rule = "===" + std::string(73, '-') + "===\n";
  errs() << Rule << std::string(26, ' ') << "... Statistics Collected ...\n"
         << Rule << '\n';
  for (const auto &[Pass, Count] : Stats)
    errs() << formatv("{1,7} {0,-16} - Number of rewrites\n"
                      "{2,7} {0,-16} - Number of functions changed\n",
                      Pass, Count.Rewrites, Count.Functions);
}

void Batch::printVerdicts() const {
  std::vector<std::string> Counts;
  for (auto [Kind, Count] : enumerate(Verdicts))
    if (Count != 0)
      Counts.push_back(
          formatv("{0} {1}", Count, Verdict{Verdict::Kind(Kind)}.name()));
  if (Counts.empty())
    return;
  bool AnyRefused =
      Verdicts[Verdict::Differs] + Verdicts[Verdict::Unknown] != 0;
  errs() << "gcn-mirfix: changed functions: " << join(Counts, ", ")
         << (AnyRefused ? "; one that does not pass keeps its old text\n"
                        : "\n");
}

ExitCode Batch::run() {
  // Bisection counts in order, so it has a single worker.
  std::optional<Bisection> Bisect = Settings.Bisect;
  unsigned Jobs = Bisect ? 1 : Settings.Jobs;
  auto Order = to_vector(seq(Files.size()));
  if (!Bisect)
    stable_sort(Order, [&](size_t A, size_t B) {
      return Files[A].Size > Files[B].Size;
    });
  uint64_t Total = 1;
  for (const FileJob &Job : Files)
    Total += Job.Size;

  runTasks(
      Files.size(), Jobs,
      [&](size_t Index) {
        // A file gets its share of the workers, by size.
        const FileJob &Job = Files[Index];
        unsigned Share = Files.size() == 1 ? Jobs : Jobs * Job.Size / Total + 1;
        return encode(runJob(Job, Settings.Each, Share, Bisect));
      },
      [&](size_t Index, const TaskResult &Task) {
        const FileJob &Job = Files[Index];
        take(Job,
             Task.Crash
                 ? FileReport{ExitCode::Failed, "",
                              toString(errorIn(Job.Name, *Task.Crash)) + "\n"}
                 : decode<FileReport>(Task.Output));
      },
      Order,
      [&](size_t Finished, StringRef Activity) {
        Progress.show(
            formatv("[{0}/{1} files] {2}", Finished, Files.size(), Activity)
                .str());
      });
  Progress.clear();

  if (Settings.Each.Format == OutputFormat::Json)
    print(finishReport(std::move(Held), OutputFormat::Json));
  if (!Skipped.empty())
    printSkipped();
  printVerdicts();
  if (Settings.Each.Stats)
    printStats();
  return Code;
}

ExitCode runBatch(ArrayRef<FileJob> Files, const BatchSettings &Settings) {
  return Batch(Files, Settings).run();
}

} // namespace mirfix
