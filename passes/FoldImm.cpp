// Puts constants into the operands that accept them, in whichever encoding of
// the instruction has room.
//
// An immediate does not always mean the bits that it is written with, so only
// those that mean the same as the register did are folded.

#include "passes/PassTable.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

/// Whether the operand's op_sel bits pick the high half of its register.
static bool selectsHalf(const MachineInstr &MI, unsigned Index) {
  constexpr int64_t NegAndAbs = 3;
  return hasFormat(MI.getDesc(), SDWA | VOP3P) ||
         (isSourceModifiers(MI.getDesc().operands()[Index - !!Index]) &&
          MI.getOperand(Index - 1).getImm() > NegAndAbs);
}

/// A literal fills both halves of a packed operand as a register would. An
/// inline constant does not.
static bool isPackedLiteral(const MachineInstr &MI, uint32_t Bits) {
  constexpr uint16_t InlineHalves[] = {0x3118, 0x3800, 0x3c00, 0x4000, 0x4400};
  return hasFormat(MI.getDesc(), VOP3P) &&
         opcodeName(MI).starts_with("V_PK_") && !isInlineConstant32(Bits) &&
         !is_contained(InlineHalves, Bits & 0x7fff);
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
    if (Bits == 0 || isPackedLiteral(MI, Bits))
      return Narrow;
    break;
  case SourceType::Packed32:
    Same = Bits == 0;
    break;
  }
  return Same ? std::optional<int64_t>(Bits) : std::nullopt;
}

static void foldIntoMove(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &Result = MI.getOperand(0), &Source = MI.getOperand(1);
  std::optional<uint64_t> Bits =
      R.values().constant(Source, R.lanes().siteAt(P));
  if (!Bits || isRealSelfMove(MI) ||
      !isPlainCopy(R.defs().wordsOf(Result), R.bankOf(Result),
                   R.defs().wordsOf(Source), R.bankOf(Source)))
    return;
  if (std::optional<Draft> Move = draftMove(R, P, Result, *Bits))
    R.replace(P, *Move, "move the constant instead of its register");
}

static bool foldOperand(Rewriter &R, Point P, unsigned Index, Site Read) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &MO = MI.getOperand(Index);
  std::optional<uint64_t> Bits = R.values().constant(MO, Read);
  std::optional<int64_t> Imm =
      Bits ? immediateFor(MI, Index, *Bits) : std::nullopt;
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
  bool Accepts =
      T.RealAlu || (!R.Late && hasFormat(MI.getDesc(), MUBUF | MTBUF));
  if (!(Accepts || (T.Move && T.Pure)) || !hasOnlyDeclaredOperands(MI))
    return;
  if (T.Move)
    return foldIntoMove(R, P);

  Site Read = R.lanes().siteAt(P);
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
inline constants and, if it is an integer, 0 to 2^31-1. A packed one takes only
0 and literals.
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
