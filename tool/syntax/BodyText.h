// Finds the statements of a function's body, and the fields and references in a
// statement. Every StringRef is a slice of the text that was passed in.

#ifndef MIRFIX_TOOL_SYNTAX_BODYTEXT_H
#define MIRFIX_TOOL_SYNTAX_BODYTEXT_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mirfix {

struct Statement {
  enum KindType { Label, Successors, LiveIns, Instruction, BundleEnd, Comment };
  KindType Kind;
  /// Without the blanks around it, a trailing comment or a bundle's `{`. A
  /// Comment starts at its `;` and may follow a statement on the same line.
  StringRef Text;
};

std::vector<Statement> splitStatements(StringRef Body);

/// `Operands[0], Operands[1] = Flags Opcode Operands[2], Extras[0] :: Memory`
struct InstrText {
  /// In the order of MachineInstr's operands. Each includes its flags.
  SmallVector<StringRef, 8> Operands;
  /// How many of them stand before the `=`.
  unsigned NumDefs = 0;
  /// If there are none, the empty slice at the opcode.
  StringRef Flags;
  StringRef Opcode;
  /// `debug-location !5`, `mmra !2`, `pcsections !1` and the like.
  SmallVector<StringRef, 2> Extras;
  /// Everything after the `::`.
  StringRef Memory;
};

InstrText splitInstruction(StringRef Text);

/// Splits at the commas that are outside brackets and quotes, and trims.
SmallVector<StringRef, 8> splitList(StringRef Text);

/// Something that a function's text refers to by number or name.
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
  /// All of it, but for a register's subregister and class.
  StringRef Text;
  /// The number or name alone, with its quotes if it has any.
  StringRef Id;
};

/// Visits the references in order, skipping `;` comments and "strings". It
/// looks inside 'single quotes', so it serves YAML values too.
void forEachReference(StringRef Text, function_ref<void(Reference)> Visit);

/// The number in a label such as `bb.5.entry (align 4):`.
StringRef labelId(StringRef Label);

} // namespace mirfix

#endif
