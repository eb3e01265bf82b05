#include "passes/isa/SemanticsTable.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {
namespace {

using enum Operation;
using enum ValueType;
using enum Definition::Trait;

constexpr Definition Definitions[] = {
    // Moves.
    {"S_MOV_B32", Mov, U32, {U32}},
    {"S_MOV_B64", Mov, U64, {U64}},
    {"S_MOVK_I32", Mov, I32, {I32}, ShortImmediate},
    {"S_MOV_B64_IMM_PSEUDO", Mov, U64, {U64}, WideImmediate},
    {"V_MOV_B32", Mov, U32, {U32}},
    {"V_MOV_B64", Mov, U64, {U64}},
    {"V_MOV_B64_PSEUDO", Mov, U64, {U64}, WideImmediate},
    {"V_ACCVGPR_READ_B32", Mov, U32, {U32}},
    {"V_ACCVGPR_WRITE_B32", Mov, U32, {U32}},
    {"V_ACCVGPR_MOV_B32", Mov, U32, {U32}},
    {"AV_MOV_B32_IMM_PSEUDO", Mov, U32, {U32}},
    {"AV_MOV_B64_IMM_PSEUDO", Mov, U64, {U64}, WideImmediate},
    {"V_PK_MOV_B32", Mov, U32, {U32, U32}, Packed},
    {"S_CSELECT_B32", Select, U32, {U32, U32}},
    {"S_CSELECT_B64", Select, U64, {U64, U64}},
    {"V_CNDMASK_B32", Select, U32, {U32, U32}, Reversed},
    // Bitwise operations.
    {"S_NOT_B32", Not, U32, {U32}},
    {"S_NOT_B64", Not, U64, {U64}},
    {"V_NOT_B32", Not, U32, {U32}},
    {"S_AND_B32", And, U32, {U32, U32}},
    {"S_AND_B64", And, U64, {U64, U64}},
    {"V_AND_B32", And, U32, {U32, U32}},
    {"S_OR_B32", Or, U32, {U32, U32}},
    {"S_OR_B64", Or, U64, {U64, U64}},
    {"V_OR_B32", Or, U32, {U32, U32}},
    {"S_XOR_B32", Xor, U32, {U32, U32}},
    {"S_XOR_B64", Xor, U64, {U64, U64}},
    {"V_XOR_B32", Xor, U32, {U32, U32}},
    {"S_ANDN2_B32", AndN2, U32, {U32, U32}},
    {"S_ANDN2_B64", AndN2, U64, {U64, U64}},
    {"S_ORN2_B32", OrN2, U32, {U32, U32}},
    {"S_ORN2_B64", OrN2, U64, {U64, U64}},
    {"S_NAND_B32", Nand, U32, {U32, U32}},
    {"S_NAND_B64", Nand, U64, {U64, U64}},
    {"S_NOR_B32", Nor, U32, {U32, U32}},
    {"S_NOR_B64", Nor, U64, {U64, U64}},
    {"S_XNOR_B32", Xnor, U32, {U32, U32}},
    {"S_XNOR_B64", Xnor, U64, {U64, U64}},
    {"V_XNOR_B32", Xnor, U32, {U32, U32}},
    {"V_OR3_B32", Or3, U32, {U32, U32, U32}},
    {"V_XOR3_B32", Xor3, U32, {U32, U32, U32}},
    {"V_AND_OR_B32", AndOr, U32, {U32, U32, U32}},
    {"V_BFI_B32", Bfi, U32, {U32, U32, U32}},
    // Shifts and bit fields.
    {"S_LSHL_B32", Shl, U32, {U32, U32}},
    {"S_LSHL_B64", Shl, U64, {U64, U32}},
    {"S_LSHR_B32", LShr, U32, {U32, U32}},
    {"S_LSHR_B64", LShr, U64, {U64, U32}},
    {"S_ASHR_I32", AShr, I32, {I32, U32}},
    {"S_ASHR_I64", AShr, I64, {I64, U32}},
    {"V_LSHLREV_B32", Shl, U32, {U32, U32}, Reversed},
    {"V_LSHLREV_B64", Shl, U64, {U64, U32}, Reversed},
    {"V_LSHRREV_B32", LShr, U32, {U32, U32}, Reversed},
    {"V_LSHRREV_B64", LShr, U64, {U64, U32}, Reversed},
    {"V_ASHRREV_I32", AShr, I32, {I32, U32}, Reversed},
    {"V_ASHRREV_I64", AShr, I64, {I64, U32}, Reversed},
    {"V_LSHL_B32", Shl, U32, {U32, U32}, NoFold},
    {"V_LSHL_B64", Shl, U64, {U64, U32}, NoFold},
    {"V_LSHR_B32", LShr, U32, {U32, U32}, NoFold},
    {"V_LSHR_B64", LShr, U64, {U64, U32}, NoFold},
    {"V_ASHR_I32", AShr, I32, {I32, U32}, NoFold},
    {"V_ASHR_I64", AShr, I64, {I64, U32}, NoFold},
    {"V_LSHL_OR_B32", ShlOr, U32, {U32, U32, U32}},
    {"V_LSHL_ADD_U32", ShlAdd, U32, {U32, U32, U32}},
    {"V_LSHL_ADD_U64", ShlAdd, U64, {U64, U32, U64}, NoFold},
    {"V_ADD_LSHL_U32", AddShl, U32, {U32, U32, U32}},
    {"S_BFE_U32", BfePacked, U32, {U32, U32}},
    {"S_BFE_U64", BfePacked, U64, {U64, U32}, NoFold},
    {"S_BFE_I32", BfePacked, I32, {I32, U32}},
    {"S_BFE_I64", BfePacked, I64, {I64, U32}},
    {"V_BFE_U32", Bfe, U32, {U32, U32, U32}},
    {"V_BFE_I32", Bfe, I32, {I32, U32, U32}},
    {"S_BFM_B32", Bfm, U32, {U32, U32}},
    {"V_BFM_B32", Bfm, U32, {U32, U32}},
    {"S_BFM_B64", Bfm, U64, {U32, U32}, NoFold},
    {"V_ALIGNBIT_B32", AlignBit, U32, {U32, U32, U32}},
    {"V_PERM_B32", Perm, U32, {U32, U32, U32}},
    {"S_PACK_LL_B32_B16", Pack, U32, {U16, U16}},
    {"S_PACK_LH_B32_B16", PackLowHigh, U32, {U16, U32}},
    {"S_PACK_HH_B32_B16", PackHighHigh, U32, {U32, U32}},
    {"S_BITSET0_B32", ClearBit, U32, {U32, U32}, Reversed | NoFold},
    {"S_BITSET1_B32", SetBit, U32, {U32, U32}, Reversed | NoFold},
    {"S_SEXT_I32_I8", Convert, I32, {I8}},
    {"S_SEXT_I32_I16", Convert, I32, {I16}},
    {"S_BREV_B32", BitReverse, U32, {U32}},
    {"S_BREV_B64", BitReverse, U64, {U64}},
    {"V_BFREV_B32", BitReverse, U32, {U32}},
    {"S_BCNT1_I32_B32", PopCount, U32, {U32}},
    {"S_BCNT1_I32_B64", PopCount, U32, {U64}},
    {"V_BCNT_U32_B32", PopCount, U32, {U32, U32}},
    {"S_FLBIT_I32_B32", FirstHighBit, U32, {U32}},
    {"S_FLBIT_I32_B64", FirstHighBit, U32, {U64}},
    {"V_FFBH_U32", FirstHighBit, U32, {U32}},
    {"S_FLBIT_I32", FirstHighBit, U32, {I32}, NoFold},
    {"S_FLBIT_I32_I64", FirstHighBit, U32, {I64}, NoFold},
    {"V_FFBH_I32", FirstHighBit, U32, {I32}, NoFold},
    {"S_FF1_I32_B32", FirstLowBit, U32, {U32}},
    {"S_FF1_I32_B64", FirstLowBit, U32, {U64}},
    {"V_FFBL_B32", FirstLowBit, U32, {U32}},
    {"S_WQM_B32", WholeQuads, U32, {U32}, NoFold},
    {"S_WQM_B64", WholeQuads, U64, {U64}, NoFold},
    {"S_BITCMP0_B32", BitTest, None, {U32, U32}, 0, Equal},
    {"S_BITCMP0_B64", BitTest, None, {U64, U32}, NoFold, Equal},
    {"S_BITCMP1_B32", BitTest, None, {U32, U32}, 0, Greater},
    {"S_BITCMP1_B64", BitTest, None, {U64, U32}, NoFold, Greater},
    // Integer arithmetic.
    {"S_ADD_U32", Add, U32, {U32, U32}},
    {"V_ADD_U32", Add, U32, {U32, U32}},
    {"V_ADD_CO_U32", Add, U32, {U32, U32}},
    {"S_ADD_I32", Add, I32, {I32, I32}},
    {"V_ADD_I32", Add, I32, {I32, I32}},
    {"S_ADDK_I32", Add, I32, {I32, I32}, ShortImmediate},
    {"S_SUB_U32", Sub, U32, {U32, U32}},
    {"V_SUB_U32", Sub, U32, {U32, U32}},
    {"V_SUB_CO_U32", Sub, U32, {U32, U32}},
    {"S_SUB_I32", Sub, I32, {I32, I32}},
    {"V_SUB_I32", Sub, I32, {I32, I32}},
    {"V_SUBREV_U32", Sub, U32, {U32, U32}, Reversed},
    {"V_SUBREV_CO_U32", Sub, U32, {U32, U32}, Reversed},
    {"S_ADDC_U32", AddCarry, U32, {U32, U32}},
    {"V_ADDC_U32", AddCarry, U32, {U32, U32}},
    {"S_SUBB_U32", SubBorrow, U32, {U32, U32}},
    {"V_SUBB_U32", SubBorrow, U32, {U32, U32}},
    {"V_SUBBREV_U32", SubBorrow, U32, {U32, U32}, Reversed},
    {"S_ADD_U64_PSEUDO", Add, U64, {U64, U64}, WideImmediate | NoFold},
    {"V_ADD_U64_PSEUDO", Add, U64, {U64, U64}, WideImmediate | NoFold},
    {"S_SUB_U64_PSEUDO", Sub, U64, {U64, U64}, WideImmediate | NoFold},
    {"V_SUB_U64_PSEUDO", Sub, U64, {U64, U64}, WideImmediate | NoFold},
    {"V_ADD3_U32", Add3, U32, {U32, U32, U32}},
    {"V_XAD_U32", XorAdd, U32, {U32, U32, U32}},
    {"S_MUL_I32", Mul, U32, {U32, U32}},
    {"V_MUL_LO_U32", Mul, U32, {U32, U32}},
    {"V_MUL_LO_I32", Mul, U32, {U32, U32}, NoFold},
    {"S_MULK_I32", Mul, I32, {I32, I32}, ShortImmediate},
    {"V_MUL_U32_U24", Mul, U32, {U24, U24}},
    {"V_MUL_I32_I24", Mul, I32, {I24, I24}},
    {"S_MUL_HI_U32", MulHi, U32, {U32, U32}},
    {"V_MUL_HI_U32", MulHi, U32, {U32, U32}},
    {"S_MUL_HI_I32", MulHi, I32, {I32, I32}},
    {"V_MUL_HI_I32", MulHi, I32, {I32, I32}},
    {"V_MUL_HI_U32_U24", MulHi, U32, {U24, U24}},
    {"V_MUL_HI_I32_I24", MulHi, I32, {I24, I24}},
    {"V_MAD_U32_U24", Mad, U32, {U24, U24, U32}},
    {"V_MAD_I32_I24", Mad, I32, {I24, I24, I32}},
    {"V_MAD_U64_U32", Mad, U64, {U32, U32, U64}},
    {"V_MAD_I64_I32", Mad, I64, {I32, I32, I64}},
    {"S_ABS_I32", Abs, I32, {I32}},
    {"S_MIN_U32", Min, U32, {U32, U32}},
    {"V_MIN_U32", Min, U32, {U32, U32}},
    {"S_MIN_I32", Min, I32, {I32, I32}},
    {"V_MIN_I32", Min, I32, {I32, I32}},
    {"S_MAX_U32", Max, U32, {U32, U32}},
    {"V_MAX_U32", Max, U32, {U32, U32}},
    {"S_MAX_I32", Max, I32, {I32, I32}},
    {"V_MAX_I32", Max, I32, {I32, I32}},
    {"V_MIN3_U32", Min3, U32, {U32, U32, U32}},
    {"V_MIN3_I32", Min3, I32, {I32, I32, I32}},
    {"V_MAX3_U32", Max3, U32, {U32, U32, U32}},
    {"V_MAX3_I32", Max3, I32, {I32, I32, I32}},
    {"V_MED3_U32", Med3, U32, {U32, U32, U32}},
    {"V_MED3_I32", Med3, I32, {I32, I32, I32}},
    // 16-bit integers.
    {"V_ADD_U16", Add, U16, {U16, U16}},
    {"V_ADD_NC_U16", Add, U16, {U16, U16}},
    {"V_ADD_I16", Add, I16, {I16, I16}},
    {"V_SUB_U16", Sub, U16, {U16, U16}},
    {"V_SUB_NC_U16", Sub, U16, {U16, U16}},
    {"V_SUB_I16", Sub, I16, {I16, I16}},
    {"V_SUBREV_U16", Sub, U16, {U16, U16}, Reversed},
    {"V_MUL_LO_U16", Mul, U16, {U16, U16}},
    {"V_LSHLREV_B16", Shl, U16, {U16, U16}, Reversed},
    {"V_LSHRREV_B16", LShr, U16, {U16, U16}, Reversed},
    {"V_ASHRREV_I16", AShr, I16, {I16, U16}, Reversed},
    {"V_MIN_U16", Min, U16, {U16, U16}},
    {"V_MIN_I16", Min, I16, {I16, I16}},
    {"V_MAX_U16", Max, U16, {U16, U16}},
    {"V_MAX_I16", Max, I16, {I16, I16}},
    {"V_PK_ADD_U16", Add, U16, {U16, U16}, Packed},
    {"V_PK_ADD_I16", Add, I16, {I16, I16}, Packed},
    {"V_PK_SUB_U16", Sub, U16, {U16, U16}, Packed},
    {"V_PK_SUB_I16", Sub, I16, {I16, I16}, Packed},
    {"V_PK_MUL_LO_U16", Mul, U16, {U16, U16}, Packed},
    {"V_PK_LSHLREV_B16", Shl, U16, {U16, U16}, Packed | Reversed},
    {"V_PK_LSHRREV_B16", LShr, U16, {U16, U16}, Packed | Reversed},
    {"V_PK_ASHRREV_I16", AShr, I16, {I16, U16}, Packed | Reversed},
    {"V_PK_MIN_U16", Min, U16, {U16, U16}, Packed},
    {"V_PK_MIN_I16", Min, I16, {I16, I16}, Packed},
    {"V_PK_MAX_U16", Max, U16, {U16, U16}, Packed},
    {"V_PK_MAX_I16", Max, I16, {I16, I16}, Packed},
    // Float arithmetic.
    {"V_ADD_F16", Add, F16, {F16, F16}},
    {"V_ADD_F32", Add, F32, {F32, F32}},
    {"V_ADD_F64", Add, F64, {F64, F64}},
    {"V_SUB_F16", Sub, F16, {F16, F16}},
    {"V_SUB_F32", Sub, F32, {F32, F32}},
    {"V_SUBREV_F16", Sub, F16, {F16, F16}, Reversed},
    {"V_SUBREV_F32", Sub, F32, {F32, F32}, Reversed},
    {"V_MUL_F16", Mul, F16, {F16, F16}},
    {"V_MUL_F32", Mul, F32, {F32, F32}},
    {"V_MUL_F64", Mul, F64, {F64, F64}},
    {"V_FMA_F32", Fma, F32, {F32, F32, F32}},
    {"V_FMA_F64", Fma, F64, {F64, F64, F64}},
    {"V_FMAC_F32", Fma, F32, {F32, F32, F32}},
    {"V_FMAC_F64", Fma, F64, {F64, F64, F64}},
    {"V_FMAAK_F32", Fma, F32, {F32, F32, F32}},
    {"V_FMAMK_F32", Fma, F32, {F32, F32, F32}},
    {"V_MAD_F32", Mad, F32, {F32, F32, F32}},
    {"V_MAC_F32", Mad, F32, {F32, F32, F32}},
    {"V_MADAK_F32", Mad, F32, {F32, F32, F32}},
    {"V_MADMK_F32", Mad, F32, {F32, F32, F32}},
    {"V_PK_ADD_F16", Add, F16, {F16, F16}, Packed},
    {"V_PK_ADD_F32", Add, F32, {F32, F32}, Packed},
    {"V_PK_MUL_F16", Mul, F16, {F16, F16}, Packed},
    {"V_PK_MUL_F32", Mul, F32, {F32, F32}, Packed},
    {"V_PK_FMA_F32", Fma, F32, {F32, F32, F32}, Packed},
    {"V_MIN_F16", Min, F16, {F16, F16}},
    {"V_MIN_F32", Min, F32, {F32, F32}},
    {"V_MIN_F64", Min, F64, {F64, F64}},
    {"V_MAX_F16", Max, F16, {F16, F16}},
    {"V_MAX_F32", Max, F32, {F32, F32}},
    {"V_MAX_F64", Max, F64, {F64, F64}},
    {"V_LDEXP_F32", Ldexp, F32, {F32, I32}},
    {"V_LDEXP_F64", Ldexp, F64, {F64, I32}},
    {"V_FREXP_MANT_F32", FrexpMantissa, F32, {F32}},
    {"V_FREXP_MANT_F64", FrexpMantissa, F64, {F64}},
    {"V_FREXP_EXP_I32_F32", FrexpExponent, I32, {F32}},
    {"V_FREXP_EXP_I32_F64", FrexpExponent, I32, {F64}},
    {"V_FLOOR_F32", Floor, F32, {F32}},
    {"V_FLOOR_F64", Floor, F64, {F64}},
    {"V_CEIL_F32", Ceil, F32, {F32}},
    {"V_CEIL_F64", Ceil, F64, {F64}},
    {"V_TRUNC_F32", Trunc, F32, {F32}},
    {"V_TRUNC_F64", Trunc, F64, {F64}},
    {"V_RNDNE_F32", RoundEven, F32, {F32}},
    {"V_RNDNE_F64", RoundEven, F64, {F64}},
    {"V_FRACT_F32", Fract, F32, {F32}},
    {"V_FRACT_F64", Fract, F64, {F64}},
    {"V_PACK_B32_F16", Pack, U32, {F16, F16}},
    {"V_CVT_F32_F16", Convert, F32, {F16}},
    {"V_CVT_F32_F64", Convert, F32, {F64}},
    {"V_CVT_F16_F32", Convert, F16, {F32}},
    {"V_CVT_F64_F32", Convert, F64, {F32}},
    {"V_CVT_F32_I32", Convert, F32, {I32}},
    {"V_CVT_F32_U32", Convert, F32, {U32}},
    {"V_CVT_F32_UBYTE0", Convert, F32, {U8}},
    {"V_CVT_F64_I32", Convert, F64, {I32}},
    {"V_CVT_F64_U32", Convert, F64, {U32}},
    {"V_CVT_I32_F32", Convert, I32, {F32}},
    {"V_CVT_I32_F64", Convert, I32, {F64}},
    {"V_CVT_U32_F32", Convert, U32, {F32}},
    {"V_CVT_U32_F64", Convert, U32, {F64}},
};

ValueType typeNamed(StringRef Name) {
  return StringSwitch<ValueType>(Name)
      .Case("U16", U16)
      .Case("U32", U32)
      .Case("U64", U64)
      .Case("I16", I16)
      .Case("I32", I32)
      .Case("I64", I64)
      .Case("F16", F16)
      .Case("F32", F32)
      .Case("F64", F64)
      .Default(None);
}

std::optional<uint8_t> relationsNamed(StringRef Name) {
  // Each name's position is its set of relations.
  constexpr StringLiteral Names[] = {"F",   "LT",  "EQ",  "LE",  "GT",  "LG",
                                     "GE",  "O",   "U",   "NGE", "NLG", "NGT",
                                     "NLE", "NEQ", "NLT", "TRU"};
  if (Name == "NE")
    return Less | Greater;
  if (Name == "T")
    return Less | Equal | Greater;
  const auto *Found = std::find(std::begin(Names), std::end(Names), Name);
  if (Found == std::end(Names))
    return std::nullopt;
  return Found - Names;
}

/// The hundreds of compares are all named FAMILY_CONDITION_TYPE.
std::optional<Definition> defineCompare(StringRef Stem) {
  uint8_t Traits = 0;
  if (Stem.consume_front("V_CMPX_"))
    Traits = WritesExec | NoFold;
  else if (Stem.consume_front("S_CMPK_"))
    Traits = ShortImmediate;
  else if (!Stem.consume_front("V_CMP_") && !Stem.consume_front("S_CMP_"))
    return std::nullopt;

  auto [Condition, TypeName] = Stem.split('_');
  ValueType Type = typeNamed(TypeName);
  if (Type == None)
    return std::nullopt;
  if (Condition == "CLASS")
    return Definition{"", Class, None, {Type, U16}, Traits};
  std::optional<uint8_t> Relations = relationsNamed(Condition);
  if (!Relations)
    return std::nullopt;
  // llc never selects these.
  if (Condition == "F" || Condition == "T" ||
      (Traits == ShortImmediate && (Condition == "GE" || Condition == "LE")))
    Traits |= NoFold;
  return Definition{"", Compare, None, {Type, Type}, Traits, *Relations};
}

} // namespace

std::optional<Definition> findDefinition(StringRef Stem) {
  for (const Definition &Row : Definitions)
    if (Stem == Row.Stem)
      return Row;
  return defineCompare(Stem);
}

} // namespace mirfix
