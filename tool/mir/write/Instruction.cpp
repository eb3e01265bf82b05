// Spells a changed instruction. Each field that is as it was keeps the author's
// text, and so does the spacing between fields.

#include "tool/mir/Repair.h"
#include "tool/mir/Translation.h"
#include "tool/mir/write/Body.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {
namespace {

class Respeller {
public:
  Respeller(const WriteContext &C, const MachineInstr &MI,
            std::optional<unsigned> Origin);
  std::string run();

private:
  std::optional<unsigned> findOld(function_ref<bool(unsigned)> Matches) const;
  bool canReuse(unsigned Old, const MachineOperand &Op,
                bool BeforeEquals) const;
  std::string operand(unsigned Index, bool BeforeEquals);
  std::vector<std::string> extras();
  StringRef gapBefore(size_t Position, StringRef Usual) const;

  const WriteContext &C;
  const MachineInstr &MI;
  const InstrState *Then = nullptr;
  InstrText Old;
  /// The text of each of Then's operands. Empty if that is not known.
  SmallVector<StringRef, 8> OldOperands;
  /// The old opcode, and the operands and extras after it.
  SmallVector<StringRef, 8> OldTail;
  /// The old operand that is most likely to come next.
  unsigned Cursor = 0;
};

} // namespace

Respeller::Respeller(const WriteContext &C, const MachineInstr &MI,
                     std::optional<unsigned> Origin)
    : C(C), MI(MI) {
  if (!Origin)
    return;
  Then = &C.Before.Instrs[*Origin];
  Old = splitInstruction(C.Source.instrs()[*Origin].Text);
  OldTail = {Old.Opcode};
  append_range(OldTail, drop_begin(Old.Operands, Old.NumDefs));
  append_range(OldTail, Old.Extras);
  if (Old.Operands.size() != Then->Operands.size())
    return;
  OldOperands = Old.Operands;
  // LLVM moves implicit operands to the end, except in inline assembly.
  auto IsExplicit = std::not_fn(isImplicitOperand);
  if (Then->Opcode != TargetOpcode::INLINEASM &&
      Then->Opcode != TargetOpcode::INLINEASM_BR &&
      !std::ranges::is_partitioned(OldOperands, IsExplicit))
    std::stable_partition(OldOperands.begin(), OldOperands.end(), IsExplicit);
}

std::optional<unsigned>
Respeller::findOld(function_ref<bool(unsigned)> Matches) const {
  // The limit keeps a PHI with thousands of inputs linear.
  size_t Count = OldOperands.size();
  for (size_t Step = 0; Step < std::min<size_t>(Count, 64); ++Step)
    if (unsigned Index = (Cursor + Step) % Count; Matches(Index))
      return Index;
  return std::nullopt;
}

bool Respeller::canReuse(unsigned Index, const MachineOperand &Op,
                         bool BeforeEquals) const {
  StringRef Text = OldOperands[Index];
  if (!isSameOperand(Op, Then->Operands[Index]) ||
      BeforeEquals != (Text.begin() < Old.Opcode.begin()))
    return false;
  // How an immediate or a tie is spelled depends on its place.
  if (Op.isImm() && !(Then->Opcode == MI.getOpcode() && MI.isInlineAsm()))
    return Text.starts_with("%subreg") ==
           MI.isOperandSubregIdx(Op.getOperandNo());
  if (Op.isReg() && Op.isUse() && Op.isTied())
    return !Text.contains("tied-def") && !MI.hasComplexRegisterTies();
  return true;
}

std::string Respeller::operand(unsigned Index, bool BeforeEquals) {
  const MachineOperand &Op = MI.getOperand(Index);
  if (auto Same =
          findOld([&](unsigned I) { return canReuse(I, Op, BeforeEquals); })) {
    Cursor = *Same + 1;
    return OldOperands[*Same].str();
  }
  std::string Text = C.Spell.operand(MI, Index, BeforeEquals);
  if (!Op.isReg() || !Op.getReg().isVirtual())
    return Text;
  // Only its flags changed: state the class here only if the author did.
  if (auto Similar = findOld(
          [&](unsigned I) { return Op.isIdenticalTo(Then->Operands[I]); })) {
    StringRef Own = OldOperands[*Similar], Printed = Text;
    std::optional<Reference> OwnRegister = findVirtualRegister(Own),
                             PrintedRegister = findVirtualRegister(Printed);
    if (!OwnRegister || !PrintedRegister)
      return Text;
    if (Own.contains("tied-def") || Printed.contains("tied-def"))
      return applyEdits(
          Text,
          replaceIn(Text, RegisterSuffixes(Printed, *PrintedRegister).Class,
                    RegisterSuffixes(Own, *OwnRegister).Class.str()));
    return (between(Printed.begin(), PrintedRegister->Text.begin()) +
            between(OwnRegister->Text.begin(), Own.end()))
        .str();
  }
  return Text;
}

std::vector<std::string> Respeller::extras() {
  InstrExtras Now(MI);
  if (Then && Now == Then->Extras)
    return {Old.Extras.begin(), Old.Extras.end()};
  std::vector<std::string> Extras;
  // LLVM never saw this one.
  for (StringRef Extra : Old.Extras)
    if (Extra.starts_with("mmra"))
      Extras.push_back(Extra.str());
  if (Now != InstrExtras())
    append_range(Extras, C.Spell.extras(MI));
  return Extras;
}

/// What stood before the operand or extra at this position after the opcode.
StringRef Respeller::gapBefore(size_t Position, StringRef Usual) const {
  if (Position + 1 >= OldTail.size())
    return Usual;
  return between(OldTail[Position].end(), OldTail[Position + 1].begin());
}

std::string Respeller::run() {
  std::string Text;
  unsigned Index = 0;
  for (; Index < MI.getNumOperands(); ++Index) {
    const MachineOperand &Op = MI.getOperand(Index);
    if (!Op.isReg() || !Op.isDef() || Op.isImplicit())
      break;
    if (Index != 0)
      Text += Index < Old.NumDefs ? between(Old.Operands[Index - 1].end(),
                                            Old.Operands[Index].begin())
                                  : ", ";
    Text += operand(Index, /*BeforeEquals=*/true);
  }
  if (Index != 0)
    Text += Old.NumDefs == 0 ? " = "
                             : between(Old.Operands[Old.NumDefs - 1].end(),
                                       Old.Flags.begin());

  if (Then && Then->Flags == printedFlags(MI))
    Text += between(Old.Flags.begin(), Old.Opcode.begin());
  else if (printedFlags(MI) != 0)
    if (std::string Flags = C.Spell.flags(MI); !Flags.empty())
      Text += Flags + " ";
  // Another version may have another name for it.
  Text += Then && Then->Opcode == MI.getOpcode()
              ? Old.Opcode
              : C.MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());

  size_t Position = 0;
  auto Append = [&](StringRef Piece) {
    Text += gapBefore(Position, Position == 0 ? " " : ", ");
    Text += Piece;
    ++Position;
  };
  for (; Index < MI.getNumOperands(); ++Index)
    Append(operand(Index, /*BeforeEquals=*/false));
  for (const std::string &Extra : extras())
    Append(Extra);

  if (Then && !Old.Memory.empty() && Then->hasSameMemory(MI))
    Text += between(OldTail.back().end(), Old.Memory.end());
  else if (!MI.memoperands_empty())
    Text += " :: " + C.Spell.memory(MI);
  return Text;
}

std::string respell(const WriteContext &C, const MachineInstr &MI,
                    std::optional<unsigned> Origin) {
  std::string Text = Respeller(C, MI, Origin).run();
  if (C.Version.isForeign())
    Text = withOperandsOf(C.Version, Text);
  return StringRef(Text).contains("$vcc_lo")
             ? applyEdits(Text, respellVcc(Text))
             : Text;
}

} // namespace mirfix
