#include "tool/mir/Verifier.h"

#include "test/unit/support/ParsedMir.h"
#include "test/unit/support/RandomBlocks.h"
#include "tool/mir/VirtualLiveness.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

#include <gtest/gtest.h>
#include <random>

namespace verifier_test {

using namespace mirfix;

// A diamond in a loop.
static constexpr StringRef Body = R"(
bb.0:
  %0:sreg_32 = S_MOV_B32 0
  %1:sreg_32 = S_MOV_B32 1
bb.1:
  %2:sreg_32 = PHI %0, %bb.0, %5, %bb.4
  S_CBRANCH_SCC1 %bb.3, implicit undef $scc
bb.2:
  %3:sreg_32 = COPY %1
  S_NOP 0, implicit %3, implicit %2
  S_BRANCH %bb.4
bb.3:
  %4:sreg_32 = COPY %2
bb.4:
  %5:sreg_32 = PHI %3, %bb.2, %4, %bb.3
  S_NOP 0, implicit %5
  S_CBRANCH_SCC1 %bb.1, implicit undef $scc
bb.5:
  S_ENDPGM 0, implicit %5, implicit %1
)";

/// Changes registers and flags at random, and returns how many changes were
/// faults.
static unsigned compareWithLLVM(StringRef Text, unsigned NumRegisters,
                                int Rounds, std::mt19937 &Random) {
  ParsedMir Mir(mirWithBody(Text, "tracksRegLiveness: true\nisSSA: false\n"));
  MachineFunction &MF = Mir.mf();
  std::vector<MachineOperand *> Operands;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (MachineOperand &Op : MI.operands())
        if (Op.isReg() && Op.getReg().isVirtual())
          Operands.push_back(&Op);
  // Block numbers that are used up make it count as large.
  while (MF.getRegInfo().getNumVirtRegs() < 1100) {
    MF.getRegInfo().cloneVirtualRegister(Operands[0]->getReg());
    MF.push_back(MF.CreateMachineBasicBlock());
    MF.back().eraseFromParent();
  }
  {
    HiddenVirtualLiveness Hidden(MF);
    EXPECT_TRUE(Operands.back()->isUndef());
  }

  unsigned Faults = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    // Each operand keeps its change for as long as the function stays valid.
    MachineOperand &Op = *Operands[Random() % Operands.size()], Saved = Op;
    auto Set = [&](Register Reg, bool Ends) {
      Op.setReg(Reg);
      Op.isDef() ? Op.setIsDead(Ends) : Op.setIsKill(Ends);
    };
    Set(Random() % 2 ? Op.getReg()
                     : Register::index2VirtReg(Random() % NumRegisters),
        Random() % 2);
    bool Valid = MF.verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false);
    EXPECT_EQ(!verifyFunction(MF), Valid) << Round << Text.str();
    if (!Valid) {
      Set(Saved.getReg(), Saved.isDead() || Saved.isKill());
      ++Faults;
    }
  }
  return Faults;
}

TEST(Verifier, JudgesALargeFunctionAsLLVMDoes) {
  std::mt19937 Random(4);
  unsigned Faults = compareWithLLVM(Body, 6, 1500, Random);
  EXPECT_GT(Faults, 100U);
  EXPECT_LT(Faults, 1300U);
}

TEST(Verifier, FindsAKillBeforeAReadInAnyControlFlow) {
  std::mt19937 Random(5);
  unsigned Faults = 0;
  for (int Shape = 0; Shape < 60; ++Shape) {
    std::string Text = randomBlocks(Random, 8, [&](unsigned Block) {
      std::string Reg = "%" + std::to_string(Random() % 2);
      return Block == 0 ? "%0:sreg_32 = S_MOV_B32 0\n%1:sreg_32 = S_MOV_B32 1\n"
             : Block < 7 && Random() % 4 == 0
                 ? Reg + " = S_MOV_B32 2\n"
                 : "S_NOP 0, implicit " + Reg + "\n";
    });
    Faults += compareWithLLVM(Text, 2, 40, Random);
  }
  EXPECT_GT(Faults, 200U);
}

} // namespace verifier_test
