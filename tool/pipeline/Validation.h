// --validate: has the validator judge each function that a pipeline changed.

#ifndef MIRFIX_TOOL_PIPELINE_VALIDATION_H
#define MIRFIX_TOOL_PIPELINE_VALIDATION_H

#include "tool/pipeline/Pipeline.h"
#include "tool/validate/Validate.h"

#include <array>

namespace mirfix {

struct Validation {
  /// The pipeline's edits, less those of the functions that did not pass.
  EditList Edits;
  /// For standard error: each such function, and the rewrite at fault.
  std::string Report;
  /// How many functions got each Verdict::Kind.
  std::array<size_t, 4> Counts = {};
  ExitCode Code = ExitCode::Done;
};

/// Result is what the pipeline made of the file with these options.
Expected<Validation> validateChanges(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options,
                                     const PipelineResult &Result,
                                     const ValidateOptions &With);

} // namespace mirfix

#endif
