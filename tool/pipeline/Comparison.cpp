#include "tool/pipeline/Comparison.h"

#include "passes/isa/Gpu.h"
#include "tool/mir/Input.h"
#include "tool/mir/ParserInput.h"
#include "tool/mir/Translation.h"
#include "tool/support/Workers.h"
#include "tool/syntax/RunLines.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {
namespace {

/// A function's verdict for one target.
struct Judged {
  FunctionVerdict Own;
  /// An attribute gives the second version another GPU than this target's.
  bool IsForOtherGpu = false;

  /// When targets disagree, the verdict with the highest weight counts.
  unsigned weight() const {
    const Verdict &V = Own.Result;
    return IsForOtherGpu                ? 0
           : Own.Failure                ? 6
           : V.Is == Verdict::Differs   ? 5
           : V.Is == Verdict::Unknown   ? 4
           : V.Is == Verdict::Agrees    ? 3
           : V.Is == Verdict::Identical ? 1
                                        : 2;
  }
  auto fields() { return std::tie(Own, IsForOtherGpu); }
};

class FileComparison {
public:
  FileComparison(const MirFile &Before, const MirFile &After,
                 const ComparisonOptions &With)
      : Before(Before), After(After), With(With),
        Unprovable(from_range, With.Unprovable) {
    this->With.Validator.FusesAny |=
        any_of(llcCalls(Before.text()), [](const LlcCall &Call) {
          return Call.value("fp-contract") == "fast";
        });
  }

  Expected<std::vector<FunctionVerdict>> run();

private:
  bool isWanted(const FunctionText &Function) const {
    return !With.Wanted || With.Wanted(Function);
  }
  Expected<ParsedFile> readAfter(const GpuTarget &Target,
                                 ArrayRef<unsigned> Indices) const;
  Judged judge(const ParsedFunction &Old, const ParsedFile &Rewritten) const;
  Expected<std::vector<Judged>> judgePart(const ParsedFile &Part,
                                          const GpuTarget &Target) const;
  Error judgeFor(const GpuTarget &Target, InvalidFunctions *Ignored);
  Error judgeAll(ArrayRef<GpuTarget> Targets);
  Error addUnpaired(ArrayRef<GpuTarget> Targets);
  std::vector<GpuTarget> chooseTargets() const;

  const MirFile &Before, &After;
  ComparisonOptions With;
  StringSet<> Unprovable;
  bool HasManyTargets = false;
  StringMap<unsigned> IndexInAfter;
  StringMap<Judged> Verdicts;
};

} // namespace

static FunctionVerdict unreadable(StringRef Name, Diagnostic Cause) {
  std::string Where = Cause.Path;
  if (Cause.Where.Line)
    Where += ":" + std::to_string(Cause.Where.Line);
  return {
      Name.str(),
      {Verdict::Unknown, "it can't be read: " + Where + ": " + Cause.Message},
      std::move(Cause)};
}

static FunctionVerdict missing(StringRef Name, const MirFile &From) {
  return {Name.str(),
          {Verdict::Unknown, "it is missing from " + From.path().str()}};
}

Expected<ParsedFile>
FileComparison::readAfter(const GpuTarget &Target,
                          ArrayRef<unsigned> Indices) const {
  Expected<ParsedFile> Read = ParsedFile::parse(After, Target, Indices);
  if (Read)
    return Read;
  Diagnostic Failure = toDiagnostic(Read.takeError());
  if (Indices.size() < After.functions().size() && mayNeedEachOther(After))
    if (auto Whole = expectedToOptional(ParsedFile::parse(After, Target)))
      return std::move(*Whole);
  if (HasManyTargets)
    Failure.Message += " (for " + describeTarget(Target) + ")";
  return toError(std::move(Failure));
}

Judged FileComparison::judge(const ParsedFunction &Old,
                             const ParsedFile &Rewritten) const {
  setActivity("validating function '" + Old.Text.Name + "'");
  const ParsedFunction *New = Rewritten.find(Old.Text.Name);
  if (!New)
    return {missing(Old.Text.Name, After)};
  const TargetSubtargetInfo &First = Old.MF.getSubtarget(),
                            &Second = New->MF.getSubtarget();
  ValidateOptions Own = With.Validator;
  if (Own.Method == ValidateMethod::ProofThenRuns &&
      Unprovable.contains(Old.Text.Name))
    Own.Method = ValidateMethod::Runs;
  return {{Old.Text.Name, validate(Before, Old, After, *New, Own)},
          First.getCPU() != Second.getCPU() ||
              Gpu(First).waveSize() != Gpu(Second).waveSize()};
}

Expected<std::vector<Judged>>
FileComparison::judgePart(const ParsedFile &Part,
                          const GpuTarget &Target) const {
  auto Olds =
      make_filter_range(Part.functions(), [&](const ParsedFunction &Old) {
        return isWanted(Old.Text);
      });
  std::vector<unsigned> Partners;
  for (const ParsedFunction &Old : Olds)
    if (auto Found = IndexInAfter.find(Old.Text.Name);
        Found != IndexInAfter.end())
      Partners.push_back(Found->second);
  sort(Partners);
  std::optional<ParsedFile> Together;
  if (Error E = readAfter(Target, Partners).moveInto(Together)) {
    if (!With.AllowsUnreadable)
      return E;
    consumeError(std::move(E));
  }

  std::vector<Judged> Results;
  for (const ParsedFunction &Old : Olds) {
    if (!IndexInAfter.contains(Old.Text.Name))
      Results.push_back({missing(Old.Text.Name, After)});
    else if (Together)
      Results.push_back(judge(Old, *Together));
    else if (Expected<ParsedFile> Alone =
                 readAfter(Target, IndexInAfter.at(Old.Text.Name)))
      Results.push_back(judge(Old, *Alone));
    else
      Results.push_back(
          {unreadable(Old.Text.Name, toDiagnostic(Alone.takeError()))});
  }
  return Results;
}

Error FileComparison::judgeFor(const GpuTarget &Target,
                               InvalidFunctions *Ignored) {
  auto Parts = mapParts(
      Before, Target, With.Jobs,
      [&](ParsedFile &Part) { return judgePart(Part, Target); }, With.Wanted,
      Ignored);
  if (!Parts)
    return Parts.takeError();
  for (std::vector<Judged> &Part : *Parts)
    for (Judged &Each : Part)
      if (auto [Worst, IsNew] = Verdicts.try_emplace(Each.Own.Name, Each);
          Each.weight() > Worst->second.weight())
        Worst->second = std::move(Each);
  return Error::success();
}

Error FileComparison::judgeAll(ArrayRef<GpuTarget> Targets) {
  InvalidFunctions Invalid;
  if (Error E = withValidTarget(Before, Targets, [&](auto Order) -> Error {
        for (const GpuTarget &Target : Order) {
          InvalidFunctions Ignored;
          bool MustRead = !With.AllowsUnreadable && &Target == Order.begin();
          if (Error E = judgeFor(Target, MustRead ? nullptr : &Ignored))
            return E;
          Invalid.merge(Ignored);
        }
        return Error::success();
      }))
    return E;
  for (auto &[Index, Cause] : Invalid) {
    StringRef Name = Before.functions()[Index].Name;
    if (isWanted(Before.functions()[Index]))
      Verdicts.try_emplace(Name, Judged{unreadable(Name, std::move(Cause))});
  }
  return Error::success();
}

/// These are read only so that bad input does not pass for a missing function.
Error FileComparison::addUnpaired(ArrayRef<GpuTarget> Targets) {
  auto IsUnpaired = [&](const FunctionText &Function) {
    return !Verdicts.contains(Function.Name) && isWanted(Function);
  };
  InvalidFunctions Invalid;
  if (any_of(After.functions(), IsUnpaired))
    if (Error E = withValidTarget(After, Targets, [&](auto Order) {
          return readFunctions(After, Order.front(), With.Jobs, IsUnpaired,
                               With.AllowsUnreadable ? &Invalid : nullptr);
        }))
      return E;
  for (auto [Index, Function] : enumerate(After.functions()))
    if (IsUnpaired(Function))
      Verdicts[Function.Name] = {Invalid.contains(Index)
                                     ? unreadable(Function.Name, Invalid[Index])
                                     : missing(Function.Name, Before)};
  return Error::success();
}

/// Those of the first file, unless it names no GPU.
std::vector<GpuTarget> FileComparison::chooseTargets() const {
  bool NamesGpu = !runLineTargets(Before.text()).empty() ||
                  Before.ir().contains("\"target-cpu\"");
  return findTargets(NamesGpu || Before.path() == After.path() ? Before : After,
                     With.Target);
}

Expected<std::vector<FunctionVerdict>> FileComparison::run() {
  for (auto [Index, Function] : enumerate(After.functions()))
    if (!IndexInAfter.try_emplace(Function.Name, Index).second)
      return After.errorAt(Function.Text,
                           "a second function named '" + Function.Name + "'");

  std::vector<GpuTarget> Targets = chooseTargets();
  HasManyTargets = Targets.size() > 1;
  if (Error E = judgeAll(Targets))
    return E;
  if (With.AllowsUnreadable || !With.Wanted)
    if (Error E = addUnpaired(Targets))
      return E;

  // A function that could not be read is not missing.
  for (const MirFile *File : {&Before, &After})
    if (File->version().isForeign())
      for (const Diagnostic &Note : readingNotes(*File))
        if (!Note.Function.empty() &&
            (!With.Wanted || Verdicts.contains(Note.Function)))
          Verdicts[Note.Function] = {
              {Note.Function, {Verdict::Unknown, Note.Message}}};

  std::vector<FunctionVerdict> Results;
  for (const FunctionText &Function :
       concat<const FunctionText>(Before.functions(), After.functions()))
    if (auto Found = Verdicts.find(Function.Name); Found != Verdicts.end()) {
      Results.push_back(std::move(Found->second.Own));
      Verdicts.erase(Found);
    }
  // If no function can be read, the file or its target is most likely at fault.
  if (!Results.empty() && all_of(Results, [](const FunctionVerdict &Each) {
        return Each.Failure.has_value();
      }))
    return toError(std::move(*Results.front().Failure));
  return Results;
}

Expected<std::vector<FunctionVerdict>>
compareFiles(const MirFile &Before, const MirFile &After,
             const ComparisonOptions &With) {
  return FileComparison(Before, After, With).run();
}

} // namespace mirfix
