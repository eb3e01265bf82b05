#include "passes/isa/GenericSemantics.h"

#include "passes/isa/Names.h"
#include "passes/isa/SmallFloats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

using enum Operation;
using Fn = FloatFunction;

struct GenericRow {
  /// Opcodes without `G_`, or intrinsics without `llvm.amdgcn.`.
  StringLiteral Names;
  Operation Op;
  /// The result, then the arguments in their order. With the register's width:
  /// u, i and f for unsigned, signed and float, and - for a flag alone. With a
  /// width of their own: b, s and S (16 bits), t and T (24 bits), h (half), g
  /// (bfloat), n and N (4 bits) and B, of which capitals are signed. c is the
  /// incoming flag, and a dot is an argument that is no source.
  StringLiteral Types;
  uint16_t Quirks = 0;
  uint8_t Parameter = 0;
  /// The arguments that are A, B and C, if not the first ones.
  StringLiteral Order = "";
};

constexpr uint8_t rounds(Rounding R) { return uint8_t(R); }

// clang-format off
constexpr GenericRow Rows[] = {
    {"ADD UADDO UADDSAT", Add, "uuu"},
    {"SADDO SADDSAT", Add, "iii"},
    {"PTR_ADD", Add, "uui"},
    {"SUB USUBO USUBSAT", Sub, "uuu"},
    {"SSUBO SSUBSAT", Sub, "iii"},
    {"UADDE", AddCarry, "uuuc"},
    {"SADDE", AddCarry, "iiic"},
    {"USUBE", SubBorrow, "uuuc"},
    {"SSUBE", SubBorrow, "iiic"},
    {"MUL UMULO AMDGPU_S_MUL_U64_U32 AMDGPU_S_MUL_I64_I32", Mul, "uuu"},
    {"SMULO", Mul, "iii"},
    {"UMULH", MulHi, "uuu"},
    {"SMULH", MulHi, "iii"},
    {"AMDGPU_MAD_U64_U32", Mad, "uuuu"},
    {"AMDGPU_MAD_I64_I32", Mad, "iiii"},
    {"UDIV UDIVREM", Div, "uuu"},
    {"SDIV SDIVREM", Div, "iii"},
    {"UREM", Remainder, "uuu"},
    {"SREM", Remainder, "iii"},
    {"ABS", Abs, "ii"},
    {"UMIN", Min, "uuu"},
    {"SMIN", Min, "iii"},
    {"UMAX", Max, "uuu"},
    {"SMAX", Max, "iii"},
    {"AMDGPU_UMED3", Med3, "uuuu"},
    {"AMDGPU_SMED3", Med3, "iiii"},
    {"AND PTRMASK", And, "uuu"},
    {"OR", Or, "uuu"},
    {"XOR", Xor, "uuu"},
    {"SHL USHLSAT", Shl, "uuu"},
    {"SSHLSAT", Shl, "iiu"},
    {"LSHR", LShr, "uuu"},
    {"ASHR", AShr, "iiu"},
    {"FSHL", FunnelLeft, "uuuu"},
    {"FSHR", FunnelRight, "uuuu"},
    {"ROTL", FunnelLeft, "uuu", 0, 0, "001"},
    {"ROTR", FunnelRight, "uuu", 0, 0, "001"},
    {"UBFX ubfe", Bfe, "uuuu"},
    {"SBFX sbfe", Bfe, "iiuu"},
    {"CTPOP", PopCount, "uu"},
    {"CTLZ CTLZ_ZERO_UNDEF", LeadingZeros, "uu"},
    {"CTTZ CTTZ_ZERO_UNDEF", TrailingZeros, "uu"},
    {"AMDGPU_FFBH_U32", FirstHighBit, "uu"},
    {"sffbh", FirstHighBit, "ui"},
    {"AMDGPU_FFBL_B32", FirstLowBit, "uu"},
    {"BITREVERSE", BitReverse, "uu"},
    {"BSWAP", ByteSwap, "uu"},
    {"ZEXT ANYEXT TRUNC INTTOPTR PTRTOINT", Convert, "uu"},
    {"SEXT SEXT_INREG", Convert, "ii"},
    {"ICMP", Compare, "-uuu", 0, 0, "12"},
    {"icmp", Compare, "-uu"},
    {"bitop3", TruthTable, "uuuu"},
    {"s.bitreplicate", DoubleBits, "uu"},
    {"s.quadmask", QuadMask, "uu"},
    {"s.wqm", WholeQuads, "uu"},
    {"prng.b32", NextRandom, "uu"},
    {"ashr.pk.i8.i32", ShiftPair, "Biiu"},
    {"ashr.pk.u8.i32", ShiftPair, "biiu"},
    {"AMDGPU_CVT_PK_I16_I32 cvt.pk.i16", ConvertPair, "Sii"},
    {"cvt.pk.u16", ConvertPair, "suu"},
    {"mul.u24", Mul, "utt"},
    {"mul.i24", Mul, "iTT"},
    {"mulhi.u24", MulHi, "utt"},
    {"mulhi.i24", MulHi, "iTT"},
    {"alignbyte", AlignBit, "uuuu", 0, 3},
    {"perm", Perm, "uuuu"},
    {"lerp", Lerp, "uuuu"},
    {"sad.u8", Sad, "ubbu"},
    {"sad.hi.u8", Sad, "ubbu", 0, 16},
    {"sad.u16", Sad, "ussu"},
    {"msad.u8", MaskedSad, "ubbu"},
    {"udot2", Dot, "ussu"},
    {"sdot2", Dot, "iSSi"},
    {"udot4", Dot, "ubbu"},
    {"sdot4", Dot, "iBBi"},
    {"udot8", Dot, "unnu"},
    {"sdot8", Dot, "iNNi"},
    {"sudot4", Dot, "i.b.bi", NegMeansSigned, 0, "134"},
    {"sudot8", Dot, "i.n.ni", NegMeansSigned, 0, "134"},

    {"FADD STRICT_FADD", Add, "fff"},
    {"FSUB STRICT_FSUB", Sub, "fff"},
    {"FMUL STRICT_FMUL", Mul, "fff"},
    {"fmul.legacy", Mul, "fff", ZeroWins},
    {"FMA STRICT_FMA", Fma, "ffff"},
    {"fma.legacy", Fma, "ffff", ZeroWins},
    {"FMAD", Mad, "ffff"},
    {"fmad.ftz", Mad, "ffff", AlwaysFlushes},
    {"fdot2", Dot, "fhhf", Approximate},
    {"fdot2.f16.f16", Dot, "hhhh", Approximate},
    {"fdot2.f32.bf16 fdot2c.f32.bf16", Dot, "fggf", Approximate},
    {"fdot2.bf16.bf16", Dot, "gggg", Approximate},
    {"dot4.f32.fp8.fp8", Dot, "fbbf", Approximate, factors(Fp8, Fp8)},
    {"dot4.f32.fp8.bf8", Dot, "fbbf", Approximate, factors(Fp8, Bf8)},
    {"dot4.f32.bf8.fp8", Dot, "fbbf", Approximate, factors(Bf8, Fp8)},
    {"dot4.f32.bf8.bf8", Dot, "fbbf", Approximate, factors(Bf8, Bf8)},
    {"FDIV STRICT_FDIV fdiv.fast", Div, "fff"},
    {"FREM STRICT_FREM", Remainder, "fff"},
    {"FNEG FABS", Mov, "ff"},
    {"FCOPYSIGN", CopySign, "fff"},
    {"FMINNUM FMINIMUMNUM", Min, "fff", NumberWins},
    {"FMAXNUM FMAXIMUMNUM", Max, "fff", NumberWins},
    {"FMINNUM_IEEE", Min, "fff"},
    {"FMAXNUM_IEEE", Max, "fff"},
    {"FMINIMUM", Min, "fff", NaNWins},
    {"FMAXIMUM", Max, "fff", NaNWins},
    {"AMDGPU_FMIN_LEGACY", MinLegacy, "fff"},
    {"AMDGPU_FMAX_LEGACY", MaxLegacy, "fff"},
    {"AMDGPU_FMED3 fmed3", Med3, "ffff"},
    {"FCMP", Compare, "-fff", 0, 0, "12"},
    {"fcmp", Compare, "-ff"},
    {"INTRINSIC_FPTRUNC_ROUND", Convert, "ff", RoundsAsTold},
    {"cvt.off.f32.i4", Sixteenths, "fN"},
    {"IS_FPCLASS class", Class, "-fs"},
    {"FPEXT FPTRUNC FCANONICALIZE AMDGPU_CLAMP", Convert, "ff"},
    {"UITOFP", Convert, "fu"},
    {"SITOFP", Convert, "fi"},
    {"FPTOUI FPTOUI_SAT", Convert, "uf"},
    {"FPTOSI FPTOSI_SAT", Convert, "if"},
    {"AMDGPU_CVT_F32_UBYTE0", Convert, "fb", 0, 0},
    {"AMDGPU_CVT_F32_UBYTE1", Convert, "fb", 0, 8},
    {"AMDGPU_CVT_F32_UBYTE2", Convert, "fb", 0, 16},
    {"AMDGPU_CVT_F32_UBYTE3", Convert, "fb", 0, 24},
    {"cvt.pkrtz", ConvertPair, "hff", RoundsTowardZero},
    {"cvt.pknorm.i16", NormalizedPair, "Sff"},
    {"cvt.pknorm.u16", NormalizedPair, "sff"},
    {"cvt.pk.u8.f32", InsertByte, "ufuu"},
    {"FFLOOR", RoundToIntegral, "ff", 0, rounds(Rounding::Down)},
    {"FCEIL", RoundToIntegral, "ff", 0, rounds(Rounding::Up)},
    {"INTRINSIC_TRUNC", RoundToIntegral, "ff", 0, rounds(Rounding::TowardZero)},
    {"INTRINSIC_ROUND", RoundToIntegral, "ff", 0, rounds(Rounding::NearestAway)},
    {"FRINT FNEARBYINT INTRINSIC_ROUNDEVEN", RoundToIntegral, "ff", 0, rounds(Rounding::Nearest)},
    {"fract", Fract, "ff"},
    {"FLDEXP STRICT_FLDEXP", Ldexp, "ffi"},
    {"FFREXP frexp.mant", MathFunction, "ff", 0, Fn::Mantissa},
    {"frexp.exp", MathFunction, "if", 0, Fn::Exponent},
    {"FSQRT STRICT_FSQRT", MathFunction, "ff", 0, Fn::Sqrt},
    {"FEXP2", MathFunction, "ff", 0, Fn::Exp2},
    {"FEXP", MathFunction, "ff", 0, Fn::Exp},
    {"FEXP10", MathFunction, "ff", 0, Fn::Exp10},
    {"FLOG2", MathFunction, "ff", 0, Fn::Log2},
    {"FLOG", MathFunction, "ff", 0, Fn::Log},
    {"FLOG10", MathFunction, "ff", 0, Fn::Log10},
    {"FSIN", MathFunction, "ff", 0, Fn::Sin},
    {"FCOS", MathFunction, "ff", 0, Fn::Cos},
    {"FPOW", MathFunction, "fff", 0, Fn::Pow},
    {"rcp AMDGPU_RCP_IFLAG", Reciprocal, "ff", AlwaysFlushes},
    {"sqrt", MathFunction, "ff", AlwaysFlushes, Fn::Sqrt},
    {"rsq", MathFunction, "ff", AlwaysFlushes, Fn::Rsq},
    {"rcp.legacy", Reciprocal, "ff", AlwaysFlushes | InfinityIsZero},
    {"rsq.legacy", MathFunction, "ff", AlwaysFlushes | InfinityIsZero, Fn::Rsq},
    {"rsq.clamp", MathFunction, "ff", AlwaysFlushes | InfinityIsGreatest, Fn::Rsq},
    {"log.clamp", MathFunction, "ff", AlwaysFlushes | InfinityIsGreatest, Fn::Log2},
    {"exp2", MathFunction, "ff", AlwaysFlushes, Fn::Exp2},
    {"log", MathFunction, "ff", AlwaysFlushes, Fn::Log2},
    {"sin", MathFunction, "ff", 0, Fn::SinOfTurns},
    {"cos", MathFunction, "ff", 0, Fn::CosOfTurns},
    {"div.scale", DivScale, "fff", 0, 0, "110"},
    {"div.fmas", DivFmas, "ffffc"},
    {"div.fixup", DivFixup, "ffff"},
    {"trig.preop", TrigPreop, "ffu"},
    {"cubeid", Cube, "ffff", 0, 0},
    {"cubesc", Cube, "ffff", 0, 1},
    {"cubetc", Cube, "ffff", 0, 2},
    {"cubema", Cube, "ffff", 0, 3},
};
// clang-format on

const GenericRow *rowNamed(StringRef Name) {
  const GenericRow *Found = find_if(Rows, [&](const GenericRow &Row) {
    return is_contained(split(Row.Names, ' '), Name);
  });
  return Found == std::end(Rows) ? nullptr : Found;
}

const GenericRow *rowOfOpcode(unsigned Opcode) {
  return rowNamed(opcodeTable().getName(Opcode).drop_front(strlen("G_")));
}

const GenericRow *rowOfIntrinsic(unsigned ID) {
  StringRef Name = Intrinsic::getBaseName(ID);
  return Name.consume_front("llvm.amdgcn.") ? rowNamed(Name) : nullptr;
}

/// None if no operation takes such a type.
ValueType typeFor(char Letter, unsigned Width) {
  using enum ValueType;
  constexpr StringLiteral Letters = "bBsStThgnN";
  constexpr ValueType Fixed[] = {U8, I8, U16, I16, U24, I24, F16, BF16, U4, I4};
  if (size_t At = Letters.find(Letter); At != StringRef::npos)
    return Fixed[At];
  if (Letter == 'f')
    return Width == 16 ? F16 : Width == 32 ? F32 : Width == 64 ? F64 : None;
  return Width ? integerType(std::min(Width, 64U), Letter == 'i') : None;
}

uint8_t relationsOf(CmpInst::Predicate P) {
  // A float predicate has a bit for each relation, in another order.
  if (CmpInst::isFPPredicate(P))
    return (P & CmpInst::FCMP_OLT ? Less : 0) |
           (P & CmpInst::FCMP_OEQ ? Equal : 0) |
           (P & CmpInst::FCMP_OGT ? Greater : 0) |
           (P & CmpInst::FCMP_UNO ? Unordered : 0);
  if (ICmpInst::isEquality(P))
    return P == CmpInst::ICMP_EQ ? Equal : Less | Greater;
  return (ICmpInst::isLT(P) || ICmpInst::isLE(P) ? Less : Greater) |
         (CmpInst::isTrueWhenEqual(P) ? Equal : 0);
}

/// What the row can't say: the parts that an operand or a name decides.
void refine(GenericOperation &G, const MachineInstr &MI) {
  using namespace TargetOpcode;
  static const unsigned Clamp = opcodeNamed("G_AMDGPU_CLAMP");
  unsigned Opcode = MI.getOpcode();
  Signature &Does = G.Does;
  const MachineOperand &Last = MI.getOperand(MI.getNumExplicitOperands() - 1);
  bool IsSaturatingShift = Opcode == G_USHLSAT || Opcode == G_SSHLSAT;
  G.IsWide |= IsSaturatingShift;
  G.With.Clamp =
      IsSaturatingShift ||
      is_contained<unsigned>(
          {G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT, Clamp}, Opcode) ||
      (Does.Op == Dot && Last.isImm() && Last.getImm());
  if (Opcode == G_FNEG || Opcode == G_FABS)
    G.With.OfSource[0] = Opcode == G_FNEG ? modifier::Neg : modifier::Abs;
  if (Opcode == G_SEXT_INREG && !G.IsWide)
    Does.Sources[0] = integerType(Last.getImm(), true);
  if (Does.Op == TruthTable)
    G.With.Table = Last.getImm();
  // The operand is an llvm::RoundingMode.
  if (Does.Quirks & RoundsAsTold)
    G.With.Table = (Last.getImm() + 3) % 4;
  if (Does.Quirks & NegMeansSigned)
    for (unsigned I : {0, 1})
      if (MI.getOperand(G.Sources[I] - 1).getImm())
        G.With.OfSource[I] = modifier::Neg;
  if (Does.Op == DivScale && Last.getImm())
    G.Sources[0] = G.Sources[2];
  if (Does.Op == Compare) {
    auto P = CmpInst::Predicate(Last.isImm() ? Last.getImm()
                                             : MI.getOperand(1).getPredicate());
    Does.Parameter = relationsOf(P);
    if (CmpInst::isSigned(P))
      Does.Sources[0] = Does.Sources[1] =
          integerType(bitWidth(Does.Sources[0]), true);
  }
  // Only the 32-bit forms of the transcendental opcodes always flush.
  if (Does.Op != Mad && Does.Result != ValueType::F32)
    Does.Quirks &= ~AlwaysFlushes;
}

} // namespace

/// For the opcodes whose second result is a value, and not a flag.
static const GenericRow *rowOfSecondResult(unsigned Opcode) {
  switch (Opcode) {
  case TargetOpcode::G_FFREXP:
    return remembered<rowOfIntrinsic>(Intrinsic::amdgcn_frexp_exp);
  case TargetOpcode::G_UDIVREM:
    return remembered<rowOfOpcode>(TargetOpcode::G_UREM);
  case TargetOpcode::G_SDIVREM:
    return remembered<rowOfOpcode>(TargetOpcode::G_SREM);
  default:
    return nullptr;
  }
}

std::optional<GenericOperation> genericOperationOf(const MachineInstr &MI,
                                                   unsigned Result) {
  const GenericRow *Second = rowOfSecondResult(MI.getOpcode());
  const GenericRow *Row = Result == 1 ? Second
                          : isa<GIntrinsic>(MI)
                              ? remembered<rowOfIntrinsic>(intrinsicOf(MI))
                              : remembered<rowOfOpcode>(MI.getOpcode());
  if (!Row)
    return std::nullopt;

  GenericOperation G{
      {Row->Op, ValueType::None, {}, Row->Parameter, Row->Quirks}};
  auto TypeOf = [&](char Letter, unsigned Operand) {
    const MachineOperand &MO = MI.getOperand(Operand);
    unsigned Width = MO.isReg() ? MI.getMF()
                                      ->getRegInfo()
                                      .getType(MO.getReg())
                                      .getScalarSizeInBits()
                                : 32;
    G.IsWide |= Width > 64;
    return typeFor(Letter, Width);
  };
  G.Does.GivesFlag = MI.getNumExplicitDefs() == 2 && !Second;
  G.IsWhole =
      is_contained({Dot, ConvertPair, NormalizedPair, ShiftPair}, Row->Op);
  if (Row->Types[0] != '-') {
    G.Does.Result = TypeOf(Row->Types[0], Result);
    if (G.Does.Result == ValueType::None)
      return std::nullopt;
  }

  StringRef Arguments = Row->Types.drop_front();
  unsigned First = firstArgumentOf(MI);
  if (Arguments.consume_back("c"))
    G.FlagIn = First + Arguments.size();
  StringRef Order = Row->Order.empty()
                        ? StringRef("012").take_front(Arguments.size())
                        : StringRef(Row->Order);
  for (auto [I, Digit] : enumerate(Order)) {
    G.Sources[I] = First + Digit - '0';
    G.Does.Sources[I] = TypeOf(Arguments[Digit - '0'], G.Sources[I]);
    if (G.Does.Sources[I] == ValueType::None)
      return std::nullopt;
  }
  if ((Row->Op == Ldexp && bitWidth(G.Does.Sources[1]) > 32) ||
      (G.IsWide && (Second || Row->Types.contains('f'))))
    return std::nullopt;
  refine(G, MI);
  return G;
}

std::optional<Signature> genericAtomicOf(unsigned Opcode, LLT Type) {
  using Update = std::pair<Operation, char>;
  auto [Op, Letter] = StringSwitch<Update>(opcodeTable().getName(Opcode))
                          .Case("G_ATOMICRMW_XCHG", {Second, 'u'})
                          .Case("G_ATOMICRMW_ADD", {Add, 'u'})
                          .Case("G_ATOMICRMW_SUB", {Sub, 'u'})
                          .Case("G_ATOMICRMW_AND", {And, 'u'})
                          .Case("G_ATOMICRMW_NAND", {Nand, 'u'})
                          .Case("G_ATOMICRMW_OR", {Or, 'u'})
                          .Case("G_ATOMICRMW_XOR", {Xor, 'u'})
                          .Case("G_ATOMICRMW_MIN", {Min, 'i'})
                          .Case("G_ATOMICRMW_MAX", {Max, 'i'})
                          .Case("G_ATOMICRMW_UMIN", {Min, 'u'})
                          .Case("G_ATOMICRMW_UMAX", {Max, 'u'})
                          .Case("G_ATOMICRMW_FADD", {Add, 'f'})
                          .Case("G_ATOMICRMW_FSUB", {Sub, 'f'})
                          .Case("G_ATOMICRMW_FMIN", {Min, 'f'})
                          .Case("G_ATOMICRMW_FMAX", {Max, 'f'})
                          .Case("G_ATOMICRMW_UINC_WRAP", {Increment, 'u'})
                          .Case("G_ATOMICRMW_UDEC_WRAP", {Decrement, 'u'})
                          .Case("G_ATOMICRMW_USUB_COND", {SubIfAtLeast, 'u'})
                          .Case("G_ATOMICRMW_USUB_SAT", {SubOrZero, 'u'})
                          .StartsWith("G_ATOMIC_CMPXCHG", {CompareSwap, 'u'})
                          .Case("G_AMDGPU_ATOMIC_CMPXCHG", {CompareSwap, 'u'})
                          .Default({Mov, 0});
  // Nothing in a type says whether a pair holds halves or bfloats.
  if (!Letter || Type.isVector() || Type.getSizeInBits() > 64)
    return std::nullopt;
  ValueType T = typeFor(Letter, Type.getScalarSizeInBits());
  if (T == ValueType::None)
    return std::nullopt;
  return Signature{
      Op, T, {T, T, Op == CompareSwap ? T : ValueType::None}, 0, NumberWins};
}

} // namespace mirfix
