// What LLVM's parser is given in place of a file's own text: repaired,
// translated, and cut down to the functions that are wanted.

#ifndef MIRFIX_TOOL_MIR_PARSERINPUT_H
#define MIRFIX_TOOL_MIR_PARSERINPUT_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

struct ParserInput {
  /// The ascending indices of the functions to read. Those of another version
  /// that ours cannot represent are left out.
  std::vector<unsigned> Only;
  /// From the file's text to the parser's.
  EditList Edits;
  /// For each function that is wanted, a `$vcc_lo` that was read as `$vcc`.
  std::vector<std::optional<StringRef>> HalfVcc;
  /// The file's versions, narrowed by what had to be translated.
  VersionRange Version;
};

/// How much of Translation.h to apply.
enum class Translate { Nothing, AsmClasses, Everything };

/// Refuses a text on which LLVM's parser would never finish, or stop early.
Expected<ParserInput> prepareParserInput(const MirFile &File,
                                         ArrayRef<unsigned> Wanted,
                                         Translate How);

/// The unsorted edits that remove all other functions, and the bodies of their
/// IR. The indices ascend.
EditList keepOnly(const MirFile &File, ArrayRef<unsigned> Only);

/// Whether a function may be valid only together with another.
bool mayNeedEachOther(const MirFile &File);

/// The parser runs the machine verifier, which aborts on failure, unless the
/// function says `failedISel: true`. So its input says that, and the caller
/// takes it back and verifies. This tells whether the function was so marked.
bool isVerificationDeferred(const FunctionText &Function);

/// How many bytes of the IR section are read again with each subset.
size_t sharedIRSize(const MirFile &File);

} // namespace mirfix

#endif
