// The passes that the user's llc runs under some flags, and how to stop it
// after each. Stage N is the code after the first N of them.

#ifndef MIRFIX_TOOL_PIPELINE_LLCPIPELINE_H
#define MIRFIX_TOOL_PIPELINE_LLCPIPELINE_H

#include "tool/pipeline/Llc.h"

namespace mirfix {

struct LlcPass {
  std::string Name;
  /// Which run of this pass it is in the whole pipeline, counted from 0.
  unsigned Instance = 0;

  /// As for -stop-after, such as "greedy,1".
  std::string spelling() const;
  auto fields() { return std::tie(Name, Instance); }
};

struct LlcPipeline {
  /// For flags that list their passes, as -run-pass does.
  static LlcPipeline ofList(const LlcFlags &Flags);
  /// Listing is from a run with these flags. If they start late, llc is asked
  /// for the part that they leave out.
  static Expected<LlcPipeline> ofListing(const Llc &Compiler,
                                         const LlcFlags &Flags,
                                         ArrayRef<std::string> Listing);

  size_t lastStage() const { return Passes.size(); }
  /// The pass that makes a stage.
  const LlcPass &passBefore(size_t Stage) const { return Passes[Stage - 1]; }
  /// The stage after the first run of this pass, if it runs.
  std::optional<size_t> stageAfter(StringRef Name) const;
  /// Whether si-insert-waitcnts has run by then, if that can be told.
  std::optional<bool> hasWaits(size_t Stage) const;

  /// The flags with which llc prints a stage, unless it cannot stop there.
  /// Stage 0 needs MIR as the input. This may take short runs on an empty
  /// input.
  Expected<std::optional<LlcFlags>> flagsFor(const Llc &Compiler,
                                             size_t Stage) const;

  LlcFlags Flags;
  /// The passes on IR, then those on machine code. Analyses are left out.
  std::vector<LlcPass> Passes;
  /// The last stage that is still IR, or 0.
  size_t LastIRStage = 0;
  std::optional<bool> StartsWithWaits;

  auto fields() {
    return std::tie(Flags, Passes, LastIRStage, StartsWithWaits);
  }
};

/// The flags that make llc list its passes as well.
inline LlcFlags withListing(const LlcFlags &Flags) {
  return Flags.with("debug-pass", "Arguments");
}

/// What llc lists for these flags, in a run on an empty input. Each answer is
/// remembered.
Expected<std::vector<std::string>> listPassesOf(const Llc &Compiler,
                                                const LlcFlags &Flags);

} // namespace mirfix

#endif
