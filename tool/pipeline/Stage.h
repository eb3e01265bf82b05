// The three kinds of stage in a pipeline. Each takes a text and returns edits
// of it, and rewrites with offsets into it.

#ifndef MIRFIX_TOOL_PIPELINE_STAGE_H
#define MIRFIX_TOOL_PIPELINE_STAGE_H

#include "tool/mir/ParsedFile.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/syntax/OffRegions.h"

namespace mirfix {

struct StageInput {
  const MirFile &File;
  /// The first is the one to read the file with.
  ArrayRef<GpuTarget> Targets;
  const PipelineOptions &Options;
  OffRegions Off;
  /// Back to the text that the pipeline was given.
  OffsetMap Origin;
  /// How many more rewrites may be made, if there is a limit.
  std::optional<size_t> Budget;

  bool isSelected(const FunctionText &Function) const {
    return !Options.Selects || Options.Selects(Function.Name);
  }
  /// Whether a rewrite may be made here, after this many others in the stage.
  bool permits(StringRef Pass, StringRef Where, size_t Made) const;
  /// What -print-changed shows.
  std::string printChanged(StringRef Pass, const FunctionText &Function,
                           ArrayRef<TextEdit> Edits) const;
};

/// Appends the result for one more piece of the same text.
void append(PipelineResult &To, PipelineResult More);

/// Reads the file in parts and joins what Work makes of each. Work is told how
/// many rewrites the parts before it made, if there is a budget.
Expected<PipelineResult> forEachPart(
    const StageInput &In,
    function_ref<Expected<PipelineResult>(ParsedFile &, size_t Made)> Work);

Expected<PipelineResult> runRewriteStage(const StageInput &In,
                                         ArrayRef<const RewritePass *> Passes);

Expected<PipelineResult> runLLVMStage(const StageInput &In,
                                      ArrayRef<std::string> Passes);

/// Sets WasParsed if the pass had LLVM read the whole text.
Expected<PipelineResult> runTextStage(const StageInput &In,
                                      const TextPass &Pass, bool &WasParsed);

/// The names that may follow `llvm:`.
std::vector<StringRef> llvmPassNames();
bool isLLVMMachinePass(StringRef Name);

} // namespace mirfix

#endif
