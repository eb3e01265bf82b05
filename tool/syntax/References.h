// Finds what a function's text refers to by number or name. Every StringRef is
// a slice of the text that was passed in.

#ifndef MIRFIX_TOOL_SYNTAX_REFERENCES_H
#define MIRFIX_TOOL_SYNTAX_REFERENCES_H

#include "tool/syntax/Tokens.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

struct Reference {
  enum KindType {
    VirtualRegister, // %5, %name
    Block,           // %bb.5, %bb.5.name
    Stack,           // %stack.5, %stack.5.name
    FixedStack,      // %fixed-stack.5
    Constant,        // %const.5
    JumpTable,       // %jump-table.5
    Metadata,        // !5
    IRValue,         // %ir.name, %ir."a b"
    IRBlock,         // %ir-block.name
    Global,          // @name, @"a b"
    IRType,          // %name, in an IR constant between backquotes
  };
  KindType Kind;
  /// All of it, but for a register's suffixes.
  StringRef Text;
  /// The number or name alone, with its quotes if it has any.
  StringRef Id;

  std::optional<unsigned> number() const { return decimalValue(Id); }
};

/// Visits the references in a body or a part of one, in order. It skips
/// comments and "strings".
void forEachReference(StringRef Text, function_ref<void(Reference)> Visit);

/// The same for YAML fields, whose quoted scalars hold references too.
void forEachYamlReference(StringRef Text, function_ref<void(Reference)> Visit);

/// What may follow a virtual register, as in `%0.sub0:vreg_64(s64)`. Each part
/// includes its punctuation. One that is absent is the empty slice at its
/// place.
struct RegisterSuffixes {
  /// Rest is the text after the register's name.
  explicit RegisterSuffixes(StringRef Rest);
  RegisterSuffixes(StringRef Text, const Reference &Register)
      : RegisterSuffixes(between(Register.Text.end(), Text.end())) {}

  StringRef className() const {
    return trimmed(Class.substr(Class.find(':') + 1));
  }

  StringRef Subregister, Class, Type;
};

/// The first virtual register in an operand's text, if it has one.
std::optional<Reference> findVirtualRegister(StringRef Operand);

} // namespace mirfix

#endif
