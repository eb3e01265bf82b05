// What blame has to say about one function.

#ifndef MIRFIX_TOOL_BLAME_FINDING_H
#define MIRFIX_TOOL_BLAME_FINDING_H

#include "tool/pipeline/LlcPipeline.h"
#include "tool/validate/Validate.h"

namespace mirfix {

struct Finding {
  enum KindType : uint8_t { Compared, Crash, VerifierFailure };
  KindType Kind = Compared;
  /// Empty for a crash outside any function.
  std::string Function;
  /// The pass that it is about, as for -stop-after. It is empty for a function
  /// that is cleared as a whole.
  std::string Pass;
  /// The last stage that is known to be right, and the stage after Pass. The
  /// passes between them could not be judged alone.
  size_t Good = 0, Bad = 0;
  /// For a failure of llc this is Differs, with llc's words as the summary.
  Verdict Result;
  /// The flags that give the two versions that Result speaks of. A failure has
  /// only the second.
  LlcFlags BeforeFlags, AfterFlags;
  /// Indented lines, each with its newline: the instructions that changed, and
  /// what else the reader should know.
  std::string Remarks;

  /// "differs after machine-cse", "crashes in greedy" or the like.
  std::string claim() const {
    if (Kind != Compared)
      return (Kind == Crash ? "crashes in " : "fails the verifier after ") +
             Pass;
    return Result.name().str() + (Pass.empty() ? "" : " after " + Pass);
  }
  bool isFault() const { return Result.Is == Verdict::Differs; }

  auto fields() {
    return std::tie(Kind, Function, Pass, Good, Bad, Result, BeforeFlags,
                    AfterFlags, Remarks);
  }
};

/// The findings for one call of llc.
struct CallFindings {
  LlcPipeline Pipeline;
  /// Each function has at least one, unless llc crashed.
  std::vector<Finding> Findings;

  auto fields() { return std::tie(Pipeline, Findings); }
};

} // namespace mirfix

#endif
