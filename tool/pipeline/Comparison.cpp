#include "tool/pipeline/Comparison.h"

#include "tool/mir/Input.h"
#include "tool/mir/Translation.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {
namespace {

class FileComparison {
public:
  FileComparison(const MirFile &Before, const MirFile &After,
                 const ComparisonOptions &With)
      : Before(Before), After(After), With(With) {}

  Expected<std::vector<FunctionVerdict>> run();

private:
  Expected<std::vector<FunctionVerdict>>
  judgePart(const ParsedFile &Part, const GpuTarget &Target) const;
  Error judgeFor(const GpuTarget &Target, InvalidFunctions *Ignored);
  Error addUnpaired(ArrayRef<GpuTarget> Targets);

  const MirFile &Before, &After;
  const ComparisonOptions &With;
  bool HasManyTargets = false;
  StringMap<unsigned> IndexInAfter;
  MapVector<std::string, Verdict, StringMap<unsigned>> Verdicts;
};

} // namespace

/// How much a verdict matters when targets disagree.
static unsigned weightOf(const Verdict &V) {
  if (V.passes())
    return V.Is == Verdict::Identical ? 0 : 1;
  return V.Is == Verdict::Differs ? 3 : 2;
}

Expected<std::vector<FunctionVerdict>>
FileComparison::judgePart(const ParsedFile &Part,
                          const GpuTarget &Target) const {
  auto Judged =
      make_filter_range(Part.functions(), [&](const ParsedFunction &Old) {
        return !With.Wanted || With.Wanted(Old.Text);
      });
  std::vector<unsigned> Partners;
  for (const ParsedFunction &Old : Judged)
    if (auto Found = IndexInAfter.find(Old.Text.Name);
        Found != IndexInAfter.end())
      Partners.push_back(Found->second);
  sort(Partners);
  Expected<ParsedFile> Rewritten = ParsedFile::parse(After, Target, Partners);
  // A part may need another, for a block address say.
  if (!Rewritten && Partners.size() < After.functions().size()) {
    consumeError(Rewritten.takeError());
    Rewritten = ParsedFile::parse(After, Target);
  }
  if (!Rewritten) {
    Diagnostic Failure = toDiagnostic(Rewritten.takeError());
    if (HasManyTargets)
      Failure.Message += " (for " + describeTarget(Target) + ")";
    return toError(std::move(Failure));
  }

  std::vector<FunctionVerdict> Results;
  for (const ParsedFunction &Old : Judged) {
    setActivity("validating function '" + Old.Text.Name + "'");
    const ParsedFunction *New = Rewritten->find(Old.Text.Name);
    Results.push_back(
        {Old.Text.Name,
         New ? validate(Before, Old, After, *New, With.Validator)
             : Verdict{Verdict::Unknown,
                       "it is missing from " + After.path().str()}});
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
  for (std::vector<FunctionVerdict> &Part : *Parts)
    for (FunctionVerdict &Each : Part)
      if (Verdict &Worst = Verdicts[Each.Name];
          weightOf(Each.Result) > weightOf(Worst))
        Worst = std::move(Each.Result);
  return Error::success();
}

/// These are read only so that bad input does not pass for a missing function.
Error FileComparison::addUnpaired(ArrayRef<GpuTarget> Targets) {
  auto IsUnpaired = [&](const FunctionText &Function) {
    return !Verdicts.contains(Function.Name);
  };
  if (any_of(After.functions(), IsUnpaired))
    if (Error E = withValidTarget(After, Targets, [&](auto Order) {
          return readFunctions(After, Order.front(), With.Jobs, IsUnpaired);
        }))
      return E;
  for (const FunctionText &Function : After.functions())
    Verdicts.insert(
        {Function.Name,
         {Verdict::Unknown, "it is missing from " + Before.path().str()}});
  return Error::success();
}

Expected<std::vector<FunctionVerdict>> FileComparison::run() {
  for (auto [Index, Function] : enumerate(After.functions()))
    if (!IndexInAfter.try_emplace(Function.Name, Index).second)
      return After.errorAt(Function.Text,
                           "a second function named '" + Function.Name + "'");

  std::vector<GpuTarget> Targets = findTargets(Before, With.Target);
  HasManyTargets = Targets.size() > 1;
  if (Error E = withValidTarget(Before, Targets, [&](auto Order) -> Error {
        if (Error E = judgeFor(Order.front(), nullptr))
          return E;
        InvalidFunctions Ignored;
        for (const GpuTarget &Target : Order.drop_front())
          if (Error E = judgeFor(Target, &Ignored))
            return E;
        return Error::success();
      }))
    return E;
  if (!With.Wanted)
    if (Error E = addUnpaired(Targets))
      return E;

  // A function that could not be read is not missing.
  for (const MirFile *File : {&Before, &After})
    if (File->version().isForeign())
      for (const Diagnostic &Note : readingNotes(*File))
        if (!Note.Function.empty() &&
            (!With.Wanted || Verdicts.contains(Note.Function)))
          Verdicts[Note.Function] = {Verdict::Unknown, Note.Message};

  std::vector<FunctionVerdict> Results;
  for (auto &[Name, Result] : Verdicts)
    Results.push_back({Name, std::move(Result)});
  return Results;
}

Expected<std::vector<FunctionVerdict>> compareFiles(const MirFile &Before,
                                                    const MirFile &After,
                                                    ComparisonOptions With) {
  // With fewer runs, one command could miss a difference that another finds.
  With.Validator.IsThorough = true;
  return FileComparison(Before, After, With).run();
}

} // namespace mirfix
