#include "tool/pipeline/Pipeline.h"

#include "tool/mir/Input.h"
#include "tool/mir/ParserInput.h"
#include "tool/pipeline/OtherTargets.h"
#include "tool/pipeline/PassGroup.h"
#include "tool/support/Diagnostic.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// The text at some point in the pipeline.
struct EditedText {
  EditedText(StringRef Path, std::string Contents)
      : Text(std::move(Contents)), File(Path, Text) {}
  std::string Text;
  MirFile File;
};

class PipelineRun {
public:
  PipelineRun(const MirFile &Input, ArrayRef<GpuTarget> Targets,
              const PipelineOptions &Options)
      : Input(Input), Targets(Targets), Options(Options) {}

  /// An error has IsInvalidInput only if the input is not valid for the first
  /// target.
  Expected<PipelineResult> run(const Pipeline &Groups);

private:
  const MirFile &current();
  void apply(EditList Edits);
  Error readInput();
  Error runGroup(const PassGroup &Group);
  Error checkOutput(bool ForAllTargets);
  Error runGroups(const Pipeline &Groups);

  const MirFile &Input;
  ArrayRef<GpuTarget> Targets;
  const PipelineOptions &Options;
  PipelineResult Result;
  /// The input with Result's edits, if that has been needed.
  std::shared_ptr<EditedText> Edited;
  Reading Read;
  /// The passes whose result LLVM has not read yet, and the text before them.
  std::vector<std::string> Unchecked;
  std::shared_ptr<EditedText> Checked;
};

} // namespace

const MirFile &PipelineRun::current() {
  if (Result.Edits.empty())
    return Input;
  if (!Edited)
    Edited = std::make_shared<EditedText>(
        Input.path(), applyEdits(Input.text(), Result.Edits));
  return Edited->File;
}

void PipelineRun::apply(EditList Edits) {
  if (Edits.empty())
    return;
  Result.Edits = Result.Edits.empty()
                     ? std::move(Edits)
                     : composeEdits(Result.Edits, current().text(), Edits);
  Edited.reset();
}

Error PipelineRun::readInput() {
  return readFunctions(Input, Targets.front(), Options.Jobs);
}

Error PipelineRun::runGroup(const PassGroup &Group) {
  const MirFile &File = current();
  GroupInput In = {
      File,         Targets, Options, OffRegions(File), OffsetMap(Result.Edits),
      Options.Limit};
  if (In.Budget) {
    assert(Result.Rewrites.size() <= *In.Budget && "the limit was passed");
    *In.Budget -= Result.Rewrites.size();
  }
  const auto *Text = std::get_if<const TextPass *>(&Group);
  const auto *Ours = std::get_if<RewritePassList>(&Group);
  const auto *LLVMs = std::get_if<LLVMPassList>(&Group);
  Expected<PipelineResult> Own = Text   ? runTextPass(In, **Text, Read)
                                 : Ours ? runRewritePasses(In, *Ours)
                                 : Options.Compiler
                                     ? runExternalPasses(In, *LLVMs)
                                     : runLLVMPasses(In, *LLVMs);
  if (!Own)
    return Own.takeError();
  // A file for an unsupported GPU passes through unread.
  if (!Text)
    Read = {.InputWasRead = true};

  // Our rewriting passes verify their result without reading it again.
  if (!Own->Edits.empty() && (!Ours || Options.VerifyEach)) {
    if (Unchecked.empty())
      Checked = Edited;
    Unchecked.push_back(LLVMs && Own->Rewrites.empty()
                            ? "llvm:" + LLVMs->back()
                            : Own->Rewrites.back().Pass);
  }
  for (Rewrite &Made : concat<Rewrite>(Own->Rewrites, Own->Notes))
    Made.Offset = In.Origin.original(Made.Offset);
  EditList Edits = std::exchange(Own->Edits, {});
  append(Result, std::move(*Own));
  apply(std::move(Edits));
  return Error::success();
}

Error PipelineRun::checkOutput(bool ForAllTargets) {
  if (!Read.InputWasRead)
    if (Error E = readInput())
      return E;
  Read.InputWasRead = true;
  if (Unchecked.empty())
    return Error::success();
  std::string Passes = join(std::exchange(Unchecked, {}), ", ");
  auto Refuse = [&](const Twine &For, const Diagnostic &Failure) {
    if (!Failure.IsInvalidInput)
      return toError(Failure);
    return errorIn(Input.path(),
                   "LLVM cannot read the result of " + Passes + For +
                       ", so the file is left alone: " + Failure.Message);
  };

  const MirFile &Before = Checked ? Checked->File : Input, &After = current();
  if (Before.functions().size() != After.functions().size())
    return Refuse("", {.Message = "it has another number of functions",
                       .IsInvalidInput = true});
  bool ChangesIR = Before.ir() != After.ir();
  auto ChangedIn = [&](const MirFile &File) {
    return [&](const FunctionText &Function) {
      unsigned Index = indexOf(File, Function);
      return ChangesIR ||
             Before.functions()[Index].Text != After.functions()[Index].Text;
    };
  };
  if (Error E =
          readFunctions(After, Targets.front(), Options.Jobs, ChangedIn(After)))
    return Refuse("", toDiagnostic(std::move(E)));
  if (!ForAllTargets)
    return Error::success();
  for (const GpuTarget &Target : Targets.drop_front()) {
    Expected<InvalidFunctions> Broken = findBrokenFunctions(
        Before, After, Target, Options.Jobs, ChangedIn(Before));
    if (!Broken)
      return Broken.takeError();
    if (!Broken->empty())
      return Refuse(" for " + describeTarget(Target), Broken->begin()->second);
  }
  return Error::success();
}

Error PipelineRun::runGroups(const Pipeline &Groups) {
  auto IsText = [&](size_t Index) {
    return Index < Groups.size() &&
           std::holds_alternative<const TextPass *>(Groups[Index]);
  };
  for (auto [Index, Group] : enumerate(Groups)) {
    if (Error E = runGroup(Group))
      return E;
    // Text passes that follow each other are checked together. The other kinds
    // see to the other targets themselves.
    if (Options.VerifyEach || !IsText(Index) || !IsText(Index + 1))
      if (Error E = checkOutput(/*ForAllTargets=*/IsText(Index)))
        return E;
  }
  return Groups.empty() ? readInput() : Error::success();
}

Expected<PipelineResult> PipelineRun::run(const Pipeline &Groups) {
  // Passes may then count on whole lines.
  StringRef Newline = Input.newline();
  bool EndsInMidLine = !Input.text().empty() && !Input.text().ends_with("\n");
  if (EndsInMidLine)
    apply({{Input.text().size(), 0, Newline.str()}});

  if (Error E = runGroups(Groups)) {
    Diagnostic Failure = toDiagnostic(std::move(E));
    // Bad input may have shown as some later failure, or at a shifted line.
    if (!Failure.IsInvalidInput || !Result.Edits.empty()) {
      if (Error Invalid = readInput())
        return Invalid;
      Failure.IsInvalidInput = false;
    }
    return toError(std::move(Failure));
  }

  if (EndsInMidLine && current().text().ends_with(Newline)) {
    apply({{current().text().size() - Newline.size(), Newline.size(), ""}});
    const TextEdit &Last = Result.Edits.back();
    if (Input.text().substr(Last.Offset, Last.Length) == Last.Text)
      Result.Edits.pop_back();
  }
  return std::move(Result);
}

/// Whether the function that one target has refused is invalid for this one
/// too, as it mostly is. The rest of the file then need not be read again.
static bool isRefusedAgain(const MirFile &File, const Diagnostic &Refusal,
                           const GpuTarget &Target) {
  if (!Refusal.Where.Line || mayNeedEachOther(File))
    return false;
  const FunctionText *Function =
      File.functionAt(LineTable(File.text()).offset(Refusal.Where));
  return Function &&
         errorToBool(ParsedFile::parse(File, Target, indexOf(File, *Function))
                         .takeError());
}

Expected<PipelineResult> runPipeline(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options) {
  if (OffRegions(File).coversFile())
    return PipelineResult();
  if (Error E = checkMarkers(File))
    return E;
  std::vector<GpuTarget> Targets = findTargets(File, Options.Target);
  for (const GpuTarget &Target : Targets)
    if (!Target.isAmdgcn())
      return PipelineResult{.Unsupported = Target.Triple,
                            .OtherGpu = firstSupportedGpu(Targets)};

  PipelineResult Result;
  std::optional<Diagnostic> Failure;
  auto RunFor = [&](ArrayRef<GpuTarget> Order) -> Error {
    if (Failure && isRefusedAgain(File, *Failure, Order.front()))
      return toError(*Failure);
    Error E = PipelineRun(File, Order, Options).run(Passes).moveInto(Result);
    if (!E)
      return E;
    Failure = toDiagnostic(std::move(E));
    return toError(*Failure);
  };
  if (Error E = withValidTarget(File, Targets, RunFor))
    return E;
  return Result;
}

} // namespace mirfix
