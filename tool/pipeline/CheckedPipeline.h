// Runs a pipeline, and keeps only the changes that the validator and a test
// command accept.

#ifndef MIRFIX_TOOL_PIPELINE_CHECKEDPIPELINE_H
#define MIRFIX_TOOL_PIPELINE_CHECKEDPIPELINE_H

#include "tool/pipeline/Validation.h"
#include "tool/search/CommandTest.h"

namespace mirfix {

/// Each applies if it is set.
struct PipelineChecks {
  std::optional<ValidateOptions> Validator;
  std::optional<TestCommand> Test;
};

struct CheckedResult {
  /// What the passes propose, less the rewrites that make the test fail.
  PipelineResult Proposed;
  std::optional<Validation> Validated;

  ArrayRef<TextEdit> accepted() const {
    return Validated ? Validated->Edits : Proposed.Edits;
  }
};

Expected<CheckedResult> runCheckedPipeline(const MirFile &File,
                                           const Pipeline &Passes,
                                           PipelineOptions Options,
                                           const PipelineChecks &Checks);

} // namespace mirfix

#endif
