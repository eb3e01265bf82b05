#include "tool/mir/Verifier.h"

#include "test/unit/support/ParsedMir.h"
#include "tool/mir/VirtualLiveness.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

#include <gtest/gtest.h>
#include <random>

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

TEST(Verifier, JudgesALargeFunctionAsLLVMDoes) {
  ParsedMir Mir(mirWithBody(Body, "tracksRegLiveness: true\nisSSA: false\n"));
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
    ASSERT_TRUE(Operands.back()->isUndef());
  }

  std::mt19937 Random(4);
  unsigned Faults = 0;
  for (int Round = 0; Round < 1500; ++Round) {
    // Each operand keeps its change for as long as the function stays valid.
    MachineOperand &Op = *Operands[Random() % Operands.size()], Saved = Op;
    auto Set = [&](Register Reg, bool Ends) {
      Op.setReg(Reg);
      Op.isDef() ? Op.setIsDead(Ends) : Op.setIsKill(Ends);
    };
    Set(Random() % 2 ? Op.getReg() : Register::index2VirtReg(Random() % 6),
        Random() % 2);
    bool Valid = MF.verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false);
    ASSERT_EQ(!verifyFunction(MF), Valid) << Round;
    if (!Valid) {
      Set(Saved.getReg(), Saved.isDead() || Saved.isKill());
      ++Faults;
    }
  }
  EXPECT_GT(Faults, 100U);
  EXPECT_LT(Faults, 1300U);
}
