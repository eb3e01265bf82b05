// The MIR at each stage of one call of llc, made when it is first needed, and
// the validator's verdicts between any two stages.

#ifndef MIRFIX_TOOL_BLAME_DUMPS_H
#define MIRFIX_TOOL_BLAME_DUMPS_H

#include "tool/pipeline/LlcPipeline.h"
#include "tool/validate/Validate.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace mirfix {

struct DumpOptions {
  unsigned Jobs = 1;
  ValidateOptions Validator;
};

struct StageDump {
  /// Unset if llc cannot stop at this stage.
  std::optional<LlcFlags> Flags;
  LlcRun Run;
  /// Why there is no MIR, if there is none.
  std::string Obstacle;

  std::optional<MirFile> File;
  StringMap<const FunctionText *> Functions;
  /// For each function that has been tried, why we cannot read it, if so.
  StringMap<std::string> Unreadable;
};

class Dumps {
public:
  Dumps(const Llc &Compiler, const LlcInput &Input, const LlcPipeline &Pipeline,
        const DumpOptions &With)
      : Compiler(Compiler), Input(Input), Pipeline(Pipeline), With(With) {}

  const LlcPipeline &pipeline() const { return Pipeline; }

  /// The first stage that has machine code.
  size_t firstStage() const;
  /// Whether that is no stage of this call, but GlobalISel's translation of the
  /// IR that SelectionDAG gets.
  bool hasReference() const;

  /// Makes the dumps that are missing, side by side.
  Error prepare(ArrayRef<size_t> Stages);
  /// The stage must be prepared.
  const StageDump &at(size_t Stage) const { return Made.at(Stage); }
  void forget(size_t Stage) { Made.erase(Stage); }

  /// Why a function cannot be judged at a stage. It is empty if it can.
  Expected<std::string> obstacle(size_t Stage, StringRef Function);

  /// One verdict for each function. An obstacle makes it `unknown`.
  Expected<std::vector<Verdict>> compare(size_t Before, size_t After,
                                         ArrayRef<std::string> Functions);
  Expected<Verdict> compareOne(size_t Before, size_t After,
                               const std::string &Function);

private:
  Expected<std::optional<LlcFlags>> flagsFor(size_t Stage) const;
  void findUnreadable(StageDump &Dump, ArrayRef<std::string> Functions) const;
  void judge(StageDump &Before, StageDump &After,
             ArrayRef<std::string> Functions, const ValidateOptions &Validator,
             StringMap<Verdict> &Verdicts) const;

  const Llc &Compiler;
  LlcInput Input;
  const LlcPipeline &Pipeline;
  DumpOptions With;
  std::map<size_t, StageDump> Made;
  unsigned Timeouts = 0;
};

/// The paths that verdicts give for their two versions.
constexpr StringLiteral BeforeName = "before.mir", AfterName = "after.mir";

} // namespace mirfix

#endif
