// What is left of an IR function when its code goes: a stub, and the comments
// that a person wrote.

#ifndef MIRFIX_TOOL_TIDY_IR_STUBS_H
#define MIRFIX_TOOL_TIDY_IR_STUBS_H

#include "tool/syntax/IRText.h"
#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Whether LLVM's printer wrote the comment.
bool isGeneratedComment(StringRef Comment);

/// The other comments in a piece of IR.
SmallVector<StringRef, 2> authorsComments(StringRef Text);

/// Whether a body is as small as a stub already.
bool isTrivialBody(StringRef Body);

/// A body with the old one's comments, and no code but a mention of each
/// synchronisation scope.
std::string stubFor(const MirFile &File, const IRItem &Function,
                    ArrayRef<StringRef> Scopes);

} // namespace mirfix

#endif
