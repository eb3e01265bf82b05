// What the validator makes of rewrites around memory, calls and returns.

#include "test/unit/validate/Verdicts.h"

namespace events_test {

using namespace mirfix;

TEST(ValidateMemory, LoadSeesAnEarlierStore) {
  EXPECT_AGREES(R"(
    SCRATCH_STORE_DWORD $vgpr1, $vgpr0, 8, 0, implicit $exec, implicit $flat_scr :: (store (s32), addrspace 5)
    %0:vgpr_32 = {{SCRATCH_LOAD_UBYTE $vgpr0, 9, 0, implicit $exec, implicit $flat_scr :: (load (s8), addrspace 5)|V_BFE_U32_e64 $vgpr1, 8, 8, implicit $exec}}
    S_ENDPGM 0, implicit %0)");
}

/// Replaces a second load by the first.
static std::string reuseLoad(const std::string &Between,
                             const std::string &Flags) {
  std::string Load =
      "GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (" + Flags +
      " load (s32), addrspace 1)";
  return "%0:vgpr_32 = " + Load + "\n" + Between + "\n%1:vgpr_32 = {{" + Load +
         "|COPY %0}}\nS_ENDPGM 0, implicit %0, implicit %1";
}

TEST(ValidateMemory, LoadIsRepeatableUntilMemoryMayChange) {
  EXPECT_AGREES(reuseLoad("", ""));
  EXPECT_DIFFERS(reuseLoad("", "volatile"));
  EXPECT_DIFFERS(reuseLoad("S_BARRIER", ""));
  EXPECT_AGREES(reuseLoad("S_BARRIER", "invariant"));
  EXPECT_DIFFERS(reuseLoad(
      "GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr4, 0, 0, implicit $exec", ""));
  EXPECT_AGREES(
      reuseLoad("DS_WRITE_B32_gfx9 $vgpr0, $vgpr4, 0, 0, implicit $exec", ""));
}

TEST(ValidateMemory, LoadWithNoMemoryOperandIsAnEvent) {
  EXPECT_DIFFERS("{{%0:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit "
                 "$exec|}}\nS_ENDPGM 0");
  EXPECT_AGREES("{{%0:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec "
                ":: (load (s32), addrspace 3)|}}\nS_ENDPGM 0");
}

TEST(ValidateMemory, StoresAreSeenByAddress) {
  auto Body = [](const std::string &Offset) {
    return R"(
      {{DS_WRITE_B32_gfx9 $vgpr0, $vgpr1, 4, 0, implicit $exec
        DS_WRITE_B32_gfx9 $vgpr0, $vgpr2, 12, 0|DS_WRITE2_B32_gfx9 $vgpr0, $vgpr1, $vgpr2, 1, )" +
           Offset + ", 0}}, implicit $exec\nS_ENDPGM 0";
  };
  EXPECT_AGREES(Body("3"));
  EXPECT_DIFFERS(Body("2"));
}

TEST(ValidateCalls, CallClobbersWhatItsMaskSays) {
  auto Body = [](const std::string &Reg) {
    return Reg + R"( = S_MOV_B32 1
      $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu
      {{)" +
           Reg + " = S_MOV_B32 1|}}\nS_ENDPGM 0, implicit " + Reg;
  };
  EXPECT_DIFFERS(Body("$sgpr8"));
  EXPECT_DIFFERS(Body("$m0"));
  EXPECT_AGREES(Body("$sgpr34"));
}

TEST(ValidateCalls, CallKeepsTheModeAndReadsTheStackPointer) {
  EXPECT_AGREES(R"(
    $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu
    SI_KILL_F32_COND_IMM_PSEUDO $vgpr40, 0, 2, implicit-def $vcc, implicit $exec
    {{$vgpr0 = V_ADD_F32_e32 0, $vgpr40, implicit $mode, implicit $exec|}}
    S_ENDPGM 0)");
  EXPECT_DIFFERS(R"(
    {{$sgpr32 = S_MOV_B32 0|}}
    $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu
    S_ENDPGM 0)");
}

TEST(ValidateCalls, ReturnReadsWhatTheCallerReliesOn) {
  auto Deleting = [](const std::string &Line) {
    return "{{" + Line + "|}}\nS_SETPC_B64_return undef $sgpr30_sgpr31";
  };
  EXPECT_DIFFERS(Deleting("$sgpr30 = S_MOV_B32 0"));
  EXPECT_DIFFERS(Deleting("$sgpr33 = S_MOV_B32 0"));
  EXPECT_DIFFERS(Deleting("$vgpr40 = V_MOV_B32_e32 0, implicit $exec"));
  EXPECT_DIFFERS(Deleting("$vgpr1 = V_WRITELANE_B32 0, 5, $vgpr1"));
  EXPECT_AGREES(Deleting("$vgpr1 = V_MOV_B32_e32 0, implicit $exec"));
  EXPECT_AGREES(Deleting("$sgpr8 = S_MOV_B32 0"));
}

TEST(ValidateCalls, BundledInstructionsRun) {
  EXPECT_DIFFERS(R"(
    BUNDLE implicit-def $sgpr0 {
      $sgpr0 = S_MOV_B32 {{1|2}}
    }
    S_ENDPGM 0, implicit $sgpr0)");
}

static std::string store(const std::string &Address, const std::string &Data,
                         const std::string &Flags = "") {
  return "GLOBAL_STORE_DWORD " + Address + ", " + Data +
         ", 0, 0, implicit $exec :: (" + Flags + " store (s32), addrspace 1)\n";
}

TEST(ValidateMemory, PlainStoresCountByTheirEffect) {
  auto Overwritten = [](const std::string &Flags, const std::string &Between) {
    return "{{" + store("$vgpr0_vgpr1", "$vgpr2", Flags) + "|}}" + Between +
           store("$vgpr0_vgpr1", "$vgpr3") + "S_ENDPGM 0";
  };
  EXPECT_AGREES(Overwritten("", ""));
  EXPECT_AGREES(Overwritten("", "S_NOP 0, implicit $vgpr2\n"));
  EXPECT_DIFFERS(Overwritten("volatile", ""));
  EXPECT_DIFFERS(Overwritten("", "S_BARRIER\n"));
  EXPECT_DIFFERS(Overwritten("", "ATOMIC_FENCE 5, 1\n"));
  EXPECT_AGREES("$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec "
                ":: (load (s32), addrspace 1)\n{{" +
                store("$vgpr0_vgpr1", "$vgpr2") + "|}}S_ENDPGM 0");
}

TEST(ValidateMemory, StoresThatMayAliasKeepTheirOrder) {
  std::string First = store("$vgpr0_vgpr1", "$vgpr4"),
              Second = store("$vgpr2_vgpr3", "$vgpr5");
  EXPECT_DIFFERS("{{" + First + Second + "|" + Second + First + "}}S_ENDPGM 0");
}

TEST(ValidateMemory, AnAtomicMayOnlyGetStronger) {
  auto Body = [](const std::string &Orderings) {
    return store("$vgpr0_vgpr1", "$vgpr2")
               .replace(store("$vgpr0_vgpr1", "$vgpr2").find("(s32)"), 0,
                        Orderings + " ") +
           "S_ENDPGM 0";
  };
  EXPECT_AGREES(Body("{{release|seq_cst}}"));
  EXPECT_DIFFERS(Body("{{release|monotonic}}"));
  EXPECT_DIFFERS(Body(R"(syncscope("{{agent|workgroup}}") release)"));
}

TEST(ValidateEvents, AssemblyWithoutEffectsMayGo) {
  EXPECT_AGREES("{{INLINEASM &\"\", 0|}}\nS_ENDPGM 0");
  EXPECT_DIFFERS("{{INLINEASM &\"\", 1|}}\nS_ENDPGM 0");
}

TEST(ValidateEvents, APriorityMayChangeButNotGo) {
  EXPECT_AGREES("S_SETPRIO {{0|2}}\nS_ENDPGM 0");
  EXPECT_DIFFERS("{{S_SETPRIO 0|}}\nS_ENDPGM 0");
}

TEST(ValidateEvents, AScalarBufferLoadIsNeverVolatile) {
  auto Body = [](const std::string &Load) {
    return "{{$sgpr4 = " + Load + ", 0, 0|}}\nS_ENDPGM 0";
  };
  EXPECT_AGREES(Body("S_BUFFER_LOAD_DWORD_IMM $sgpr0_sgpr1_sgpr2_sgpr3"));
  EXPECT_DIFFERS(Body("S_LOAD_DWORD_IMM $sgpr0_sgpr1"));
}

} // namespace events_test
