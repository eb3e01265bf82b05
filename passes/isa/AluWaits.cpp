#include "passes/isa/AluWaits.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"

namespace mirfix {

namespace {
struct WaitOpcodes {
  unsigned Delay = opcodeNamed("S_DELAY_ALU");
  unsigned Clause = opcodeNamed("S_CLAUSE");
  unsigned Dependencies = opcodeNamed("S_WAITCNT_DEPCTR");
  unsigned SetRegister = opcodeNamed("S_SETREG_B32");
  unsigned SetRegisterTo = opcodeNamed("S_SETREG_IMM32_B32");
};
} // namespace

static const WaitOpcodes &opcodes() {
  static const WaitOpcodes Opcodes;
  return Opcodes;
}

static unsigned fieldOf(const MachineOperand &MO, unsigned First,
                        unsigned Width) {
  return MO.isImm() ? MO.getImm() >> First & maskTrailingOnes<unsigned>(Width)
                    : 0;
}

void CountedRange::passBack(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  uint8_t *Count = hasFormat(Desc, TRANS)                ? &Transcendental
                   : hasFormat(Desc, VALU)               ? &Vector
                   : hasFormat(Desc, SOP1 | SOP2 | SOPC) ? &Scalar
                                                         : nullptr;
  if (Count && *Count)
    --*Count;
}

bool CountedRange::include(const CountedRange &Other) {
  bool Grew = false;
  for (auto Count : {&CountedRange::Vector, &CountedRange::Transcendental,
                     &CountedRange::Scalar, &CountedRange::Following})
    if (Other.*Count > this->*Count) {
      this->*Count = Other.*Count;
      Grew = true;
    }
  return Grew;
}

/// What one of the two `instid` fields of S_DELAY_ALU names.
static CountedRange dependencyNamed(uint8_t Id) {
  constexpr uint8_t FirstTranscendental = 5, Accumulator = 8;
  if (Id < FirstTranscendental)
    return {.Vector = Id};
  if (Id < Accumulator)
    return {.Transcendental = uint8_t(Id - FirstTranscendental + 1)};
  if (Id == Accumulator)
    return {.Vector = 1};
  // It waits up to three cycles, for a result that takes up to four.
  return {.Scalar = 4};
}

static CountedRange rangeOfDelay(const MachineOperand &Fields) {
  // The second dependency is that of the instruction `instskip` further on.
  CountedRange Range = {.Following = uint8_t(fieldOf(Fields, 4, 3) + 1)};
  Range.include(dependencyNamed(fieldOf(Fields, 0, 4)));
  Range.include(dependencyNamed(fieldOf(Fields, 7, 4)));
  return Range;
}

CountedRange countedRangeOf(const MachineInstr &MI) {
  unsigned Opcode = MI.getOpcode();
  if (Opcode == opcodes().Delay)
    return rangeOfDelay(MI.getOperand(0));
  if (Opcode == opcodes().Clause)
    return {.Following = uint8_t(fieldOf(MI.getOperand(0), 0, 6) + 1)};
  if (Opcode != opcodes().Dependencies)
    return {};
  // The field `va_vdst` is at its greatest when it waits for nothing.
  uint8_t InFlight = fieldOf(MI.getOperand(0), 12, 4);
  return {.Vector = uint8_t(InFlight == 15 ? 0 : InFlight)};
}

bool isAluWait(const MachineInstr &MI) {
  return MI.getOpcode() == opcodes().Delay ||
         MI.getOpcode() == opcodes().Dependencies;
}

bool waitsLonger(const MachineInstr &Now, const MachineInstr &Before) {
  // A load of parameters from LDS has such counts as operands.
  if (Now.getOpcode() != opcodes().Dependencies &&
      !hasFormat(Now.getDesc(), LDSDIR))
    return false;
  return any_of(zip(Now.operands(), Before.operands()), [](const auto &Pair) {
    const auto &[New, Old] = Pair;
    return New.isImm() && uint16_t(New.getImm()) < uint16_t(Old.getImm());
  });
}

bool setsSchedulingMode(const MachineInstr &MI) {
  constexpr unsigned SchedulingMode = 26;
  return (MI.getOpcode() == opcodes().SetRegister ||
          MI.getOpcode() == opcodes().SetRegisterTo) &&
         fieldOf(MI.getOperand(1), 0, 6) == SchedulingMode;
}

} // namespace mirfix
