// Runs the three kinds of pass group. Each takes a text and returns edits of
// it, and rewrites with offsets into it.

#ifndef MIRFIX_TOOL_PIPELINE_PASSGROUP_H
#define MIRFIX_TOOL_PIPELINE_PASSGROUP_H

#include "tool/mir/ParsedFile.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/syntax/OffRegions.h"
#include "tool/tidy/ir/MemoryFacts.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

struct GroupInput {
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
  /// Whether a rewrite may be made here, after this many others in the group.
  bool permits(StringRef Pass, StringRef Where, size_t Made) const;
  /// What -print-changed shows.
  std::string printChanged(StringRef Pass, const FunctionText &Function,
                           ArrayRef<TextEdit> Edits) const;
};

/// Appends the result for one more piece of the same text.
void append(PipelineResult &To, PipelineResult More);

/// The function that an edit changes, if any. Text that is inserted between two
/// functions ends the first.
const FunctionText *functionEditedBy(const MirFile &File, const TextEdit &Edit);

/// Removes the edits of these functions.
void dropEditsOf(const MirFile &File, const StringSet<> &Names,
                 EditList &Edits);

/// Reads the file in parts and joins what Work makes of each. Work is told how
/// many rewrites the parts before it made, if there is a budget.
Expected<PipelineResult> forEachPart(
    const GroupInput &In,
    function_ref<Expected<PipelineResult>(ParsedFile &, size_t Made)> Work);

Expected<PipelineResult> runRewritePasses(const GroupInput &In,
                                          ArrayRef<const RewritePass *> Passes);

Expected<PipelineResult> runLLVMPasses(const GroupInput &In,
                                       ArrayRef<std::string> Passes);

/// The same, with the llc of the options.
Expected<PipelineResult> runExternalPasses(const GroupInput &In,
                                           ArrayRef<std::string> Passes);

/// What LLVM's parser has told the passes so far.
struct Reading {
  bool InputWasRead = false;
  /// See TextRewriter::markInputRead.
  std::vector<MemoryFacts> Memory;
};

Expected<PipelineResult> runTextPass(const GroupInput &In, const TextPass &Pass,
                                     Reading &Read);

} // namespace mirfix

#endif
