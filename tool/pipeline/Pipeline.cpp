#include "tool/pipeline/Pipeline.h"

#include "tool/mir/Parts.h"
#include "tool/pipeline/Stage.h"
#include "tool/support/Diagnostic.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {
namespace {

/// The text at some point in the pipeline.
struct Version {
  Version(StringRef Path, std::string Contents)
      : Text(std::move(Contents)), File(Path, Text) {}
  std::string Text;
  MirFile File;
};

class PipelineRun {
public:
  PipelineRun(const MirFile &Input, ArrayRef<GpuTarget> Targets,
              const PipelineOptions &Options)
      : Input(Input), Targets(Targets), Options(Options) {}

  Expected<PipelineResult> run(const Pipeline &Stages);
  Error readInput() const { return read(Input, nullptr); }

private:
  const MirFile &current();
  Error read(const MirFile &File, const MirFile *KnownValid) const;
  void apply(EditList Edits);
  Error runStage(const Stage &S);
  Error checkOutput();

  const MirFile &Input;
  ArrayRef<GpuTarget> Targets;
  const PipelineOptions &Options;
  PipelineResult Result;
  /// The input with Result's edits, if that has been needed.
  std::shared_ptr<Version> Edited;
  bool InputWasRead = false;
  /// The passes whose result LLVM has not read yet, and the text before them.
  std::vector<std::string> Unchecked;
  std::shared_ptr<Version> Checked;
};

} // namespace

const MirFile &PipelineRun::current() {
  if (Result.Edits.empty())
    return Input;
  if (!Edited)
    Edited = std::make_shared<Version>(Input.path(),
                                       applyEdits(Input.text(), Result.Edits));
  return Edited->File;
}

/// Has LLVM read the functions, less those that are as in a valid text.
Error PipelineRun::read(const MirFile &File, const MirFile *KnownValid) const {
  StringMap<StringRef> Known;
  if (KnownValid && KnownValid->ir() == File.ir())
    for (const FunctionText &Function : KnownValid->functions())
      Known[Function.Name] = Function.Text;
  return mapParts(
             File, Targets.front(), Options.Jobs,
             [](ParsedFile &) { return ""; },
             [&](const FunctionText &F) {
               return Known.lookup(F.Name) != F.Text;
             })
      .takeError();
}

void PipelineRun::apply(EditList Edits) {
  if (Edits.empty())
    return;
  Result.Edits = Result.Edits.empty()
                     ? std::move(Edits)
                     : composeEdits(Result.Edits, current().text(), Edits);
  Edited.reset();
}

Error PipelineRun::runStage(const Stage &S) {
  const MirFile &File = current();
  StageInput In = {
      File,         Targets, Options, OffRegions(File), OffsetMap(Result.Edits),
      Options.Limit};
  if (In.Budget)
    *In.Budget -= Result.Rewrites.size();
  Expected<PipelineResult> Own =
      S.Text               ? runTextStage(In, *S.Text, InputWasRead)
      : S.Rewrites.empty() ? runLLVMStage(In, S.LLVMPasses)
                           : runRewriteStage(In, S.Rewrites);
  if (!Own)
    return Own.takeError();
  // A file for an unsupported GPU passes through unread.
  InputWasRead |= !S.Text;

  // Our rewriting passes verify their result without reading it again.
  if (!Own->Edits.empty() && (S.Rewrites.empty() || Options.VerifyEach)) {
    if (Unchecked.empty())
      Checked = Edited;
    Unchecked.push_back(Own->Rewrites.empty() ? "llvm:" + S.LLVMPasses.back()
                                              : Own->Rewrites.back().Pass);
  }
  for (Rewrite &Made : Own->Rewrites)
    Made.Offset = In.Origin.original(Made.Offset);
  EditList Edits = std::exchange(Own->Edits, {});
  append(Result, std::move(*Own));
  apply(std::move(Edits));
  return Error::success();
}

Error PipelineRun::checkOutput() {
  if (!InputWasRead)
    if (Error E = readInput())
      return E;
  InputWasRead = true;
  if (Unchecked.empty())
    return Error::success();
  std::string Passes = join(std::exchange(Unchecked, {}), ", ");
  Error E = read(current(), Checked ? &Checked->File : &Input);
  if (!E)
    return E;
  return errorIn(Input.path(),
                 "LLVM cannot read the result of " + Passes +
                     ", so the file is left alone: " + causeOf(std::move(E)));
}

Expected<PipelineResult> PipelineRun::run(const Pipeline &Stages) {
  // Passes may then count on whole lines.
  StringRef Newline = Input.newline();
  bool EndsInMidLine = !Input.text().empty() && !Input.text().ends_with("\n");
  if (EndsInMidLine)
    apply({{Input.text().size(), 0, Newline.str()}});

  for (auto [Index, S] : enumerate(Stages)) {

    if (Error E = runStage(S))
      return E;
    // Text passes that follow each other are checked together.
    bool Continues =
        S.Text && Index + 1 < Stages.size() && Stages[Index + 1].Text;
    if (Options.VerifyEach || !Continues)
      if (Error E = checkOutput())
        return E;
  }
  if (Stages.empty())
    if (Error E = readInput())
      return E;

  if (EndsInMidLine && current().text().ends_with(Newline)) {
    apply({{current().text().size() - Newline.size(), Newline.size(), ""}});
    const TextEdit &Last = Result.Edits.back();
    if (Input.text().substr(Last.Offset, Last.Length) == Last.Text)
      Result.Edits.pop_back();
  }
  return std::move(Result);
}

Expected<PipelineResult> runPipeline(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options) {
  if (File.preamble().contains("mirfix:") && OffRegions(File).coversFile())
    return PipelineResult();
  std::vector<GpuTarget> Targets = findTargets(File, Options.Target);
  for (const GpuTarget &Target : Targets)
    if (!Target.isAmdgcn())
      return PipelineResult{.Unsupported = Target.Triple};

  // A RUN line may name a target that is meant to reject the file.
  std::string FirstError;
  for (size_t Tries = 0; Tries < Targets.size(); ++Tries) {
    PipelineRun Run(File, Targets, Options);
    Expected<PipelineResult> Result = Run.run(Passes);
    if (Result)
      return Result;
    Error Unreadable = Run.readInput();
    if (!Unreadable)
      return Result;
    consumeError(Result.takeError());
    std::string Message = toString(std::move(Unreadable));
    if (FirstError.empty())
      FirstError = Message;
    std::rotate(Targets.begin(), Targets.begin() + 1, Targets.end());
  }
  return createStringError(Twine(FirstError));
}

} // namespace mirfix
