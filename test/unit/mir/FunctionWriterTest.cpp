#include "tool/mir/FunctionWriter.h"

#include "passes/isa/Names.h"
#include "test/unit/support/ParsedMir.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

#include <gtest/gtest.h>

namespace function_writer_test {

using namespace mirfix;

namespace {

/// A function to change by hand, and the text that the writer then gives.
class Writing : public testing::Test {
protected:
  void read(StringRef Body, StringRef Fields = "", StringRef CPU = "gfx900") {
    Gpu = CPU;
    Mir.emplace(mirWithBody(Body, Fields), CPU);
    Source.emplace(Mir->File, Mir->function());
    Writer.emplace(Mir->Parsed, Mir->function(), *Source);
  }

  void expect(StringRef Body, StringRef Fields = "") {
    std::string Text = applyEdits(Mir->Text, cantFail(Writer->edits()));
    EXPECT_EQ(Text, mirWithBody(Body, Fields));
    EXPECT_NO_THROW(ParsedMir(Text, Gpu));
  }

  MachineInstr &instr(unsigned Index) {
    return const_cast<MachineInstr &>(*Source->instrs()[Index].MI);
  }
  MachineBasicBlock &block(unsigned Index) {
    return *Mir->mf().getBlockNumbered(Index);
  }
  Register reg(StringRef Name) { return Source->registerNamed(Name); }
  MachineRegisterInfo &registers() { return Mir->mf().getRegInfo(); }
  static const MCInstrDesc &opcode(StringRef Name) {
    return opcodeTable().get(opcodeNamed(Name));
  }

  StringRef Gpu;
  std::optional<ParsedMir> Mir;
  std::optional<SourceMap> Source;
  std::optional<FunctionWriter> Writer;
};

} // namespace

TEST_F(Writing, NoChangeIsNoEdit) {
  read("%7:vgpr_32=COPY   $vgpr0\nS_CBRANCH_SCC1 implicit $scc, %bb.4\nbb.4: "
       "S_NOP 0");
  EXPECT_EQ(cantFail(Writer->edits()), EditList());
}

TEST_F(Writing, AChangedLineKeepsItsOtherFields) {
  read("%40:vreg_64 = IMPLICIT_DEF\n"
       "%x:vgpr_32   = GLOBAL_LOAD_DWORD  killed %40:vreg_64,0 , 0, implicit "
       "$exec, mmra !3  :: (load (s32), addrspace 1) ; why");
  instr(1).getOperand(1).setIsKill(false);
  instr(1).getOperand(2).setImm(16);
  expect("%40:vreg_64 = IMPLICIT_DEF\n"
         "%x:vgpr_32   = GLOBAL_LOAD_DWORD  %40:vreg_64,16 , 0, implicit "
         "$exec, mmra !3  :: (load (s32), addrspace 1) ; why");
}

TEST_F(Writing, ADeletedLineLeavesItsComment) {
  read("S_NOP 0\n  S_NOP 1 ; stays\nS_NOP 2");
  instr(1).removeFromParent();
  instr(2).removeFromParent();
  expect("S_NOP 0\n  ; stays");
}

TEST_F(Writing, AMovedLineTakesItsComment) {
  read("S_NOP 0 ; goes\nS_NOP 1\nS_NOP 2");
  block(0).push_back(instr(0).removeFromParent());
  expect("S_NOP 1\nS_NOP 2\nS_NOP 0 ; goes");
}

TEST_F(Writing, NewThingsGetTheAuthorsNumbers) {
  read("%40:vgpr_32 = IMPLICIT_DEF", "stack:\n  - { id: 6, size: 4 }\n");
  Register New = registers().cloneVirtualRegister(reg("40"));
  BuildMI(&block(0), {}, opcode("V_OR_B32_e32"), New)
      .addFrameIndex(0)
      .addReg(reg("40"));
  expect("%40:vgpr_32 = IMPLICIT_DEF\n%41:vgpr_32 = V_OR_B32_e32 %stack.6, "
         "%40, implicit $exec",
         "stack:\n  - { id: 6, size: 4 }\n");
}

TEST_F(Writing, ANewClassIsStatedWhereverTheOldWas) {
  read("%1:sreg_32 = IMPLICIT_DEF\n%2:vgpr_32 = COPY %1:sreg_32\nS_NOP 0, "
       "implicit %1",
       "registers:\n  - { id: 1, class: sreg_32 } # note\n");
  registers().setRegClass(reg("1"), registers().getRegClass(reg("2")));
  expect("%1:vgpr_32 = IMPLICIT_DEF\n%2:vgpr_32 = COPY %1:vgpr_32\nS_NOP 0, "
         "implicit %1",
         "registers:\n  - { id: 1, class: vgpr_32 } # note\n");
}

TEST_F(Writing, AClassStatedOnlyOnADeletedLineMoves) {
  read("%1:vreg_64 = IMPLICIT_DEF\nS_NOP 0, implicit undef %1.sub0, implicit "
       "undef %1");
  instr(0).removeFromParent();
  expect("S_NOP 0, implicit undef %1.sub0:vreg_64, implicit undef %1");
}

TEST_F(Writing, AnEntryGoesWithItsLastMention) {
  StringRef LiveIn = "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%2' }\n";
  read("%1 = IMPLICIT_DEF\n%2 = IMPLICIT_DEF\nS_NOP 0",
       ("registers:\n  - { id: 1, class: vgpr_32 }\n  - { id: 2, class: "
        "vgpr_32 }\n  - { id: 3, class: vgpr_32 }\n" +
        LiveIn)
           .str());
  instr(0).removeFromParent();
  instr(1).removeFromParent();
  expect("S_NOP 0", ("registers:\n  - { id: 2, class: vgpr_32 }\n  - { id: 3, "
                     "class: vgpr_32 }\n" +
                     LiveIn)
                        .str());
}

TEST_F(Writing, ARegisterLeftOnlyInAFieldGetsAnEntry) {
  std::string LiveIn = "liveins: [ { reg: '$vgpr0', virtual-reg: '%2' } ]\n";
  read("%2:vgpr_32 = IMPLICIT_DEF\nS_NOP 0", LiveIn);
  instr(0).removeFromParent();
  expect("S_NOP 0", LiveIn + "registers:\n  - { id: 2, class: vgpr_32 }\n");
}

TEST_F(Writing, LosingTheLastRegisterDoesNotMakeAFunctionAllocated) {
  read("%1 = IMPLICIT_DEF\nS_NOP 0",
       "registers: [ { id: 1, class: vgpr_32 } ]\n");
  instr(0).removeFromParent();
  expect("S_NOP 0", "noVRegs: false\n");
}

TEST_F(Writing, APropertyIsDeniedUnlessItWasAdopted) {
  read("%1:vgpr_32 = IMPLICIT_DEF\n%1 = IMPLICIT_DEF");
  instr(1).removeFromParent();
  expect("%1:vgpr_32 = IMPLICIT_DEF", "isSSA: false\n");
  EXPECT_TRUE(adoptInferredProperties(Mir->function()));
  expect("%1:vgpr_32 = IMPLICIT_DEF");
}

TEST_F(Writing, Wave32IsSpelledAsLlcReadsIt) {
  read("V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc, implicit $exec", "",
       "gfx1030");
  instr(0).getOperand(2).setIsDead();
  expect("V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def dead $vcc, implicit $exec");
}

TEST_F(Writing, LiveInsKeepTheirOrder) {
  read("bb.0:\nliveins: $vgpr1, $sgpr0, $vgpr0\nS_NOP 0\nbb.1:\nliveins: "
       "$vgpr0\nbb.2:\nS_NOP 1");
  block(0).removeLiveIn(registerNamed("SGPR0"));
  block(0).addLiveIn(registerNamed("VCC"), LaneBitmask(3));
  block(1).clearLiveIns();
  block(2).addLiveIn(registerNamed("M0"));
  expect("bb.0:\nliveins: $vgpr1, $vgpr0, $vcc:0x0000000000000003\nS_NOP "
         "0\nbb.1:\nbb.2:\nliveins: $m0\nS_NOP 1");
}

TEST_F(Writing, ADeletedBlockLeavesSuccessorsRight) {
  read("bb.0:\nsuccessors: %bb.5(0x20000000), "
       "%bb.7(0x60000000)\nS_CBRANCH_SCC1 %bb.7, implicit $scc\n\n"
       "bb.5:\nS_ENDPGM 0\n\nbb.7:\nS_ENDPGM 1");
  instr(0).removeFromParent();
  instr(1).removeFromParent();
  block(0).removeSuccessor(&block(1));
  block(1).removeFromParent();
  expect("bb.0:\nsuccessors: %bb.7(0x80000000)\n\nbb.7:\nS_ENDPGM 1");
}

TEST_F(Writing, SuccessorsAreStatedIfTheParserWouldGuessOthers) {
  read("bb.0:\nS_ENDPGM 0\nbb.1:\nS_ENDPGM 1");
  instr(0).removeFromParent();
  expect("bb.0:\nsuccessors:\nbb.1:\nS_ENDPGM 1");
}

TEST_F(Writing, BracesFollowTheBundle) {
  read("S_NOP 0 {\n  S_NOP 1\n}\nS_NOP 2\nS_NOP 3");
  instr(1).removeFromBundle();
  instr(3).bundleWithPred();
  expect("S_NOP 0\nS_NOP 2 {\nS_NOP 3\n}");
}

} // namespace function_writer_test
