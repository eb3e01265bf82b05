// Mends the forms that llc prints but cannot read. No edit adds or removes
// a line.

#ifndef MIRFIX_TOOL_MIR_REPAIR_H
#define MIRFIX_TOOL_MIR_REPAIR_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

struct Repair {
  enum KindType {
    /// `implicit $vcc_lo` where the opcode's description lists `$vcc`.
    HalfVcc,
    /// `mmra !5`, for which the parser has no syntax.
    Mmra,
    /// A `scavengeFI` whose id the parser would take for an index.
    ScavengeSlot,
    /// An IR name in a block's label that the lexer would stop in.
    LabelName,
    /// `scratchRSrcReg: '$noreg'`, in a shader that has no such register.
    NoScratchRegister,
    /// `'!17!23'` for the variables of stack objects that were merged.
    JoinedVariables,
    /// `<0x55d0>` for metadata that the printer had no number for.
    UnnumberedMetadata,
    /// `%1:_(s32), %2:_ =`, where two results share a type.
    SharedType,
    /// A `DBG_VALUE` whose variable is an address. It becomes a `KILL`.
    UnnumberedVariable,
    /// `<mcsymbol >`, from which a long branch computes its target.
    NamelessSymbol,
    /// The jump of such a branch. It becomes an `S_BRANCH`.
    LongBranch,
  };
  KindType Kind;
  TextEdit Edit;
};

/// The repairs that a function needs, sorted by offset in the file.
std::vector<Repair> findRepairs(const MirFile &File,
                                const FunctionText &Function);

/// Whether a repair gives LLVM other instructions than the text has. A rewrite
/// of those would not fit the text.
bool isReadWithStandIns(const MirFile &File, const FunctionText &Function);

/// What the LabelName repairs remove from a text, as slices of it.
std::vector<StringRef> findUnreadableLabelNames(StringRef Text);

/// The HalfVcc edits alone for one instruction, with offsets into it.
EditList respellVcc(StringRef Instruction);

} // namespace mirfix

#endif
