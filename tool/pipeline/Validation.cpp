#include "tool/pipeline/Validation.h"

#include "tool/pipeline/PassGroup.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {

Expected<std::vector<FunctionVerdict>>
judgeChanges(const MirFile &File, ArrayRef<TextEdit> Edits,
             const PipelineOptions &Options, const ValidateOptions &With,
             FunctionFilter Only, ArrayRef<std::string> Unprovable) {
  std::string Text = applyEdits(File.text(), Edits);
  MirFile After(File.path(), Text);
  assert(After.functions().size() == File.functions().size() &&
         "no pass adds or removes a function");
  StringSet<> Edited;
  for (auto [Old, New] : zip(File.functions(), After.functions()))
    if (Old.Text != New.Text)
      Edited.insert(Old.Name);
  bool ChangesIR = File.ir() != After.ir();
  auto IsWanted = [&](const FunctionText &Function) {
    return (!Only || Only(Function)) &&
           (ChangesIR || Edited.contains(Function.Name));
  };
  Expected<std::vector<FunctionVerdict>> All =
      compareFiles(File, After,
                   {.Target = Options.Target,
                    .Jobs = Options.Jobs,
                    .Validator = With,
                    .Wanted = IsWanted,
                    .Unprovable = Unprovable});
  if (All)
    erase_if(*All, [&](const FunctionVerdict &Each) {
      return Each.Result.Is == Verdict::Identical &&
             !Edited.contains(Each.Name);
    });
  return All;
}

/// Bisects the rewrites of a function that differs.
static std::optional<Rewrite>
findCulprit(const MirFile &File, const Pipeline &Passes,
            const PipelineOptions &Options, const PipelineResult &Result,
            const ValidateOptions &With, const FunctionText &Function) {
  auto Own =
      to_vector<0>(make_filter_range(Result.Rewrites, [&](const Rewrite &R) {
        return R.Function == Function.Name;
      }));
  if (Options.ListsRewrites && Own.size() == 1)
    return Own.front();

  PipelineOptions Alone = Options;
  Alone.Selects = [&](StringRef Name) { return Name == Function.Name; };
  Alone.SkipsUnselected = true;
  Alone.ListsRewrites = true;
  Alone.ProvesEarly = false;
  auto RunUpTo = [&](size_t Limit) {
    Alone.Limit = Limit;
    return expectedToOptional(runPipeline(File, Passes, Alone));
  };
  std::optional<PipelineResult> All = RunUpTo(SIZE_MAX);
  if (!All || All->Rewrites.empty())
    return std::nullopt;
  auto IsOwn = [&](const FunctionText &Each) { return &Each == &Function; };
  size_t Last =
      *partition_point(seq(All->Rewrites.size() - 1), [&](size_t Index) {
        std::optional<PipelineResult> Some = RunUpTo(Index + 1);
        auto Verdicts = Some ? expectedToOptional(judgeChanges(
                                   File, Some->Edits, Options, With, IsOwn))
                             : std::nullopt;
        return !Verdicts || Verdicts->empty() ||
               Verdicts->front().Result.Is != Verdict::Differs;
      });
  return All->Rewrites[Last];
}

Expected<Validation> validateChanges(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options,
                                     const PipelineResult &Result,
                                     const ValidateOptions &With) {
  Validation Checked = {Result.Edits};
  Checked.Verdicts.assign(Result.Proved.size(), Verdict::Proved);
  StringSet<> Proved(from_range, Result.Proved);
  auto IsOpen = [&](const FunctionText &Function) {
    return !Proved.contains(Function.Name);
  };
  if (none_of(Result.Edits, [&](const TextEdit &Edit) {
        const FunctionText *Function = functionEditedBy(File, Edit);
        return !Function || IsOpen(*Function);
      }))
    return Checked;

  Expected<std::vector<FunctionVerdict>> All = judgeChanges(
      File, Result.Edits, Options, With, IsOpen, Result.Unprovable);
  if (!All)
    return All.takeError();
  StringSet<> Rejected;
  const FunctionText *Function = File.functions().begin();
  for (auto &[Name, Outcome, Failure] : *All) {
    Checked.Verdicts.push_back(Outcome.Is);
    if (Outcome.passes())
      continue;
    while (Function->Name != Name) // They come in the file's order.
      ++Function;
    Rejected.insert(Name);
    Checked.Rejected.push_back({Function, Outcome});
    if (Outcome.Is == Verdict::Differs)
      Checked.Rejected.back().Culprit =
          findCulprit(File, Passes, Options, Result, With, *Function);
  }
  if (Rejected.empty())
    return Checked;
  if (functionEditedBy(File, Result.Edits.front())) {
    dropEditsOf(File, Rejected, Checked.Edits);
    return Checked;
  }

  // The IR section has changed, and a function's old text may need what was
  // taken from it. So the passes run again, without the rejected functions.
  Checked.Edits.clear();
  auto IsSelected = [&](StringRef Name) {
    return !Options.Selects || Options.Selects(Name);
  };
  if (none_of(Rejected.keys(), IsSelected))
    return Checked;
  PipelineOptions Rest = Options;
  Rest.Selects = [&](StringRef Name) {
    return !Rejected.contains(Name) && IsSelected(Name);
  };
  Expected<PipelineResult> Again = runPipeline(File, Passes, Rest);
  if (!Again)
    return Again.takeError();
  Expected<Validation> Second =
      validateChanges(File, Passes, Rest, *Again, With);
  if (!Second)
    return Second.takeError();
  Checked.Edits = std::move(Second->Edits);
  for (RejectedChange &More : Second->Rejected)
    if (!Rejected.contains(More.Function->Name))
      Checked.Rejected.push_back(std::move(More));
  return Checked;
}

} // namespace mirfix
