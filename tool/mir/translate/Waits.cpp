// Translates wait counts that are spelled as `.Vmcnt_0_Lgkmcnt_2`. Their
// encoding depends on the function's GPU, which only the parser finds out. So
// it is given a zero, and the real number is put in afterwards.

#include "passes/isa/Gpu.h"
#include "tool/mir/Translation.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {
namespace {

/// Where a counter, or a part of one, lies in an immediate.
struct CounterField {
  StringRef Opcode, Counter;
  unsigned FirstGeneration, LastGeneration, Shift, Width;
};

} // namespace

// The low part of a counter comes before its high part.
// clang-format off
static constexpr CounterField CounterFields[] = {
    {"S_WAITCNT", "Vmcnt", 0, 10, 0, 4},
    {"S_WAITCNT", "Vmcnt", 9, 10, 14, 2},
    {"S_WAITCNT", "Vmcnt", 11, 99, 10, 6},
    {"S_WAITCNT", "Expcnt", 0, 10, 4, 3},
    {"S_WAITCNT", "Expcnt", 11, 99, 0, 3},
    {"S_WAITCNT", "Lgkmcnt", 0, 9, 8, 4},
    {"S_WAITCNT", "Lgkmcnt", 10, 10, 8, 6},
    {"S_WAITCNT", "Lgkmcnt", 11, 99, 4, 6},
    {"S_WAITCNT_DEPCTR", "SaSdst", 0, 99, 0, 1},
    {"S_WAITCNT_DEPCTR", "VaVcc", 0, 99, 1, 1},
    {"S_WAITCNT_DEPCTR", "VmVsrc", 0, 99, 2, 3},
    {"S_WAITCNT_DEPCTR", "HoldCnt", 0, 99, 7, 1},
    {"S_WAITCNT_DEPCTR", "VaSsrc", 0, 99, 8, 1},
    {"S_WAITCNT_DEPCTR", "VaSdst", 0, 99, 9, 3},
    {"S_WAITCNT_DEPCTR", "VaVdst", 0, 99, 12, 4},
    {"S_WAIT_LOADCNT_DSCNT", "Dscnt", 0, 99, 0, 6},
    {"S_WAIT_LOADCNT_DSCNT", "Loadcnt", 0, 99, 8, 6},
};
// clang-format on

/// A counter that is not named is not waited for: it has its largest value.
static std::optional<unsigned> encodeCounts(StringRef Opcode, StringRef Counts,
                                            unsigned Generation) {
  Opcode.consume_back("_soft");
  SmallDenseMap<StringRef, unsigned> Named;
  for (Counts = Counts == ".AllOff" ? "" : Counts.drop_front();
       !Counts.empty();) {
    auto [Counter, Rest] = Counts.split('_');
    std::optional<unsigned> Count = decimalValue(Rest.split('_').first);
    auto IsOwn = [&](const CounterField &F) {
      return F.Opcode == Opcode && F.Counter == Counter;
    };
    if (!Count || none_of(CounterFields, IsOwn))
      return std::nullopt;
    Named[Counter] = *Count;
    Counts = Rest.split('_').second;
  }
  std::optional<unsigned> Bits;
  for (const CounterField &F : CounterFields)
    if (F.Opcode == Opcode && F.FirstGeneration <= Generation &&
        Generation <= F.LastGeneration) {
      unsigned &Count = Named.try_emplace(F.Counter, UINT_MAX).first->second;
      Bits = Bits.value_or(0) | (Count & maskTrailingOnes<unsigned>(F.Width))
                                    << F.Shift;
      Count >>= F.Width;
    }
  return Bits;
}

static StringRef namedCounts(const InstrText &Parts) {
  bool IsNamed = Parts.Opcode.starts_with("S_WAIT") &&
                 !Parts.Operands.empty() &&
                 Parts.Operands.front().starts_with(".");
  return IsNamed ? Parts.Operands.front() : "";
}

void Translator::translateWait(const InstrText &Parts) {
  StringRef Counts = namedCounts(Parts);
  if (!Counts.empty() &&
      !(encodeCounts(Parts.Opcode, Counts, /*Generation=*/0) &&
        apply(rulesFor(VersionRule::SymbolicWait).front(), Counts, "0")))
    refuse(Counts, "has no wait count '" + Counts + "'");
}

void encodeWaits(const FunctionText &Text, MachineFunction &MF) {
  if (findText(Text.Body, "S_WAIT") == StringRef::npos)
    return;
  std::vector<MachineInstr *> Instrs;
  for (MachineBasicBlock &MBB : MF)
    append_range(Instrs, make_pointer_range(MBB.instrs()));
  std::vector<Statement> Statements = splitStatements(Text.Body);
  erase_if(Statements,
           [](const Statement &S) { return S.Kind != Statement::Instruction; });
  unsigned Generation = Gpu(MF.getSubtarget()).generation();
  for (auto [MI, S] : zip_equal(Instrs, Statements)) {
    if (!S.Text.contains("S_WAIT"))
      continue;
    InstrText Parts = splitInstruction(S.Text);
    if (StringRef Counts = namedCounts(Parts); !Counts.empty())
      if (std::optional<unsigned> Bits =
              encodeCounts(Parts.Opcode, Counts, Generation))
        MI->getOperand(0).setImm(*Bits);
  }
}

} // namespace mirfix
