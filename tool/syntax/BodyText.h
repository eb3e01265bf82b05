// Finds the statements of a function's body, and the parts of a statement.
// Every StringRef is a slice of the text that was passed in.

#ifndef MIRFIX_TOOL_SYNTAX_BODYTEXT_H
#define MIRFIX_TOOL_SYNTAX_BODYTEXT_H

#include "tool/syntax/References.h"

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

/// Whether its flags include `implicit` or `implicit-def`.
bool isImplicitOperand(StringRef Operand);

/// Splits at the commas that are outside brackets and quotes, and trims.
SmallVector<StringRef, 8> splitList(StringRef Text);

/// As splitInstruction(Instruction).Opcode, and faster.
StringRef findOpcodeName(StringRef Instruction);

/// `bb.5.entry (align 4, landing-pad):`
struct LabelText {
  StringRef Id;
  /// With its dot. If there is none, the empty slice after Id.
  StringRef Name;
  /// From the end of the name to the closing bracket.
  StringRef Brackets;
  SmallVector<StringRef, 8> Attributes;
};

LabelText splitLabel(StringRef Label);

/// As splitLabel(Label).Id, and faster.
inline StringRef labelId(StringRef Label) {
  return leading<isDigit>(Label.substr(strlen("bb.")));
}

/// A memory operand such as `(load (s32) from %ir.p + 4, align 8, !tbaa !1)`.
struct MemoryText {
  explicit MemoryText(StringRef Operand);

  /// The number after `addrspace`. Without one, the IR value gives it.
  StringRef addressSpace() const;

  /// What stands between the commas.
  SmallVector<StringRef, 8> Items;
  /// The IR value, if it is one that needs the IR section.
  StringRef Value;
};

} // namespace mirfix

#endif
