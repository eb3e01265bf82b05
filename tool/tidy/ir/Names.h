// The first step of drop-ir: removes the functions' references to the IR.

#ifndef MIRFIX_TOOL_TIDY_IR_NAMES_H
#define MIRFIX_TOOL_TIDY_IR_NAMES_H

#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

/// What the functions still need of the IR section.
struct IRUses {
  /// Globals and metadata, as IRItem::Name spells them.
  StringSet<> Names;
  /// The functions whose IR blocks or values are named somewhere.
  StringSet<> Bodies;
  /// Whether a fence gives its scope as a number. LLVM numbers the scopes in
  /// the order in which the IR mentions them.
  bool NumbersSyncScopes = false;
};

Expected<IRUses> dropIRNames(TextRewriter &R);

} // namespace mirfix

#endif
