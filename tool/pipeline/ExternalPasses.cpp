// Has the user's llc run LLVM's passes, and merges what they change into the
// text.

#include "tool/mir/Input.h"
#include "tool/mir/Parts.h"
#include "tool/pipeline/Llc.h"
#include "tool/pipeline/Merge.h"
#include "tool/pipeline/PassGroup.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

class ExternalRun {
public:
  explicit ExternalRun(const GroupInput &In)
      : In(In), Readable(repairedForLlc(In.File.text())) {}

  Error runOn(const FunctionText &Function, ArrayRef<std::string> Passes);

  PipelineResult Result;

private:
  /// What llc prints for the whole file.
  struct Printed {
    std::string Text;
    StringMap<FunctionText> Functions;
  };

  Expected<const FunctionText &> after(ArrayRef<std::string> Passes,
                                       const GpuTarget &Target,
                                       const FunctionText &Function);
  Expected<const GpuTarget *> findDifferingTarget(ArrayRef<std::string> Passes,
                                                  const FunctionText &Function,
                                                  StringRef Body);

  const GroupInput &In;
  std::string Readable;
  /// By llc's flags.
  StringMap<Printed> Outputs;
};

} // namespace

Expected<const FunctionText &>
ExternalRun::after(ArrayRef<std::string> Passes, const GpuTarget &Target,
                   const FunctionText &Function) {
  LlcFlags Flags = LlcFlags(Target).with(
      "run-pass", Passes.empty() ? "none" : join(Passes, ","));
  if (!Outputs.contains(Flags.text())) {
    setActivity("running llc " + Flags.text());
    Expected<std::string> Text =
        In.Options.Compiler->output(Flags, {In.File.path(), Readable, true});
    if (!Text) {
      Diagnostic Failure = toDiagnostic(Text.takeError());
      Failure.IsInvalidInput = Passes.empty();
      if (!Passes.empty())
        Failure.Message += " (in " + printLLVMPasses(Passes) + ")";
      return toError(std::move(Failure));
    }
    Printed &New = Outputs[Flags.text()];
    New.Text = std::move(*Text);
    MirFile Outline("", New.Text);
    for (const FunctionText &Each : Outline.functions())
      New.Functions[Each.Name] = Each;
  }
  const StringMap<FunctionText> &All = Outputs[Flags.text()].Functions;
  if (auto Found = All.find(Function.Name); Found != All.end())
    return Found->second;
  return In.File.errorAt(Function.place(), In.Options.Compiler->name() +
                                               " does not print function '" +
                                               Function.Name + "'");
}

/// Another target that accepts the input, and for which the result is another.
Expected<const GpuTarget *>
ExternalRun::findDifferingTarget(ArrayRef<std::string> Passes,
                                 const FunctionText &Function, StringRef Body) {
  for (const GpuTarget &Target : In.Targets.drop_front()) {
    if (errorToBool(after({}, Target, Function).takeError()))
      continue;
    Expected<const FunctionText &> Other = after(Passes, Target, Function);
    if (!Other)
      return Other.takeError();
    if (Other->Body != Body)
      return &Target;
  }
  return nullptr;
}

Error ExternalRun::runOn(const FunctionText &Function,
                         ArrayRef<std::string> Passes) {
  size_t First = Result.Rewrites.size();
  size_t Offset = In.File.offsetOf(Function.place());
  const GpuTarget &Target = In.Targets.front();
  std::vector<std::string> Chosen;
  std::vector<const FunctionText *> Versions;
  auto AddVersion = [&]() -> Error {
    Expected<const FunctionText &> Version = after(Chosen, Target, Function);
    if (Version)
      Versions.push_back(&*Version);
    return Version.takeError();
  };
  if (Error E = AddVersion())
    return E;
  for (const std::string &Name : Passes) {
    if (!In.permits("llvm:" + Name, Function.place(), Result.Rewrites.size()))
      continue;
    Chosen.push_back(Name);
    Result.Rewrites.push_back({"llvm:" + Name, "", Function.Name, Offset});
    if (Error E = AddVersion())
      return E;
  }
  if (Versions.front()->Text == Versions.back()->Text)
    return Error::success();

  Expected<const GpuTarget *> Differing =
      findDifferingTarget(Chosen, Function, Versions.back()->Body);
  if (!Differing)
    return Differing.takeError();
  if (*Differing) {
    Result.Notes.push_back(
        {printLLVMPasses(Chosen),
         formatv("function '{0}' keeps its old text, because the result for "
                 "{1} is not that for {2}; -mcpu picks one GPU",
                 Function.Name, describeTarget(Target),
                 describeTarget(**Differing)),
         Function.Name, Offset});
    return Error::success();
  }

  Expected<EditList> Edits =
      mergeChanges(In.File, Function, *Versions.front(), *Versions.back());
  if (!Edits || Edits->empty())
    return Edits.takeError();
  for (size_t Index = 0; Index < Chosen.size(); ++Index)
    if (Versions[Index]->Text != Versions[Index + 1]->Text)
      Result.Rewrites[First + Index].What =
          "rewrite function '" + Function.Name + "'";
  if (In.Options.PrintChanged)
    Result.Log +=
        In.printChanged(Result.Rewrites.back().Pass, Function, *Edits);
  append_range(Result.Edits, *Edits);
  return Error::success();
}

Expected<PipelineResult> runExternalPasses(const GroupInput &In,
                                           ArrayRef<std::string> Passes) {
  if (Error E = readFunctions(In.File, In.Targets.front(), In.Options.Jobs))
    return E;
  ExternalRun Run(In);
  for (const FunctionText &Function : In.File.functions())
    if (In.isSelected(Function) && !In.Off.touches(Function.Text) &&
        (Function.hidesBody() || !Function.Body.trim().empty()))
      if (Error E = Run.runOn(Function, Passes))
        return E;
  if (!In.Budget)
    erase_if(Run.Result.Rewrites,
             [](const Rewrite &R) { return R.What.empty(); });
  return std::move(Run.Result);
}

} // namespace mirfix
