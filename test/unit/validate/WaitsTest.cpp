// What the validator makes of the waits in late code.

#include "test/unit/validate/Verdicts.h"

namespace waits_test {

using namespace mirfix;

static std::string load(const std::string &To) {
  return To +
         " = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec :: (load "
         "(s32), addrspace 1)\n";
}

static std::string ldsLoad(const std::string &To) {
  return To +
         " = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load (s32), "
         "addrspace 3)\n";
}

/// S_WAITCNT's operand on gfx9.
static std::string counts(unsigned Vector, unsigned Lgkm = 15) {
  return std::to_string(Vector | 0x70 | Lgkm << 8);
}

static std::string waitsFrom(const std::string &Old, const std::string &New) {
  return "S_WAITCNT {{" + Old + "|" + New + "}}\n";
}

TEST(ValidateWaits, VectorLoadsFinishInOrder) {
  auto Body = [](const std::string &Read) {
    return load("$vgpr2") + load("$vgpr3") + waitsFrom(counts(0), counts(1)) +
           "S_ENDPGM 0, implicit " + Read;
  };
  EXPECT_AGREES_AND_PROVED(Body("$vgpr2"));
  Verdict Early = verdictOn(Body("$vgpr3"));
  EXPECT_EQ(Early.Is, Verdict::Differs);
  EXPECT_NE(
      Early.Details.find("S_ENDPGM on line 8 reads $vgpr3 before a wait on "
                         "vmcnt covers GLOBAL_LOAD_DWORD on line 6"),
      std::string::npos)
      << Early.Details;
}

TEST(ValidateWaits, ScalarLoadsFinishInAnyOrder) {
  auto Body = [](const std::string &Loads, const std::string &Read) {
    return Loads + waitsFrom(counts(15, 0), counts(15, 1)) +
           "S_ENDPGM 0, implicit " + Read;
  };
  std::string Scalar =
      " = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0 :: (load (s32))\n";
  EXPECT_DIFFERS(Body("$sgpr2" + Scalar + "$sgpr3" + Scalar, "$sgpr2"));
  EXPECT_DIFFERS(Body(ldsLoad("$vgpr2") + "$sgpr3" + Scalar, "$vgpr2"));
  EXPECT_AGREES_AND_PROVED(
      Body(ldsLoad("$vgpr2") + ldsLoad("$vgpr3"), "$vgpr2"));
}

TEST(ValidateWaits, ALoadMayOverwriteOnlyOneThatItFollowsInOrder) {
  auto Body = [](const std::string &Second) {
    return load("$vgpr2") + waitsFrom(counts(0), counts(15)) + Second +
           "S_WAITCNT 0\nS_ENDPGM 0, implicit $vgpr2";
  };
  EXPECT_AGREES_AND_PROVED(Body(load("$vgpr2")));
  EXPECT_DIFFERS(Body(ldsLoad("$vgpr2")));
  EXPECT_DIFFERS(Body("$vgpr2 = V_MOV_B32_e32 0, implicit $exec\n"));
}

TEST(ValidateWaits, ACalleeWaitsForItsArgumentsButNotForItsAddress) {
  auto Body = [](const std::string &Load) {
    return Load + "{{S_WAITCNT 0|}}\n$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, "
                  "csr_amdgpu, implicit $vgpr2\nS_ENDPGM 0";
  };
  EXPECT_AGREES_AND_PROVED(Body(load("$vgpr2")));
  EXPECT_DIFFERS(Body("$sgpr4_sgpr5 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 0, 0 :: "
                      "(load (s64))\n"));
}

TEST(ValidateWaits, StoresFinishBeforeABarrierIfTheyDid) {
  auto Body = [](const std::string &Store) {
    return Store + "{{S_WAITCNT 0|}}\nS_BARRIER\nS_ENDPGM 0";
  };
  EXPECT_DIFFERS(
      Body("DS_WRITE_B32_gfx9 $vgpr0, $vgpr1, 0, 0, implicit $exec\n"));
  EXPECT_AGREES_AND_PROVED(Body("$vgpr0 = V_MOV_B32_e32 0, implicit $exec\n"));
}

TEST(ValidateWaits, TheResultOfALoadToLdsIsItsBytes) {
  auto Body = [](const std::string &Address) {
    return "$m0 = S_MOV_B32 0\nGLOBAL_LOAD_LDS_DWORD $vgpr2_vgpr3, 0, 0, "
           "implicit $m0, "
           "implicit $exec :: (load (s32), addrspace 1), (store (s32), "
           "addrspace 3)\n"
           "$vgpr0 = V_MOV_B32_e32 " +
           Address + ", implicit $exec\n" + waitsFrom(counts(0), counts(15)) +
           ldsLoad("$vgpr1") + "S_WAITCNT 0\nS_ENDPGM 0, implicit $vgpr1";
  };
  EXPECT_DIFFERS(Body("8"));
  EXPECT_AGREES(Body("256"));
}

TEST(ValidateWaits, AProofTakesEveryPathIntoAccount) {
  auto Body = [](const std::string &OnRarePath) {
    return "bb.0:\n" + load("$vgpr2") +
           "S_CMP_EQ_U32 $sgpr4, $sgpr5, implicit-def $scc\n"
           "S_CBRANCH_SCC1 %bb.2, implicit $scc\nbb.1:\n" +
           load("$vgpr3") + "S_BRANCH %bb.3\nbb.2:\n" + OnRarePath + "bb.3:\n" +
           waitsFrom(counts(0), counts(1)) + "S_ENDPGM 0, implicit $vgpr2";
  };
  EXPECT_AGREES_AND_PROVED(Body(load("$vgpr3")));
  EXPECT_DIFFERS(Body(""));
}

TEST(ValidateWaits, ALoadMayBeReadInTheNextIteration) {
  auto Body = [](unsigned Left) {
    return "bb.0:\nbb.1:\n" + waitsFrom(counts(0), counts(Left)) +
           "S_NOP 0, implicit $vgpr2\n" + load("$vgpr2") + load("$vgpr3") +
           "$sgpr4 = S_LSHR_B32 $sgpr4, 1, implicit-def $scc\n"
           "S_CBRANCH_SCC1 %bb.1, implicit $scc\nbb.2:\nS_ENDPGM 0";
  };
  EXPECT_AGREES_AND_PROVED(Body(1));
  EXPECT_DIFFERS(Body(2));
}

TEST(ValidateWaits, AFlatLoadThatIsNotFromLdsWritesInOrder) {
  auto Body = [](const std::string &Wait) {
    return "$vgpr2 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec, "
           "implicit $flat_scr :: (load (s32))\n" +
           waitsFrom(counts(0, 0), Wait) + load("$vgpr2") +
           "S_WAITCNT 0\nS_ENDPGM 0, implicit $vgpr2";
  };
  EXPECT_AGREES(Body(counts(15, 0)));
  EXPECT_DIFFERS(Body(counts(0, 15)));
}

} // namespace waits_test
