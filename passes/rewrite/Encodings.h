// The other ways to write an ALU instruction: commuted, as _e32 or _e64, and as
// another member of the multiply-add family.

#ifndef MIRFIX_PASSES_REWRITE_ENCODINGS_H
#define MIRFIX_PASSES_REWRITE_ENCODINGS_H

#include "passes/rewrite/Draft.h"

namespace mirfix {

enum class Freedom { None, Commute, Reencode };

/// Offers D, then each equivalent that the freedom allows, until one is taken.
bool tryEncodings(const Draft &D, Freedom Allowed, bool Wave32,
                  function_ref<bool(const Draft &)> Take);

/// How the opcode reads this operand in an encoding that has an immediate
/// there.
SourceType sourceTypeInAnyEncoding(unsigned Opcode, unsigned Operand);

} // namespace mirfix

#endif
