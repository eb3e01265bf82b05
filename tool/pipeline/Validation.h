// --validate: has the validator judge each function that a pipeline changed.

#ifndef MIRFIX_TOOL_PIPELINE_VALIDATION_H
#define MIRFIX_TOOL_PIPELINE_VALIDATION_H

#include "tool/pipeline/Comparison.h"
#include "tool/pipeline/Pipeline.h"

namespace mirfix {

/// A function whose change did not pass.
struct RejectedChange {
  const FunctionText *Function;
  Verdict Result;
  /// For a difference: a rewrite before which the function agrees and after
  /// which it differs.
  std::optional<Rewrite> Culprit;
};

struct Validation {
  /// The pipeline's edits, less those of the functions that did not pass.
  EditList Edits;
  std::vector<RejectedChange> Rejected;
  /// The verdict of each changed function.
  std::vector<Verdict::Kind> Verdicts;
};

/// The verdicts of the functions that the edits change and that Only accepts.
/// One whose text stays counts as changed if an edit of the IR section alters
/// it.
Expected<std::vector<FunctionVerdict>>
judgeChanges(const MirFile &File, ArrayRef<TextEdit> Edits,
             const PipelineOptions &Options, const ValidateOptions &With,
             FunctionFilter Only = nullptr,
             ArrayRef<std::string> Unprovable = {});

/// Result is what the pipeline made of the file with these options.
Expected<Validation> validateChanges(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options,
                                     const PipelineResult &Result,
                                     const ValidateOptions &With);

} // namespace mirfix

#endif
