// Runs a list of passes over the text of one file and returns the edits.

#ifndef MIRFIX_TOOL_PIPELINE_PIPELINE_H
#define MIRFIX_TOOL_PIPELINE_PIPELINE_H

#include "tool/mir/Target.h"

#include <functional>
#include <tuple>
#include <variant>

namespace mirfix {

class Llc;
struct PassHelp;
struct RewritePass;
struct TextPass;

using RewritePassList = std::vector<const RewritePass *>;
/// Names of LLVM's own passes, without the `llvm:`.
using LLVMPassList = std::vector<std::string>;

/// Passes that share one reading of the text. A list is never empty.
using PassGroup = std::variant<RewritePassList, LLVMPassList, const TextPass *>;

using Pipeline = std::vector<PassGroup>;

/// Reads the value of -passes. An unknown name gets a suggestion. Another llc
/// may have passes that ours lacks, so then any name may follow `llvm:`.
Expected<Pipeline> parsePipeline(StringRef Passes, bool ForOtherLlc = false);

/// A value of -passes that gives these groups.
std::string printPipeline(const Pipeline &Groups);

/// The same for LLVM's passes alone, such as
/// "llvm:greedy,llvm:virtregrewriter".
std::string printLLVMPasses(ArrayRef<std::string> Names);

/// Our passes, in the order of --list-passes.
std::vector<const PassHelp *> allPasses();

/// Whether the pass is part of `tidy`. Any other may change instructions.
bool isTidyPass(StringRef Name);

/// One rewrite that was made.
struct Rewrite {
  std::string Pass, What;
  /// Empty for a rewrite outside all functions.
  std::string Function;
  /// Where in the input.
  size_t Offset = 0;

  auto fields() { return std::tie(Pass, What, Function, Offset); }
};

struct PipelineOptions {
  TargetChoice Target;
  unsigned Jobs = 1;
  bool VerifyEach = false;
  bool PrintChanged = false;
  /// Whether --test will judge the result.
  bool Tested = false;
  /// Whether the rewriting passes fill in Proved. They must be the only group.
  bool ProvesEarly = false;
  /// If set, only the functions with the names that it accepts may change.
  std::function<bool(StringRef Function)> Selects;
  /// Whether the result lists every rewrite with its place, as a Limit needs.
  /// If not, it has at least one for each changed function.
  bool ListsRewrites = true;
  /// Whether the other functions may go unread, being known to be valid.
  bool SkipsUnselected = false;
  /// If set, only the rewrites that it accepts are made. It may be asked in a
  /// worker, and more than once.
  std::function<bool(StringRef Pass, size_t Offset)> Permits;
  /// If set, only this many rewrites are made. Each run of one of LLVM's passes
  /// then counts as one, and has an empty What if it changed nothing.
  std::optional<size_t> Limit;
  /// If set, it runs LLVM's passes in place of the LLVM that we link.
  const Llc *Compiler = nullptr;
};

struct PipelineResult {
  EditList Edits;
  /// In the order in which they were made.
  std::vector<Rewrite> Rewrites;
  /// What the user should know, each in the form of a rewrite.
  std::vector<Rewrite> Notes;
  /// The output of -print-changed.
  std::string Log;
  /// The GPU or architecture for whose sake passes were skipped, if any.
  std::string Unsupported;
  /// A value of -mcpu under which they would run, if the file names one.
  std::string OtherGpu;
  /// By EarlyProofs.h, some of the functions whose edits are right, and some
  /// for which there will be no proof.
  std::vector<std::string> Proved, Unprovable;

  auto fields() {
    return std::tie(Edits, Rewrites, Notes, Log, Unsupported, OtherGpu, Proved,
                    Unprovable);
  }
};

/// Each function stays valid for every target that it was valid for. Fatal
/// errors and crashes inside LLVM come back as errors.
Expected<PipelineResult> runPipeline(const MirFile &File,
                                     const Pipeline &Passes,
                                     const PipelineOptions &Options = {});

} // namespace mirfix

#endif
