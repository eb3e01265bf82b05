#include "tool/pipeline/Validation.h"

#include "tool/commands/Findings.h"
#include "tool/mir/Parts.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

struct Judged {
  unsigned Function;
  Verdict Outcome;

  auto fields() { return std::tie(Function, Outcome); }
};

struct Validator {
  Expected<std::vector<Judged>> judge(ArrayRef<TextEdit> Edits) const;
  Expected<std::vector<Judged>> judgeFor(const GpuTarget &Target,
                                         const MirFile &After) const;
  std::optional<Rewrite> blame(const FunctionText &Function) const;
  void report(const Judged &Failed, std::string &Report) const;

  const MirFile &File;
  const Pipeline &Passes;
  const PipelineOptions &Options;
  const PipelineResult &Result;
  const ValidateOptions &With;
};

} // namespace

/// No pass adds, removes or reorders functions, so indices serve both files.
Expected<std::vector<Judged>> Validator::judgeFor(const GpuTarget &Target,
                                                  const MirFile &After) const {
  auto IndexOf = [&](const FunctionText &F) -> unsigned {
    return &F - After.functions().data();
  };
  auto IsChanged = [&](const FunctionText &F) {
    return F.Text != File.functions()[IndexOf(F)].Text;
  };
  auto JudgePart = [&](ParsedFile &New) -> Expected<std::string> {
    auto Indices = to_vector(
        map_range(New.functions(), [&](auto &F) { return IndexOf(F.Text); }));
    Expected<ParsedFile> Old = ParsedFile::parse(File, Target, Indices);
    if (!Old) {
      consumeError(Old.takeError()); // These may need the other functions.
      Old = ParsedFile::parse(File, Target);
    }
    if (!Old)
      return Old.takeError();
    std::vector<Judged> All;
    for (const ParsedFunction &F : New.functions()) {
      setActivity("validating function '" + F.Text.Name + "'");
      if (IsChanged(F.Text))
        All.push_back({IndexOf(F.Text), validate(File, *Old->find(F.Text.Name),
                                                 After, F, With)});
    }
    return encode(std::move(All));
  };
  Expected<std::vector<std::string>> Parts =
      mapParts(After, Target, Options.Jobs, JudgePart, IsChanged);
  if (!Parts)
    return Parts.takeError();
  std::vector<Judged> All;
  for (const std::string &Part : *Parts)
    append_range(All, decode<std::vector<Judged>>(Part));
  return All;
}

/// Uses the first target for which LLVM reads the file, as the pipeline does.
Expected<std::vector<Judged>> Validator::judge(ArrayRef<TextEdit> Edits) const {
  std::string Text = applyEdits(File.text(), Edits);
  MirFile After(File.path(), Text);
  std::vector<GpuTarget> Targets = findTargets(File, Options.Target);
  for (const GpuTarget &Target : drop_end(Targets))
    if (auto All = expectedToOptional(judgeFor(Target, After)))
      return std::move(*All);
  return judgeFor(Targets.back(), After);
}

/// Bisects to a rewrite before which the function agrees and after which it
/// differs.
std::optional<Rewrite> Validator::blame(const FunctionText &Function) const {
  auto Own =
      to_vector<0>(make_filter_range(Result.Rewrites, [&](const Rewrite &R) {
        return R.Function == Function.Name;
      }));
  if (Own.size() == 1)
    return Own.front();

  PipelineOptions Alone = Options;
  Alone.Selects = [&](StringRef Name) { return Name == Function.Name; };
  Alone.SkipsUnselected = true;
  auto RunUpTo = [&](size_t Limit) {
    Alone.Limit = Limit;
    return expectedToOptional(runPipeline(File, Passes, Alone));
  };
  std::optional<PipelineResult> All = RunUpTo(SIZE_MAX);
  if (!All || All->Rewrites.empty())
    return std::nullopt;
  size_t Last =
      *partition_point(seq(All->Rewrites.size() - 1), [&](size_t Index) {
        std::optional<PipelineResult> Some = RunUpTo(Index + 1);
        auto Verdicts =
            Some ? expectedToOptional(judge(Some->Edits)) : std::nullopt;
        return !Verdicts || Verdicts->empty() ||
               Verdicts->front().Outcome.Is != Verdict::Differs;
      });
  return All->Rewrites[Last];
}

void Validator::report(const Judged &Failed, std::string &Report) const {
  const FunctionText &Function = File.functions()[Failed.Function];
  bool Differs = Failed.Outcome.Is == Verdict::Differs;
  Position Where = File.positionOf(Function.place());
  raw_string_ostream(Report)
      << File.path() << ':' << Where.Line << ':' << Where.Column << ": "
      << (Differs ? "error: " : "warning: ") << Function.Name << ": "
      << Failed.Outcome.text() << '\n';
  if (std::optional<Rewrite> Culprit = Differs ? blame(Function) : std::nullopt)
    addFinding(Report, OutputFormat::Text,
               {Finding::Note, File.path(),
                File.positionOf(File.text().substr(Culprit->Offset)),
                Function.Name, "the rewrite at fault: " + Culprit->What, "pass",
                Culprit->Pass});
}

Expected<Validation> validateChanges(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options,
                                     const PipelineResult &Result,
                                     const ValidateOptions &With) {
  Validation Checked = {Result.Edits};
  if (Result.Edits.empty())
    return Checked;
  Validator V = {File, Passes, Options, Result, With};
  Expected<std::vector<Judged>> All = V.judge(Result.Edits);
  if (!All)
    return All.takeError();
  StringSet<> Refused;
  for (const Judged &One : *All) {
    ++Checked.Counts[One.Outcome.Is];
    Checked.Code = worstOf(Checked.Code, One.Outcome.exitCode());
    if (!One.Outcome.passes()) {
      Refused.insert(File.functions()[One.Function].Name);
      V.report(One, Checked.Report);
    }
  }

  // A function's old text may need what was taken from the IR section, and then
  // all the edits depend on each other.
  bool ChangesIR = !File.functionAt(Result.Edits.front().Offset);
  erase_if(Checked.Edits, [&](const TextEdit &Edit) {
    const FunctionText *Function = File.functionAt(Edit.Offset);
    return Function ? Refused.contains(Function->Name) : false;
  });
  if (Refused.empty() || !ChangesIR)
    return Checked;
  PipelineOptions Rest = Options;
  Rest.Selects = [&](StringRef Name) {
    return !Refused.contains(Name) &&
           (!Options.Selects || Options.Selects(Name));
  };
  Expected<PipelineResult> Again = runPipeline(File, Passes, Rest);
  if (!Again)
    return Again.takeError();
  Expected<Validation> Second =
      validateChanges(File, Passes, Rest, *Again, With);
  if (!Second)
    return Second.takeError();
  Checked.Edits = std::move(Second->Edits);
  Checked.Report += Second->Report;
  Checked.Code = worstOf(Checked.Code, Second->Code);
  return Checked;
}

} // namespace mirfix
