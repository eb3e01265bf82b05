// The stage check. It stops llc after each pass, applies our passes, and
// requires that llc compiles the result to an object file and to assembly that
// llvm-mc accepts, wherever it does so for the dump itself.

#include "test/stages/VerdictSweep.h"
#include "test/unit/property/Generator.h"
#include "tool/shortcuts/Install.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <random>

using namespace mirfix;

static cl::OptionCategory Category("Stage check");
static cl::list<std::string>
    Inputs(cl::Positional, cl::desc("<IR or MIR file>..."), cl::cat(Category));
static cl::list<std::string>
    Gpus("gpus", cl::CommaSeparated, cl::cat(Category),
         cl::list_init<std::string>({"gfx900", "gfx90a", "gfx942", "gfx1010",
                                     "gfx1030"}));
static cl::list<CompileMode>
    Modes("modes", cl::CommaSeparated, cl::cat(Category),
          cl::values(clEnumValN(CompileMode::O0, "O0", "-O0"),
                     clEnumValN(CompileMode::O2, "O2", "-O2"),
                     clEnumValN(CompileMode::GlobalISel, "global-isel",
                                "-O2 -global-isel")),
          cl::list_init<CompileMode>({CompileMode::O0, CompileMode::O2,
                                      CompileMode::GlobalISel}));
static cl::list<std::string> PassLists(
    "apply", cl::CommaSeparated, cl::cat(Category),
    cl::desc("Passes, each applied alone. After cleanup, 'each' stands for "
             "those that it used, and 'one' for one of them"),
    cl::list_init<std::string>({"cleanup", "one", "tidy"}));
static cl::opt<unsigned> Generated(
    "generated", cl::cat(Category),
    cl::desc("Also check this many of the property test's functions"));
static cl::list<std::string>
    After("after", cl::cat(Category),
          cl::desc("Check only after this pass. It may be repeated"));
static cl::opt<unsigned> OneIn("one-in", cl::init(1), cl::cat(Category),
                               cl::desc("Check this share of the dumps"));
static cl::opt<uint64_t> Seed("seed", cl::cat(Category));
static cl::opt<unsigned> Jobs("j", cl::Prefix, cl::cat(Category));
static cl::opt<bool> External("external", cl::cat(Category),
                              cl::desc("Run llc and llvm-mc for everything"));
static cl::opt<bool>
    Validates("validate", cl::cat(Category),
              cl::desc("Have the validator compare the final code too"));
static cl::opt<bool>
    Repeats("repeats", cl::cat(Category),
            cl::desc("Also check a dump that equals both of its neighbours"));
static cl::opt<bool>
    Verdicts("verdicts", cl::cat(Category),
             cl::desc("Apply no pass of ours, but validate each of llc's"));
static cl::opt<bool> Across(
    "across", cl::cat(Category),
    cl::desc("With --verdicts, compare the final code with that of -O2"));
static cl::opt<unsigned> Runs("runs", cl::cat(Category),
                              cl::desc("With --verdicts, as for validate"));
static cl::opt<ValidateMethod>
    Method("method", cl::cat(Category),
           cl::desc("With --verdicts, as for validate"),
           cl::values(clEnumValN(ValidateMethod::ProofThenRuns, "both", ""),
                      clEnumValN(ValidateMethod::Proof, "proof", ""),
                      clEnumValN(ValidateMethod::Runs, "runs", "")));
static cl::opt<bool> ByPass("by-pass", cl::cat(Category),
                            cl::desc("With --verdicts, print a table of them"));
static cl::opt<std::string>
    FaultFolder("faults", cl::value_desc("folder"), cl::cat(Category),
                cl::desc("Write a reproducer for each fault there"));

namespace {
struct Task {
  /// Empty for a generated function.
  StringRef Path;
  unsigned Number;
  Compilation How;
  std::vector<StopPoint> At;

  std::string name() const {
    std::string Stem = Path.empty() ? "generated-" + utostr(Number)
                                    : sys::path::stem(Path).str();
    return Stem + "." + How.Target.CPU + How.flags().back();
  }
};
} // namespace

static std::string contentsOf(StringRef Path) {
  ExitOnError Exit((Path + ": ").str());
  return Exit(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

static std::vector<Task> chooseTasks() {
  std::map<CompileMode, std::vector<StopPoint>> Points;
  for (CompileMode Mode : Modes)
    Points[Mode] = Verdicts ? findDumpPoints(Mode) : findStopPoints(Mode);
  std::vector<Task> Tasks;
  auto Add = [&](Task T) {
    for (const StopPoint &Stop : Points[T.How.Mode])
      if ((After.empty() || is_contained(After, Stop.Pass)) &&
          xxh3_64bits(T.name() + Stop.Pass + utostr(Seed)) % OneIn == 0)
        T.At.push_back(Stop);
    if (!T.At.empty())
      Tasks.push_back(std::move(T));
  };
  for (unsigned Number : seq<unsigned>(Inputs.size() + Generated)) {
    StringRef Path = Number < Inputs.size() ? StringRef(Inputs[Number]) : "";
    std::vector<GpuTarget> Named;
    if (!Path.empty())
      Named = runLineTargets(contentsOf(Path));
    std::string Triple =
        Named.empty() ? "amdgcn-amd-amdhsa" : Named.front().Triple;
    for (const std::string &Gpu : Gpus)
      for (CompileMode Mode : Modes)
        Add({Path,
             Number,
             {{Path.empty() ? "amdgcn" : Triple, Gpu, ""}, Mode},
             {}});
  }
  return Tasks;
}

static std::string generateFunction(const Task &T) {
  std::mt19937 Random(xxh3_64bits(T.name() + utostr(Seed)));
  property::Recipe Recipe = {Random(), std::vector<uint32_t>(Random() % 60)};
  std::ranges::generate(Recipe.second, std::ref(Random));
  std::string Text = property::generateFile({T.How.Target.CPU}, Recipe);
  // LLVM's passes overlook what a bundle with no BUNDLE header reads.
  if (StringRef(Text).contains(" {\n"))
    return {};
  // Its RUN line would compete with the reproducer's.
  return StringRef(Text).split('\n').second.str();
}

static CheckReport check(const Task &T) {
  CheckOptions Options = {PassLists, External, Validates, Repeats,
                          Seed,      Runs,     Method,    Across};
  if (Verdicts)
    return sweepVerdicts(T.Path, T.How, T.At, Options);
  if (T.Path.empty())
    return checkMir(generateFunction(T), T.How, T.At, Options);
  if (T.Path.ends_with(".mir"))
    return checkMir(contentsOf(T.Path), T.How, T.At, Options);
  return checkDumps(T.Path, T.How, T.At, Options);
}

static void print(const Task &T, const StageFault &Fault) {
  std::string Name = join_items(".", T.name(), Fault.After,
                                Fault.Passes.substr(0, 100), "mir");
  // The verifier prints the whole function before its complaint.
  StringRef Cause = Fault.Cause;
  if (size_t At = Cause.find("*** Bad machine code"); At != StringRef::npos)
    Cause = Cause.substr(At);
  std::string Line = Cause.take_front(1000).str();
  replace(Line, '\n', ' ');
  outs() << Name << ": " << Line << '\n';
  auto Write = [](const Twine &File, StringRef Text) {
    if (!FaultFolder.empty() && !Text.empty())
      ExitOnError()(
          writeToOutput((FaultFolder + "/" + File).str(), [&](raw_ostream &OS) {
            OS << Text;
            return Error::success();
          }));
  };
  if (!Fault.Fails)
    return;
  Write(Name, Fault.Reproducer);
  Write("before." + Name, Fault.Earlier);
}

using VerdictCounts = std::array<unsigned, Verdict::Unknown + 1>;

static void printRow(StringRef Pass, const VerdictCounts &Counts) {
  unsigned Changed = sum_of(Counts);
  outs() << formatv("| `{0}` | {1} | {2:$[ | ]} | {3:P0} |\n", Pass, Changed,
                    drop_begin(Counts),
                    double(Counts[Verdict::Proved]) / Changed);
}

int main(int Argc, const char **Argv) {
  installShortcuts();
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv);
  if (!FaultFolder.empty())
    ExitOnError()(errorCodeToError(sys::fs::create_directories(FaultFolder)));
  std::vector<Task> Tasks = chooseTasks();
  CheckCounts Total;
  size_t NumFaults = 0;
  MapVector<std::string, VerdictCounts, StringMap<unsigned>> OfPass;
  runTasks(
      Tasks.size(),
      {.Jobs = Jobs ? Jobs : availableCores(), .Timeout = Seconds(600)},
      [&](size_t Index) { return check(Tasks[Index]); },
      [&](size_t Index, Expected<CheckReport> Result) {
        CheckReport Report =
            Result ? std::move(*Result)
                   : CheckReport{{}, {{.Cause = toString(Result.takeError())}}};
        Total += Report.Counts;
        for (const auto &[Pass, Is] : Report.Verdicts)
          ++OfPass[Pass][Is];
        NumFaults += count_if(Report.Faults, std::mem_fn(&StageFault::Fails));
        for (const StageFault &Fault : Report.Faults)
          print(Tasks[Index], Fault);
        outs().flush();
      });
  if (ByPass)
    for (const auto &[Pass, Counts] : OfPass)
      printRow(Pass, Counts);
  if (Verdicts)
    outs() << formatv(
        "{0} compilations ({1} fail by themselves), {2} changed "
        "functions ({3} more unreadable), {4} unknown, {5} differ\n",
        Tasks.size(), Total.Uncompilable, Total.Results, Total.Unreadable,
        Total.Unknown, NumFaults);
  else
    outs() << formatv(
        "{0} compilations ({1} fail by themselves), {2} dumps ({3} "
        "equal to both neighbours), {4} results ({5} fail as "
        "their input does, {6} unconfirmed), {7} faults\n",
        Tasks.size(), Total.Uncompilable, Total.Dumps, Total.Repeated,
        Total.Results, Total.Excused, Total.Unconfirmed, NumFaults);
  return NumFaults > 0 || Total.Results == 0;
}
