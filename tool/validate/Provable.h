// The pairs of versions for which a proof would say too little.

#ifndef MIRFIX_TOOL_VALIDATE_PROVABLE_H
#define MIRFIX_TOOL_VALIDATE_PROVABLE_H

#include "tool/validate/Pairing.h"

namespace mirfix {

/// Something that the runs check, or know that they can't judge, and of which
/// the prover has no model. Nothing if a proof may be tried.
std::optional<StringRef> findReasonNotToProve(const Pairing &Versions);

} // namespace mirfix

#endif
