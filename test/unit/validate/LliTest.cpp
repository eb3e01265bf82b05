// Checks the opcode semantics against something independent: IR functions must
// give the same values under lli as their llc-compiled MIR does here.

#include "passes/isa/Names.h"
#include "test/unit/support/ParsedMir.h"
#include "test/unit/validate/LliFunctions.h"
#include "test/unit/validate/Tools.h"
#include "tool/interpreter/Print.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <gtest/gtest.h>

#include <set>

namespace lli_test {

using namespace mirfix;

namespace {

/// llc selects only the first of each pair here, and the second computes the
/// same.
constexpr std::pair<StringLiteral, StringLiteral> Twins[] = {
    {"CMP_EQ_U32", "CMP_EQ_I32"},
    {"CMP_NE_U32", "CMP_NE_I32"},
    {"CMP_LG_U32", "CMP_LG_I32"},
    {"V_CMP_EQ_U64", "V_CMP_EQ_I64"},
    {"V_CMP_NE_U64", "V_CMP_NE_I64"},
    {"V_MOV_B32_e32", "AV_MOV_B32_IMM_PSEUDO"},
    {"V_MOV_B32_e32", "V_ACCVGPR_READ_B32_e64"},
    {"V_MOV_B32_e32", "V_ACCVGPR_WRITE_B32_e64"},
    {"V_MOV_B32_e32", "V_ACCVGPR_MOV_B32"},
    {"V_MOV_B64_e32", "AV_MOV_B64_IMM_PSEUDO"}};

/// Gives each instruction its other spelling, if it has one.
void respell(MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  for (MachineBasicBlock &MBB : MF) {
    for (MachineInstr &MI : MBB) {
      // LLVM calls V_PK_MOV_B32 commutable, but that swaps its halves.
      if (MI.isCommutable() && opcodeStem(MI.getOpcode()) != "V_PK_MOV_B32")
        TII.commuteInstruction(MI);
      SmallVector<unsigned> Choices;
      for (auto [Usual, Twin] : Twins)
        if (StringRef Name = TII.getName(MI.getOpcode()); Name.contains(Usual))
          Choices.push_back(opcodeNamed(join(split(Name, Usual), Twin)));
      if (!Choices.empty())
        MI.setDesc(TII.get(Choices[MF.getFunctionNumber() % Choices.size()]));
    }
  }
}

/// Which NaN a function gives is not part of its behaviour.
bool isSame(uint64_t Expected, uint64_t Actual, const IRType &Type) {
  if (!Type.FloatBits || Expected == Actual)
    return Expected == Actual;
  const fltSemantics &Format = Type.FloatBits == 16   ? APFloat::IEEEhalf()
                               : Type.FloatBits == 32 ? APFloat::IEEEsingle()
                                                      : APFloat::IEEEdouble();
  for (unsigned Offset = 0; Offset < 64; Offset += Type.FloatBits) {
    APFloat X(Format, APInt(64, Expected).extractBits(Type.FloatBits, Offset));
    APFloat Y(Format, APInt(64, Actual).extractBits(Type.FloatBits, Offset));
    if (!X.bitwiseIsEqual(Y) && !(X.isNaN() && Y.isNaN()))
      return false;
  }
  return true;
}

class Lli : public testing::Test {
protected:
  void checkStage(const std::string &Gpu, const std::string &Stop);
  void checkFlags();
  void checkFunction(const MachineFunction &MF);
  void checkRows(Wave &Running, const LliFunction &F, unsigned FirstWord,
                 size_t FirstRow, unsigned NumRows);

  const LliSuite Suite = makeLliSuite();
  /// The stems of the opcodes that ran.
  std::set<StringRef> Covered;
  /// Of those, with the values that their flag had when it was compared.
  std::set<std::pair<StringRef, bool>> CoveredFlags;
};

void Lli::checkRows(Wave &Running, const LliFunction &F, unsigned FirstWord,
                    size_t FirstRow, unsigned NumRows) {
  Inputs Given;
  for (const auto &Row : ArrayRef(Suite.Arguments).slice(FirstRow, NumRows))
    for (unsigned Word = 0; Word < 6; ++Word)
      Given.Given[FirstWord + Word].push_back(Row[Word / 2] >> Word % 2 * 32);
  const Program &P = Running.program();
  const Trace &Seen = Running.run(
      InputSource(Given, P.WaveSize),
      {.MaxSteps = defaultStepLimit(P), .UndefinesUninterpreted = true});
  for (unsigned Entry : Seen.Uninterpreted)
    FAIL() << describeUninterpreted(P, Entry);
  ASSERT_TRUE(Seen.Ended && Seen.Choices.empty());
  for (unsigned Entry : Seen.Reached.set_bits()) {
    StringRef Stem = opcodeStem(P.Listing[Entry].Opcode);
    Covered.insert(Stem);
  }

  for (unsigned Lane = 0; Lane < NumRows; ++Lane) {
    WordBits Lo = Running.registers().lane(physicalSlot(FirstWord), Lane);
    WordBits Hi = Running.registers().lane(physicalSlot(FirstWord + 1), Lane);
    uint64_t Expected = F.Expected.at(FirstRow + Lane);
    auto [A, B, C] = Suite.Arguments[FirstRow + Lane];
    ASSERT_TRUE(!Lo.Unknown && !Hi.Unknown &&
                isSame(Expected, Make_64(Hi.Value, Lo.Value), *F.Type))
        << std::hex << "for " << A << ", " << B << ", " << C << " lli gives "
        << Expected << " and the interpreter " << formatValue({Lo, Hi});
  }
}

void Lli::checkFunction(const MachineFunction &MF) {
  bool IsScalar = MF.getName().starts_with("scalar");
  const LliFunction &F =
      Suite.Functions[std::stoi(MF.getName().drop_while(isAlpha).str())];
  SCOPED_TRACE(MF.getName().str() + ": " + F.Body);
  Program P = decodeFunction(MF);
  ASSERT_EQ(P.Unsupported, "");
  Wave Running(P);
  unsigned RowsAtOnce = IsScalar ? 1 : P.WaveSize;
  const testing::TestResult &Result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  int Failures = Result.total_part_count();
  for (size_t Row = 0;
       Row < Suite.Arguments.size() && Result.total_part_count() == Failures;
       Row += RowsAtOnce)
    checkRows(Running, F, IsScalar ? word::Sgpr0 : word::Vgpr0, Row,
              RowsAtOnce);
}

/// Compiled code lets few flags reach its result, so each is asked for
/// directly.
void Lli::checkFlags() {
  for (const LliFunction &F : Suite.Functions)
    for (const std::string &Name : F.FlagOf)
      for (auto [Sources, Expected] : zip(Suite.Arguments, F.Expected)) {
        unsigned Opcode = opcodeNamed(Name);
        bool Flag =
            evaluate(*semanticsOf(Opcode), Sources, Sources[2] & 1).Flag;
        ASSERT_EQ(Flag, Expected != 0)
            << Name << std::hex << " of " << Sources[0] << ", " << Sources[1];
        CoveredFlags.insert({opcodeStem(Opcode), Flag});
      }
}

void Lli::checkStage(const std::string &Gpu, const std::string &Stop) {
  SCOPED_TRACE(Gpu + " " + Stop);
  ParsedMir Compiled(
      runLLVMTool("llc", {"-mcpu=" + Gpu, Stop, "-simplify-mir"}, Suite.IR),
      Gpu);
  for (const ParsedFunction &Function : Compiled.Parsed.functions()) {
    checkFunction(Function.MF);
    respell(Function.MF);
    checkFunction(Function.MF);
  }
}

} // namespace

TEST_F(Lli, AgreesAndCoversEveryFoldableOpcode) {
  ASSERT_GE(Suite.Functions.size(), 150U);
  RecordProperty("functions", Suite.Functions.size());
  for (const char *Gpu : {"gfx942", "gfx1030"})
    for (const char *Stop :
         {"-stop-after=finalize-isel", "-stop-after=post-RA-hazard-rec"})
      checkStage(Gpu, Stop);

  checkFlags();

  std::set<StringRef> Missing;
  for (unsigned Opcode = 0; Opcode < opcodeTable().getNumOpcodes(); ++Opcode) {
    const Semantics *S = semanticsOf(Opcode);
    if (!S || !S->IsFoldable)
      continue;
    StringRef Stem = opcodeStem(Opcode);
    // A compare's flag is its result.
    bool HasSecondResult =
        S->FlagOut && S->Result != ValueType::None && !S->ClobbersFlag;
    if (!Covered.count(Stem) ||
        (HasSecondResult && !(CoveredFlags.count({Stem, false}) &&
                              CoveredFlags.count({Stem, true}))))
      Missing.insert(Stem);
  }
  EXPECT_EQ(join(Missing, " "), "");
}

} // namespace lli_test
