// Makes a small test of a fault.

#ifndef MIRFIX_TOOL_BLAME_REPRODUCER_H
#define MIRFIX_TOOL_BLAME_REPRODUCER_H

#include "tool/blame/Blame.h"

namespace mirfix {

struct Reproducer {
  std::string Text;
  /// Such as "4 instructions".
  std::string Size;
  /// For IR, the command that shrinks it further.
  std::string ShrinkCommand;
  bool IsMir = true;
};

struct ReproducerRequest {
  const Llc &Compiler;
  LlcInput Input;
  const LlcPipeline &Pipeline;
  const Finding &Fault;
  const BlameOptions &With;
  /// Where the test will be.
  StringRef Path;
};

/// Reduced MIR on which the guilty pass shows the fault. If there is no MIR
/// before that pass, or none with which llc shows the fault again, it is IR.
Expected<Reproducer> makeReproducer(const ReproducerRequest &Request);

/// The one function of an input that is IR or bitcode.
Expected<Reproducer> makeIRReproducer(const ReproducerRequest &Request);

} // namespace mirfix

#endif
