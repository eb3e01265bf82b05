#include "passes/rewrite/Moves.h"

namespace mirfix {

/// The move for a destination of one or two words.
static std::optional<unsigned> moveOpcode(Bank To, WordRange Words) {
  static const unsigned Scalar[] = {opcodeNamed("S_MOV_B32"),
                                    opcodeNamed("S_MOV_B64")};
  static const unsigned Vector[] = {opcodeNamed("V_MOV_B32_e32"),
                                    opcodeNamed("V_MOV_B64_PSEUDO")};
  static const unsigned Accumulator = opcodeNamed("V_ACCVGPR_WRITE_B32_e64");
  if (Words.Half || Words.Count == 0 || Words.Count > 2)
    return std::nullopt;
  if (To == Bank::Scalar || To == Bank::Vgpr)
    return (To == Bank::Scalar ? Scalar : Vector)[Words.Count - 1];
  if (To == Bank::Agpr && Words.Count == 1)
    return Accumulator;
  return std::nullopt;
}

static Draft draft(Rewriter &R, Point P, unsigned Opcode,
                   const MachineOperand &Result, const MachineOperand &Source) {
  return Draft(Opcode, {Result, Source}, operandsOf(R.at(P)), R.Wave32);
}

std::optional<Draft> draftMove(Rewriter &R, Point P,
                               const MachineOperand &Result, uint64_t Bits) {
  static const unsigned WideScalar = opcodeNamed("S_MOV_B64_IMM_PSEUDO");
  WordRange Words = R.defs().wordsOf(Result);
  Bank To = R.bankOf(Result);
  std::optional<unsigned> Opcode = moveOpcode(To, Words);
  if (!Opcode)
    return std::nullopt;
  if (Words.Count == 1)
    return draft(R, P, *Opcode, Result, immediate32(Bits));

  if (To == Bank::Scalar && !isSafeImmediate64(Bits)) {
    // The pseudo is split in two, and EXEC and VCC must be written at once.
    if (Words.First >= word::VccLo && Words.First < word::End)
      return std::nullopt;
    Opcode = WideScalar;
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
                !(R.Late && traitsOf(R.at(P)).RealAlu) &&
                isPlainCopy(Words, To, R.defs().wordsOf(Source), From);
  std::optional<unsigned> Opcode =
      Copies ? TargetOpcode::COPY : moveOpcode(To, Words);
  if (!Opcode || (!Source.isReg() && Words.Count != 1))
    return std::nullopt;
  return draft(R, P, *Opcode, Result, Source);
}

} // namespace mirfix
