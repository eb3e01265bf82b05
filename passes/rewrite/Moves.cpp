#include "passes/rewrite/Moves.h"

#include "passes/isa/Immediates.h"
#include "passes/isa/Opcodes.h"

namespace mirfix {

static Draft draft(Rewriter &R, Point P, unsigned Opcode,
                   const MachineOperand &Result, const MachineOperand &Source) {
  return Draft(Opcode, {Result, Source}, operandsOf(R.at(P)), R.Wave32);
}

std::optional<Draft> draftMove(Rewriter &R, Point P,
                               const MachineOperand &Result, uint64_t Bits) {
  WordRange Words = R.defs().wordsOf(Result);
  Bank To = R.bankOf(Result);
  std::optional<unsigned> Opcode = moveOpcodeFor(To, Words);
  if (!Opcode)
    return std::nullopt;
  if (Words.Count == 1)
    return draft(R, P, *Opcode, Result, immediate32(Bits));

  if (To == Bank::Scalar && !isSafeImmediate64(Bits)) {
    // The pseudo is split in two, and EXEC and VCC must be written at once.
    if (Words.First >= word::VccLo && Words.First < word::End)
      return std::nullopt;
    Opcode = commonOpcodes().WideScalarMove;
  }
  return draft(R, P, *Opcode, Result, MachineOperand::CreateImm(Bits));
}

std::optional<Draft> draftCopy(Rewriter &R, Point P,
                               const MachineOperand &Result,
                               const MachineOperand &Source) {
  WordRange Words = R.defs().wordsOf(Result);
  Bank To = R.bankOf(Result), From = R.bankOf(Source);
  // A bare COPY from an SGPR would not say that it is a snapshot for each lane.
  bool Copies = To == From && !R.isReserved(Result.getReg()) &&
                !(R.stage().isLate() && traitsOf(R.at(P)).RealAlu) &&
                isPlainCopy(Words, To, R.defs().wordsOf(Source), From);
  std::optional<unsigned> Opcode =
      Copies ? TargetOpcode::COPY : moveOpcodeFor(To, Words);
  if (!Opcode || (!Source.isReg() && Words.Count != 1))
    return std::nullopt;
  return draft(R, P, *Opcode, Result, Source);
}

} // namespace mirfix
