// Runs a program once and writes down what happened, for a person to read.

#ifndef MIRFIX_TOOL_INTERPRETER_TRANSCRIPT_H
#define MIRFIX_TOOL_INTERPRETER_TRANSCRIPT_H

#include "tool/interpreter/Inputs.h"

namespace mirfix {

struct TranscriptOptions {
  bool ShowsEachInstruction = false;
  std::optional<uint64_t> MaxSteps;
};

struct Transcript {
  std::string Text;
  /// It ran to its end, and every instruction on the way has a definition.
  bool Ended = false;

  auto fields() { return std::tie(Text, Ended); }
};

/// P must have been decoded with KeepText.
Transcript transcribe(const Program &P, const Inputs &Given,
                      const TranscriptOptions &With);

} // namespace mirfix

#endif
