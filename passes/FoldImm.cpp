// Puts constants into the operands that accept them, in whichever encoding of
// the instruction has room.
//
// An immediate does not always mean the bits that it is written with, so only
// those that mean the same as the register did are folded.

#include "passes/PassTable.h"
#include "passes/isa/Immediates.h"
#include "passes/rewrite/Moves.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

namespace mirfix {

using modifier::OpSel, modifier::OpSelHi;

/// Only an inline constant is written with its sign.
static int64_t immediate16(int16_t Bits) {
  return isInlineConstant32(Bits) ? Bits : uint16_t(Bits);
}

static bool selectsHalf(const MachineInstr &MI, unsigned Index) {
  return hasFormat(MI.getDesc(), SDWA | VOP3P) ||
         (Index > 0 && isSourceModifiers(MI.getDesc().operands()[Index - 1]) &&
          MI.getOperand(Index - 1).getImm() & (OpSel | OpSelHi));
}

static std::optional<int64_t> immediateFor(const MachineInstr &MI,
                                           unsigned Index, uint64_t Bits) {
  int64_t Narrow = int32_t(Bits);
  bool Same = false;
  switch (sourceTypeInAnyEncoding(MI.getOpcode(), Index)) {
  case SourceType::None:
    break;
  case SourceType::Bits32:
    return Narrow;
  case SourceType::Bits16:
    // The high half of an inline constant depends on its type and the GPU.
    if (!selectsHalf(MI, Index) && (isInt<16>(Narrow) || isUInt<16>(Narrow)))
      return Narrow;
    break;
  case SourceType::Int64:
    Same = isSafeImmediate64(Bits);
    break;
  case SourceType::Float64:
    // A literal would go in the high half.
    Same = isInlineConstant64(Bits);
    break;
  case SourceType::Packed16:
    if (Bits == 0 ||
        (isPackedPair(MI.getDesc(), Index) && fillsBothHalves(Bits)))
      return Narrow;
    break;
  case SourceType::Packed32:
    Same = Bits == 0;
    break;
  }
  return Same ? std::optional<int64_t>(Bits) : std::nullopt;
}

/// The frame index that a register holds in the lanes that are read.
static const MachineOperand *frameIndexIn(Rewriter &R, const MachineOperand &MO,
                                          Site Read) {
  WordRange Words = R.defs().wordsOf(MO);
  if (R.stage().isLate() || !R.MF.getFrameInfo().hasStackObjects() ||
      Words.Count != 1 || Words.Half || MO.isUndef())
    return nullptr;
  DefId D = R.values().heldAt(Words.First, Read).def();
  const MachineInstr *Move = R.defs().writerOf(D);
  return Move && traitsOf(*Move).Move && Move->getOperand(1).isFI() &&
                 hasOnlyDeclaredOperands(*Move) &&
                 R.lanes().mayForward(D, NoDef, Read.Lanes)
             ? &Move->getOperand(1)
             : nullptr;
}

static void foldIntoMove(Rewriter &R, Point P, Site Read) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &Result = MI.getOperand(0), &Source = MI.getOperand(1);
  std::optional<Draft> Move;
  if (std::optional<uint64_t> Bits = R.values().constant(Source, Read))
    Move = draftMove(R, P, Result, *Bits);
  else if (const MachineOperand *Frame = frameIndexIn(R, Source, Read))
    Move = draftCopy(R, P, Result, *Frame);
  if (Move && !isRealSelfMove(MI) &&
      isPlainCopy(R.defs().wordsOf(Result), R.bankOf(Result),
                  R.defs().wordsOf(Source), R.bankOf(Source)))
    R.replace(P, *Move, "move the constant instead of its register");
}

/// If a packed operand reads one 16-bit value twice, it can take that from the
/// low half of an immediate, which every GPU fills alike.
static bool foldSplat(Rewriter &R, Point P, unsigned Index, uint32_t Bits) {
  const MachineInstr &MI = R.at(P);
  int64_t Modifiers = MI.getOperand(Index - 1).getImm();
  int16_t Low = Bits >> (Modifiers & OpSel ? 16 : 0);
  int16_t High = Bits >> (Modifiers & OpSelHi ? 16 : 0);
  if (Low != High)
    return false;
  Draft D(MI);
  D.Operands[Index - 1].setImm(Modifiers & ~(OpSel | OpSelHi));
  D.Operands[Index] = MachineOperand::CreateImm(immediate16(Low));
  return R.replace(P, D,
                   "fold a constant for both halves into " + opcodeName(MI));
}

/// Frame lowering may need SCC to work the address out, so it goes only into an
/// instruction that overwrites SCC without reading it.
static bool foldFrameIndex(Rewriter &R, Point P, unsigned Index, Site Read) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand *Frame =
      hasFormat(MI.getDesc(), SOP2)
          ? frameIndexIn(R, MI.getOperand(Index), Read)
          : nullptr;
  if (!Frame || !MI.getDesc().implicit_uses().empty() ||
      MI.getDesc().implicit_defs().empty())
    return false;
  Draft D(MI);
  D.Operands[Index] = detached(*Frame);
  return R.replace(P, D, "fold a frame index into " + opcodeName(MI));
}

static bool foldOperand(Rewriter &R, Point P, unsigned Index, Site Read) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &MO = MI.getOperand(Index);
  std::optional<uint64_t> Bits = R.values().constant(MO, Read);
  if (std::optional<uint16_t> Half = R.values().halfConstant(MO, Read);
      Half &&
      sourceTypeInAnyEncoding(MI.getOpcode(), Index) == SourceType::Bits16)
    Bits = immediate16(*Half);
  if (!Bits)
    return foldFrameIndex(R, P, Index, Read);
  if (isPackedPair(MI.getDesc(), Index) && foldSplat(R, P, Index, *Bits))
    return true;
  std::optional<int64_t> Imm = immediateFor(MI, Index, *Bits);
  if (!Imm)
    return false;

  // V_DIV_SCALE needs a repeated source to stay repeated.
  Draft One(MI), All(MI);
  One.Operands[Index] = MachineOperand::CreateImm(*Imm);
  unsigned Places = 0;
  for (unsigned I : sourceOperands(MI.getDesc()))
    if (isSameRegister(MI.getOperand(I), MO) &&
        immediateFor(MI, I, *Bits) == Imm) {
      All.Operands[I] = One.Operands[Index];
      ++Places;
    }
  auto Fold = [&](const Draft &D) {
    return R.replace(
        P, D, "fold the constant " + Twine(*Imm) + " into " + opcodeName(MI),
        Freedom::Reencode);
  };
  return Fold(All) || (Places > 1 && Fold(One));
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const Traits &T = traitsOf(MI);
  // Changing a load's operands could outdate the waits around it.
  bool Accepts = T.RealAlu || (!R.stage().isLate() &&
                               hasFormat(MI.getDesc(), MUBUF | MTBUF));
  if (!(Accepts || (T.Move && T.Pure)) || !hasOnlyDeclaredOperands(MI) ||
      misreadsImmediates(MI.getOpcode()))
    return;
  Site Read = R.lanes().siteAt(P);
  if (T.Move)
    return foldIntoMove(R, P, Read);
  // There may be room for one literal only. The last source is the one most
  // likely to need a VGPR otherwise.
  for (unsigned I :
       reverse(seq(MI.getNumExplicitDefs(), MI.getNumExplicitOperands())))
    if (MI.getOperand(I).isReg() && foldOperand(R, P, I, Read))
      return;
}

extern const RewritePass FoldImm = {
    {"fold-imm", "Put constants into the operands that accept them",
     R"(Replaces a register that holds a known constant by an immediate. To make that
legal it commutes the instruction, or changes between `_e32`, `_e64` and the
`V_FMAAK`, `V_FMAMK`, `V_MADAK` and `V_MADMK` forms. A 64-bit operand takes only
inline constants and, if it is an integer, 0 to 2^31-1. A packed one takes a
literal, or a value that both halves share. A frame index is folded into copies
and scalar arithmetic.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = S_MOV_B32 1000
%2:vgpr_32 = V_SUB_U32_e64 %0, %1, 0, implicit $exec
S_ENDPGM 0, implicit %2
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%2:vgpr_32 = V_SUBREV_U32_e32 1000, %0, implicit $exec
S_ENDPGM 0, implicit %2
)"},
    visit};

} // namespace mirfix
