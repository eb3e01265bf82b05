// Runs a program once and writes down what happened, for a person to read.

#ifndef MIRFIX_TOOL_INTERPRETER_TRANSCRIPT_H
#define MIRFIX_TOOL_INTERPRETER_TRANSCRIPT_H

#include "tool/interpreter/Inputs.h"

namespace mirfix {

struct TranscriptOptions {
  bool ShowsEachInstruction = false;
  bool IgnoresFences = false, ChecksWaits = false;
  std::optional<uint64_t> MaxSteps;
};

/// P must have been decoded with KeepText. Print gets some whole lines at a
/// time. Returns whether the run ended, and every instruction in it has a
/// definition.
bool transcribe(const Program &P, const Inputs &Given,
                const TranscriptOptions &With,
                function_ref<void(StringRef)> Print);

} // namespace mirfix

#endif
