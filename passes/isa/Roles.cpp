#include "passes/isa/Roles.h"

#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {

static bool isAdvice(StringRef Name) {
  return startsWithAny(Name, {"BUFFER_WB", "BUFFER_INV", "BUFFER_GL",
                              "GLOBAL_WB", "GLOBAL_INV", "S_DCACHE", "S_ICACHE",
                              "S_GL1_INV", "S_SLEEP", "S_SETPRIO",
                              "S_INCPERFLEVEL", "S_DECPERFLEVEL"});
}

static bool isHint(StringRef Name) {
  return Name.contains("_PREFETCH") ||
         startsWithAny(Name, {"SCHED_", "IGLP_OPT", "SI_MASKED_UNREACHABLE",
                              "S_CODE_END", "S_VERSION", "DS_NOP"});
}

static Role findRole(unsigned Opcode) {
  using enum Role;
  StringRef Name = opcodeTable().getName(Opcode);
  if (Name.contains("_SAVEEXEC_") || Name.contains("_WREXEC_"))
    return opcodeTable().get(Opcode).isPseudo() ? SaveExec : None;
  if (isAdvice(Name))
    return Advice;
  if (isHint(Name))
    return Hint;
  return StringSwitch<Role>(Name)
      .Case("SI_INIT_EXEC", InitExec)
      .Case("SI_INIT_EXEC_FROM_INPUT", InitExecFromInput)
      .Case("SI_INIT_WHOLE_WAVE", InitWholeWave)
      .Case("ENTER_STRICT_WWM", EnterWholeWave)
      .Case("ENTER_STRICT_WQM", EnterWholeQuads)
      .StartsWith("EXIT_STRICT_", ExitWholeLanes)
      .StartsWith("S_SETREG_", SetRegister)
      .StartsWith("S_GETREG_", GetRegister)
      .Case("S_ROUND_MODE", SetRounding)
      .Case("S_DENORM_MODE", SetDenormals)
      .Case("SI_BR_UNDEF", UndefinedBranch)
      .Case("SI_WATERFALL_LOOP", WaterfallLoop)
      .Case("SI_EARLY_TERMINATE_SCC0", EarlyTerminate)
      .Case("STRICT_WWM", StrictWholeWave)
      .Case("STRICT_WQM", StrictWholeQuads)
      .Case("SOFT_WQM", SoftWholeQuads)
      .Case("WQM", WholeQuads)
      .Case("WWM_COPY", WholeWaveCopy)
      .Cases({"SI_PS_LIVE", "SI_LIVE_MASK"}, LiveMask)
      .Cases({"V_SWAP_B32", "V_SWAP_B16"}, Swap)
      .Case("V_SET_INACTIVE_B32", SetInactive)
      .Cases({"V_READLANE_B32", "SI_RESTORE_S32_FROM_VGPR"}, ReadLane)
      .Cases({"V_WRITELANE_B32", "SI_SPILL_S32_TO_VGPR"}, WriteLane)
      .StartsWith("SI_SPILL_S", ScalarSpill)
      .StartsWith("SI_SPILL_WWM", WholeWaveSpill)
      .StartsWith("SI_SPILL_", VectorSpill)
      .StartsWith("V_DUAL_", Name.contains("gfx125") ? None : Dual)
      .Case("V_READFIRSTLANE_B32", ReadFirstLane)
      .Cases({"V_MBCNT_LO_U32_B32_e32", "V_MBCNT_LO_U32_B32_e64"},
             CountBelowLow)
      .Cases({"V_MBCNT_HI_U32_B32_e32", "V_MBCNT_HI_U32_B32_e64"},
             CountBelowHigh)
      .Cases({"DS_BPERMUTE_B32", "DS_BPERMUTE_B32_agpr"}, BackwardPermute)
      .Cases({"DS_PERMUTE_B32", "DS_PERMUTE_B32_agpr"}, ForwardPermute)
      .Case("DS_SWIZZLE_B32", Swizzle)
      .StartsWith("V_MOV_B32_dpp8", Dpp8)
      .Cases({"V_PERMLANE16_B32_e64", "V_PERMLANE16_VAR_B32_e64"}, PermuteInRow)
      .Cases({"V_PERMLANEX16_B32_e64", "V_PERMLANEX16_VAR_B32_e64"},
             PermuteAcrossRows)
      .Case("V_PERMLANE64_B32", PermuteHalves)
      .Cases({"V_PERMLANE16_SWAP_B32_e32", "V_PERMLANE16_SWAP_B32_e64"},
             SwapRows)
      .Cases({"V_PERMLANE32_SWAP_B32_e32", "V_PERMLANE32_SWAP_B32_e64"},
             SwapHalves)
      .StartsWith("WAVE_REDUCE_", Reduce)
      .StartsWith("SI_INDIRECT_SRC", IndexedRead)
      .StartsWith("SI_INDIRECT_DST", IndexedWrite)
      .StartsWith("V_INDIRECT_REG_READ", IndexedReadPseudo)
      .StartsWith("V_INDIRECT_REG_WRITE", IndexedWritePseudo)
      .StartsWith("S_INDIRECT_REG_WRITE", IndexedWritePseudo)
      .Cases({"V_MOVRELS_B32_e32", "V_MOVRELS_B32_e64", "S_MOVRELS_B32",
              "S_MOVRELS_B64", "V_MOV_B32_indirect_read"},
             RelativeRead)
      .Cases({"V_MOVRELD_B32_e32", "V_MOVRELD_B32_e64", "S_MOVRELD_B32",
              "S_MOVRELD_B64", "V_MOV_B32_indirect_write"},
             RelativeWrite)
      .Case("S_SET_GPR_IDX_OFF", IndexingOff)
      .StartsWith("S_GETPC_B64", ProgramCounter)
      .Case("SI_PC_ADD_REL_OFFSET", RelativeAddress)
      .Case("GET_GROUPSTATICSIZE", StaticLdsSize)
      .StartsWith("S_ENDPGM", End)
      .Case("SI_RETURN_TO_EPILOG", End)
      .Case("S_SENDMSG", Message)
      .Case("SI_RETURN", PlainReturn)
      .Cases({"S_TRAP", "ENDPGM_TRAP", "SIMULATED_TRAP", "G_TRAP"}, Trap)
      .Cases({"S_BARRIER", "S_BARRIER_WAIT"}, Barrier)
      .Case("S_BARRIER_SIGNAL_IMM", BarrierSignal)
      .Case("WAVE_BARRIER", WaveBarrier)
      .StartsWith("S_BARRIER", NamedBarrier)
      .EndsWith("_FENCE", Name == "ARITH_FENCE" ? None : Fence)
      .StartsWith("S_WAIT", Wait)
      .Cases({"S_CLAUSE", "S_DELAY_ALU"}, Wait)
      .Case("S_NOP", Nop)
      .StartsWith("V_NOP", Nop)
      .Default(None);
}

Role roleOf(unsigned Opcode) { return remembered<findRole>(Opcode); }

SaveExecForm saveExecFormOf(unsigned Opcode) {
  assert(roleOf(Opcode) == Role::SaveExec);
  StringRef Name = opcodeTable().getName(Opcode);
  StringRef Stem = Name.drop_front(2).split('_').first;
  // The operations that negate their first source are the others, swapped.
  bool Swapped = Stem.consume_back("1");
  unsigned Plain =
      opcodeNamed(("S_" + Stem + (Swapped ? "2_B64" : "_B64")).str());
  return {semanticsOf(Plain)->Op, Swapped, Name.contains("_B64"),
          Name.contains("WREXEC")};
}

std::array<unsigned, 2> dualHalves(unsigned Opcode) {
  assert(roleOf(Opcode) == Role::Dual);
  // V_DUAL_<X>_X_<Y>_<GPU>
  auto [X, Y] = opcodeTable()
                    .getName(Opcode)
                    .drop_front(strlen("V_DUAL_"))
                    .rsplit('_')
                    .first.split("_X_");
  return {opcodeNamed(("V_" + X).str()), opcodeNamed(("V_" + Y).str())};
}

std::optional<WaveReduction> reductionNamed(StringRef Name, unsigned Width) {
  using enum Operation;
  if (Width != 32 && Width != 64)
    return std::nullopt;
  ValueType U = integerType(Width), I = integerType(Width, true),
            F = Width == 32 ? ValueType::F32 : ValueType::F64;
  auto Of = [](Operation Op, ValueType Type, uint64_t Start) {
    return WaveReduction{{Op, Type, {Type, Type}}, Start};
  };
  return StringSwitch<std::optional<WaveReduction>>(Name)
      .Case("ADD", Of(Add, U, 0))
      .Case("SUB", Of(Sub, U, 0))
      .Case("AND", Of(And, U, bitMask(U)))
      .Case("OR", Of(Or, U, 0))
      .Case("XOR", Of(Xor, U, 0))
      .Case("UMIN", Of(Min, U, bitMask(U)))
      .Case("UMAX", Of(Max, U, 0))
      .Case("MIN", Of(Min, I, signBit(I) - 1))
      .Case("MAX", Of(Max, I, signBit(I)))
      .Case("FADD", Of(Add, F, signBit(F)))
      .Case("FSUB", Of(Sub, F, 0))
      .Case("FMIN", Of(Min, F, arithmeticNaN(F)))
      .Case("FMAX", Of(Max, F, arithmeticNaN(F)))
      .Default(std::nullopt);
}

WaveReduction reductionOf(unsigned Opcode) {
  assert(roleOf(Opcode) == Role::Reduce);
  StringRef Name = opcodeTable().getName(Opcode);
  return *reductionNamed(
      Name.drop_front(strlen("WAVE_REDUCE_")).split('_').first,
      Name.ends_with("64") ? 64 : 32);
}

std::optional<QuadSad> quadSadNamed(StringRef Stem) {
  return StringSwitch<std::optional<QuadSad>>(Stem)
      .Case("V_QSAD_PK_U16_U8", QuadSad{Operation::Sad, 16})
      .Case("V_MQSAD_PK_U16_U8", QuadSad{Operation::MaskedSad, 16})
      .Case("V_MQSAD_U32_U8", QuadSad{Operation::MaskedSad, 32})
      .Default(std::nullopt);
}

bool hasByteSelector(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  return Name.contains("_OP_SEL_e64") || Name.contains("_gfx12_e64");
}

UninterpretedForm uninterpretedFormOf(unsigned Opcode) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  StringRef Stem = opcodeStem(Opcode);
  bool IsReversed = Stem.contains("REV_") && !Stem.contains("BREV_B") &&
                    !Stem.contains("BFREV");
  auto [Head, Tail] = Stem.split("REV_");
  // A conversion names its result first, and the rest last.
  bool Converts = startsWithAny(Stem, {"V_CVT_", "V_FREXP_EXP"});
  return {IsReversed ? (Head + "_" + Tail).str() : Stem.str(), IsReversed,
          // Opcodes that commute by changing their name are not symmetric.
          Desc.isCommutable() && !Stem.contains("SUB") &&
              !Stem.contains("REV") && !hasFormat(Desc, SDWA),
          !Converts && Stem.ends_with("_F32")   ? ValueType::F32
          : !Converts && Stem.ends_with("_F64") ? ValueType::F64
                                                : ValueType::U32};
}

} // namespace mirfix
