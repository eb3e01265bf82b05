// What LLVM's parser is given in place of a file's own text: repaired, and cut
// down to the functions that are wanted.

#ifndef MIRFIX_TOOL_MIR_PARSERINPUT_H
#define MIRFIX_TOOL_MIR_PARSERINPUT_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

struct ParserInput {
  /// From the file's text to the parser's.
  EditList Edits;
  /// For each function that is wanted, a `$vcc_lo` that was read as `$vcc`.
  std::vector<std::optional<StringRef>> HalfVcc;
};

/// Only holds the ascending indices of the functions to read.
ParserInput prepareParserInput(const MirFile &File, ArrayRef<unsigned> Only);

/// The parser runs the machine verifier, which aborts on failure, unless the
/// function says `failedISel: true`. So its input says that, and the caller
/// takes it back and verifies. This tells whether the function was so marked.
bool isVerificationDeferred(const FunctionText &Function);

/// How many bytes of the IR section are read again with each subset.
size_t sharedIRSize(const MirFile &File);

} // namespace mirfix

#endif
