// Makes llc's own output readable by llc. The reader finds the same forms
// whenever it parses a file; this pass writes its findings down.

#include "tool/mir/Repair.h"
#include "tool/tidy/TidyPasses.h"

namespace mirfix {

static StringRef describe(Repair::KindType Kind) {
  switch (Kind) {
  case Repair::HalfVcc:
    return "spell this operand $vcc, as the parser wants";
  case Repair::Mmra:
    return "remove the mmra, for which the parser has no syntax";
  case Repair::ScavengeSlot:
    return "give scavengeFI as an index, as the parser wants";
  case Repair::LabelName:
    return "remove the block name that the parser cannot read";
  case Repair::NoScratchRegister:
    return "name the placeholder for a register that was never chosen";
  case Repair::JoinedVariables:
    return "keep one of the variables, as the parser wants";
  case Repair::UnnumberedMetadata:
    return "remove the metadata that was printed as an address";
  case Repair::SharedType:
    return "give the second result its type, as the parser wants";
  case Repair::UnnumberedVariable:
    return "blank the debug value whose variable was printed as an address";
  case Repair::NamelessSymbol:
    return "remove the symbol that was printed without a name";
  case Repair::LongBranch:
    return "branch to the block, since the long branch has lost its offset";
  }
  llvm_unreachable("unknown repair");
}

/// What the function loses by a repair, if anything that has a meaning.
static StringRef lossOf(Repair::KindType Kind) {
  if (Kind == Repair::Mmra)
    return "repair removed an mmra, which LLVM cannot read back; without it, "
           "llc may order more memory accesses than it had to";
  if (Kind == Repair::JoinedVariables)
    return "repair removed the description of a variable that shares its stack "
           "object with another, which LLVM cannot read back";
  if (Kind == Repair::UnnumberedMetadata || Kind == Repair::UnnumberedVariable)
    return "repair removed metadata that llc printed as an address, so that "
           "its content is not in the file";
  if (Kind == Repair::LongBranch)
    return "repair made a long branch short, because llc prints it without its "
           "offset; llc must run branch-relaxation on this function again";
  return "";
}

static Error repair(TextRewriter &R) {
  const MirFile &File = R.file();
  for (const FunctionText &Function : File.functions()) {
    if (!R.isSelected(Function))
      continue;
    for (const auto &[Kind, Edit] : findRepairs(File, Function)) {
      StringRef Where = File.text().substr(Edit.Offset, Edit.Length);
      if (R.rewrite(Where, describe(Kind), {Edit}) && !lossOf(Kind).empty())
        R.note(Where, lossOf(Kind));
    }
  }
  return Error::success();
}

const TextPass RepairPass = {
    {"repair", "Make llc's own output readable by llc",
     R"(Mends the forms that llc prints but cannot read, such as an implicit $vcc_lo
where the opcode lists $vcc, an mmra after the operands, or a block name that
holds a comma. A note says so when that removes something with a meaning.
)",
     R"(name: f
body: |
  bb.0:
    V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc_lo, implicit $exec
)",
     R"(name: f
body: |
  bb.0:
    V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec
)"},
    repair};

} // namespace mirfix
