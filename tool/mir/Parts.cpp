#include "tool/mir/Parts.h"

#include "tool/mir/ParserInput.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

using PartWork = function_ref<std::string(ParsedFile &)>;

struct Part {
  std::vector<unsigned> Functions;
  size_t Bytes = 0;
};

struct PartResult {
  /// What Work returned.
  std::string Packed;
  std::optional<Diagnostic> Failure;

  bool isInvalid() const { return Failure && Failure->IsInvalidInput; }
  auto fields() { return std::tie(Packed, Failure); }
};

} // namespace

/// Below this size a part costs more to start than sharing it out saves.
constexpr size_t SmallestPart = 24 << 10;
/// Parts of this size stay in the cache, and each reuses the last one's memory.
constexpr size_t UsualPart = 256 << 10;

/// Whatever its size, a function has tables with an entry for each of the GPU's
/// thousands of registers. They take as much room and time as this much text.
static size_t weightOf(const FunctionText &Function) {
  return Function.Text.size() + (4 << 10);
}

static std::vector<Part> splitIntoParts(const MirFile &File, unsigned Jobs,
                                        FunctionFilter Wanted) {
  Part All;
  StringSet<> Names;
  bool RepeatsName = false;
  for (auto [Index, Function] : enumerate(File.functions()))
    if (!Wanted || Wanted(Function)) {
      All.Functions.push_back(Index);
      All.Bytes += weightOf(Function);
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
    size_t Size = weightOf(File.functions()[Index]);
    if (Parts.back().Bytes != 0 &&
        Parts.back().Bytes + Size / 2 > All.Bytes / Count)
      Parts.emplace_back();
    Parts.back().Functions.push_back(Index);
    Parts.back().Bytes += Size;
  }
  return Parts;
}

static std::vector<PartResult> runParts(const MirFile &File,
                                        const GpuTarget &Target, unsigned Jobs,
                                        ArrayRef<Part> Parts, PartWork Work) {
  std::vector<PartResult> Results;
  // A part is freed when the next begins, so a worker never frees its last.
  std::optional<ParsedFile> Parsed;
  auto Run = [&](size_t I) -> PartResult {
    Parsed.reset();
    setActivity("reading the file");
    Error E =
        ParsedFile::parse(File, Target, Parts[I].Functions).moveInto(Parsed);
    if (!E)
      return {Work(*Parsed)};
    Diagnostic Failure = toDiagnostic(std::move(E));
    Failure.IsInvalidInput = true;
    return {"", std::move(Failure)};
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
  auto Tick = [&](size_t Finished, StringRef) {
    setActivity("working on part " + Twine(Finished + 1) + " of " +
                Twine(Parts.size()));
  };
  runTasks(Parts.size(), {.Jobs = Jobs, .Order = BiggestFirst, .Tick = Tick},
           Run, [&](size_t, Expected<PartResult> Result) {
             if (Error E = std::move(Result).moveInto(Results.emplace_back()))
               Results.back().Failure =
                   toDiagnostic(inFile(File.path(), std::move(E)));
           });
  return Results;
}

Expected<std::vector<std::string>>
detail::mapPackedParts(const MirFile &File, const GpuTarget &Target,
                       unsigned Jobs, PartWork Work, FunctionFilter Wanted,
                       InvalidFunctions *Invalid) {
  std::vector<Part> Parts = splitIntoParts(File, Jobs, Wanted);
  std::vector<PartResult> Results = runParts(File, Target, Jobs, Parts, Work);
  auto AnyIsInvalid = [&] {
    return any_of(Results, std::mem_fn(&PartResult::isInvalid));
  };
  // A part may need another, for a block address say. Only the whole file can
  // show that the input is bad.
  if (Parts.front().Functions.size() < File.functions().size() &&
      AnyIsInvalid()) {
    Part Whole;
    append_range(Whole.Functions, seq<unsigned>(File.functions().size()));
    Results = runParts(File, Target, Jobs, Whole, Work);
  }

  if (Invalid && AnyIsInvalid()) {
    std::vector<Part> Singles;
    for (const Part &Each : Parts)
      for (unsigned Index : Each.Functions)
        Singles.push_back({{Index}, File.functions()[Index].Text.size()});
    Results = runParts(File, Target, Jobs, Singles, Work);
    for (auto [Single, Result] : zip_equal(Singles, Results))
      if (Result.isInvalid())
        (*Invalid)[Single.Functions.front()] = *Result.Failure;
    erase_if(Results, std::mem_fn(&PartResult::isInvalid));
  }

  std::vector<std::string> Outputs;
  for (PartResult &Result : Results) {
    if (Result.Failure)
      return toError(std::move(*Result.Failure));
    Outputs.push_back(std::move(Result.Packed));
  }
  return Outputs;
}

Error readFunctions(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
                    FunctionFilter Wanted, InvalidFunctions *Invalid) {
  return mapParts(
             File, Target, Jobs, [](ParsedFile &) {}, Wanted, Invalid)
      .takeError();
}

} // namespace mirfix
