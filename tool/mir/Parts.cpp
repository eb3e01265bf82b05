#include "tool/mir/Parts.h"

#include "tool/mir/ParserInput.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

#include <numeric>

namespace mirfix {
namespace {

using PartWork = function_ref<Expected<std::string>(ParsedFile &)>;

struct Part {
  std::vector<unsigned> Functions;
  size_t Bytes = 0;
};

struct PartResult {
  enum { Done, Unreadable, Failed } Status = Done;
  /// What Work returned, or the error.
  std::string Text;

  auto fields() { return std::tie(Status, Text); }
};

} // namespace

/// Below this size a part costs more to start than sharing it out saves.
constexpr size_t SmallestPart = 24 << 10;
/// Parts of this size stay in the cache, and each reuses the last one's memory.
constexpr size_t UsualPart = 256 << 10;

static std::vector<Part>
splitIntoParts(const MirFile &File, unsigned Jobs,
               function_ref<bool(const FunctionText &)> Wanted) {
  Part All;
  StringSet<> Names;
  bool RepeatsName = false;
  for (auto [Index, Function] : enumerate(File.functions()))
    if (!Wanted || Wanted(Function)) {
      All.Functions.push_back(Index);
      All.Bytes += Function.Text.size();
      RepeatsName |= !Names.insert(Function.Name).second;
    }
  size_t Count = std::min<size_t>(Jobs, All.Bytes / SmallestPart);
  if (All.Bytes > UsualPart)
    Count = std::max(Count,
                     All.Bytes / std::max(UsualPart, 8 * sharedIRSize(File)));
  // The parser can refuse a repeated name only if it sees both.
  if (Count <= 1 || RepeatsName)
    return {All};

  std::vector<Part> Parts(1);
  for (unsigned Index : All.Functions) {
    size_t Size = File.functions()[Index].Text.size();
    if (Parts.back().Bytes != 0 &&
        Parts.back().Bytes + Size / 2 > All.Bytes / Count)
      Parts.emplace_back();
    Parts.back().Functions.push_back(Index);
    Parts.back().Bytes += Size;
  }
  return Parts;
}

static PartResult runPart(const MirFile &File, const GpuTarget &Target,
                          ArrayRef<unsigned> Functions, PartWork Work) {
  setActivity("reading the file");
  Expected<ParsedFile> Parsed = ParsedFile::parse(File, Target, Functions);
  if (!Parsed)
    return {PartResult::Unreadable, toString(Parsed.takeError())};
  Expected<std::string> Output = Work(*Parsed);
  if (!Output)
    return {PartResult::Failed, toString(Output.takeError())};
  return {PartResult::Done, std::move(*Output)};
}

static std::vector<PartResult> runParts(const MirFile &File,
                                        const GpuTarget &Target, unsigned Jobs,
                                        ArrayRef<Part> Parts, PartWork Work) {
  std::vector<PartResult> Results;
  auto Run = [&](size_t I) {
    return runPart(File, Target, Parts[I].Functions, Work);
  };
  if (Jobs == 1 || Parts.size() == 1) {
    for (size_t I : seq(Parts.size()))
      Results.push_back(Run(I));
    return Results;
  }
  auto BiggestFirst = to_vector(seq(Parts.size()));
  stable_sort(BiggestFirst, [&](size_t A, size_t B) {
    return Parts[A].Bytes > Parts[B].Bytes;
  });
  runTasks(
      Parts.size(), Jobs, [&](size_t I) { return encode(Run(I)); },
      [&](size_t, const TaskResult &Task) {
        Results.push_back(
            Task.Crash ? PartResult{PartResult::Failed,
                                    toString(errorIn(File.path(), *Task.Crash))}
                       : decode<PartResult>(Task.Output));
      },
      BiggestFirst,
      [&](size_t Finished, StringRef) {
        setActivity("working on part " + Twine(Finished + 1) + " of " +
                    Twine(Parts.size()));
      });
  return Results;
}

Expected<std::vector<std::string>>
mapParts(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
         PartWork Work, function_ref<bool(const FunctionText &)> Wanted) {
  std::vector<Part> Parts = splitIntoParts(File, Jobs, Wanted);
  std::vector<PartResult> Results = runParts(File, Target, Jobs, Parts, Work);
  // A part may need another, for a block address say. Only the whole file can
  // show that the input is bad.
  if (Parts.front().Functions.size() < File.functions().size() &&
      any_of(Results, [](const PartResult &Result) {
        return Result.Status == PartResult::Unreadable;
      }))
    Results = {runPart(
        File, Target, to_vector(seq<unsigned>(File.functions().size())), Work)};

  std::vector<std::string> Outputs;
  for (PartResult &Result : Results) {
    if (Result.Status != PartResult::Done)
      return createStringError(Twine(Result.Text));
    Outputs.push_back(std::move(Result.Text));
  }
  return Outputs;
}

Expected<std::vector<std::string>>
mapFunctions(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
             function_ref<std::string(const ParsedFunction &)> Work) {
  Expected<std::vector<std::string>> Parts =
      mapParts(File, Target, Jobs, [&](ParsedFile &Parsed) {
        std::vector<std::string> Outputs;
        for (const ParsedFunction &Function : Parsed.functions())
          Outputs.push_back(Work(Function));
        return encode(std::move(Outputs));
      });
  if (!Parts)
    return Parts.takeError();
  std::vector<std::string> Outputs;
  for (const std::string &Encoded : *Parts)
    for (std::string &Output : decode<std::vector<std::string>>(Encoded))
      Outputs.push_back(std::move(Output));
  return Outputs;
}

} // namespace mirfix
