#include "passes/analysis/Copies.h"

#include "passes/isa/Immediates.h"
#include "passes/isa/Instructions.h"

namespace mirfix {

static Value immediateWord(uint64_t Bits, unsigned Index) {
  return Value::constant(Index ? Hi_32(Bits) : Lo_32(Bits));
}

Value readWord(const Definitions &Defs, const MachineOperand &MO, Point P,
               unsigned Index, unsigned Width) {
  if (MO.isImm()) {
    int64_t Imm = MO.getImm();
    bool Certain = Width == 1 ? isInt<32>(Imm) || isUInt<32>(Imm)
                              : Width == 2 && isSafeImmediate64(Imm);
    return Certain ? immediateWord(Imm, Index) : Value();
  }
  WordRange Words = Defs.wordsOf(MO);
  if (Words.Count != Width || Words.Half || MO.isUndef())
    return {};
  return Value::of(Defs.reaching(Words.First + Index, P));
}

/// Whether a move's extra operands leave it a move. Those that LLVM adds when
/// it splits a tuple do.
static bool movesItsSource(const MachineInstr &MI) {
  return hasOnlyDeclaredOperands(MI) ||
         all_of(MI.implicit_operands(), [](const MachineOperand &MO) {
           return MO.isReg() &&
                  (MO.isDef() || isExecUse(MO) || isSuperRegisterHint(MO));
         });
}

namespace {
/// An operand, and the words of the result that it fills.
struct Piece {
  const MachineOperand *Source = nullptr;
  WordRange Target;
};
} // namespace

static Piece pieceWith(unsigned Word, const MachineInstr &MI,
                       const Definitions &Defs) {
  if (traitsOf(MI).Steers == Control::InitM0)
    return {&MI.getOperand(0), {word::M0, 1}};
  bool Assembles = MI.isRegSequence() || MI.isInsertSubreg();
  if (!Assembles && !(traitsOf(MI).Move && movesItsSource(MI)))
    return {};

  const MachineOperand &Result = MI.getOperand(0);
  Piece Whole = {&MI.getOperand(1), Defs.wordsOf(Result)};
  if (!Assembles)
    return Whole;
  if (Result.getSubReg() || !Result.getReg().isVirtual())
    return {};

  // Pairs of a register and an index follow, after INSERT_SUBREG's base.
  Piece Found;
  unsigned End = MI.getNumExplicitOperands();
  for (unsigned I = MI.isInsertSubreg() ? 2 : 1; I + 1 < End; I += 2) {
    WordRange Target =
        Defs.wordsOf(Result.getReg(), MI.getOperand(I + 1).getImm());
    if (!Target.contains(Word))
      continue;
    if (Found.Source)
      return {};
    Found = {&MI.getOperand(I), Target};
  }
  return !Found.Source && MI.isInsertSubreg() ? Whole : Found;
}

Value copiedValue(const Definitions &Defs, DefId D) {
  const Def &Write = Defs[D];
  const MachineInstr *MI = Defs.writerOf(D);
  if (!MI)
    return {};
  auto [Source, Target] = pieceWith(Write.Word, *MI, Defs);
  if (!Source || !Target.contains(Write.Word) || Target.Half)
    return {};

  unsigned Index = Write.Word - Target.First;
  Bank To = Defs.bankOfWord(Write.Word);
  if (Source->isImm()) {
    if (To == Bank::Unknown || !hasFormat(MI->getDesc(), SALU | VALU))
      return {};
    // A 64-bit pseudo is split in two, so it takes any immediate.
    if (Target.Count == 2 && traitsOf(*MI).Pure && !traitsOf(*MI).RealAlu)
      return immediateWord(Source->getImm(), Index);
  } else {
    WordRange From = Defs.wordsOf(*Source);
    if (!From.Count ||
        !isPlainCopy(Target, To, From, Defs.bankOfWord(From.First)))
      return {};
  }
  return readWord(Defs, *Source, Write.at(), Index, Target.Count);
}

} // namespace mirfix
