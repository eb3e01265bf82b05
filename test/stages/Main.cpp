// The stage check. It stops llc after each pass, applies our passes, and
// requires that llc compiles the result to an object file and to assembly that
// llvm-mc accepts, wherever it does so for the dump itself.

#include "test/stages/DumpCheck.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace mirfix;

static cl::OptionCategory Category("Stage check");
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<IR file>..."),
                                    cl::cat(Category));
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
static cl::opt<std::string>
    FaultFolder("faults", cl::value_desc("folder"), cl::cat(Category),
                cl::desc("Write a reproducer for each fault there"));

namespace {
struct Task {
  StringRef Path;
  Compilation How;
  std::vector<StopPoint> At;

  std::string name() const {
    return join_items("", sys::path::stem(Path), ".", How.Target.CPU,
                      How.flags().back());
  }
};
} // namespace

/// That of the file's RUN line, if it has one.
static std::string tripleOf(StringRef Path) {
  ExitOnError Exit((Path + ": ").str());
  std::vector<GpuTarget> Named = runLineTargets(
      Exit(errorOrToExpected(MemoryBuffer::getFile(Path)))->getBuffer());
  return Named.empty() ? "amdgcn-amd-amdhsa" : Named.front().Triple;
}

static std::vector<Task> chooseTasks() {
  std::map<CompileMode, std::vector<StopPoint>> Points;
  for (CompileMode Mode : Modes)
    Points[Mode] = findStopPoints(Mode);
  std::vector<Task> Tasks;
  for (const std::string &Path : Inputs) {
    std::string Triple = tripleOf(Path);
    for (const std::string &Gpu : Gpus)
      for (CompileMode Mode : Modes) {
        Task T = {Path, {{Triple, Gpu, ""}, Mode}, {}};
        for (const StopPoint &Stop : Points[Mode])
          if (xxh3_64bits(T.name() + Stop.Pass + utostr(Seed)) % OneIn == 0)
            T.At.push_back(Stop);
        if (!T.At.empty())
          Tasks.push_back(std::move(T));
      }
  }
  return Tasks;
}

static void print(const Task &T, const StageFault &Fault) {
  std::string Name =
      join_items(".", T.name(), Fault.After, Fault.Passes, "mir");
  // The verifier prints the whole function before its complaint.
  StringRef Cause = Fault.Cause;
  if (size_t At = Cause.find("*** Bad machine code"); At != StringRef::npos)
    Cause = Cause.substr(At);
  std::string Line = Cause.take_front(1000).str();
  replace(Line, '\n', ' ');
  outs() << Name << ": " << Line << '\n';
  if (!FaultFolder.empty())
    ExitOnError()(writeToOutput(FaultFolder + "/" + Name, [&](raw_ostream &OS) {
      OS << Fault.Reproducer;
      return Error::success();
    }));
}

int main(int Argc, const char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv);
  CheckOptions Options = {PassLists, External, Validates, Repeats, Seed};
  std::vector<Task> Tasks = chooseTasks();
  CheckCounts Total;
  size_t NumFaults = 0;
  runTasks(
      Tasks.size(),
      {.Jobs = Jobs ? Jobs : availableCores(), .Timeout = Seconds(600)},
      [&](size_t Index) {
        const Task &T = Tasks[Index];
        return checkDumps(T.Path, T.How, T.At, Options);
      },
      [&](size_t Index, Expected<CheckReport> Result) {
        CheckReport Report =
            Result ? std::move(*Result)
                   : CheckReport{{}, {{.Cause = toString(Result.takeError())}}};
        Total += Report.Counts;
        NumFaults += Report.Faults.size();
        for (const StageFault &Fault : Report.Faults)
          print(Tasks[Index], Fault);
        outs().flush();
      });
  outs() << formatv("{0} compilations ({1} fail by themselves), {2} dumps ({3} "
                    "equal to both neighbours), {4} results ({5} fail as "
                    "their input does, {6} unconfirmed), {7} faults\n",
                    Tasks.size(), Total.Uncompilable, Total.Dumps,
                    Total.Repeated, Total.Results, Total.Excused,
                    Total.Unconfirmed, NumFaults);
  return NumFaults > 0 || Total.Results == 0;
}
