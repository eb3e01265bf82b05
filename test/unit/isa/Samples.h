// Opcodes and inputs for the tests of formulas.

#ifndef MIRFIX_TEST_UNIT_ISA_SAMPLES_H
#define MIRFIX_TEST_UNIT_ISA_SAMPLES_H

#include "passes/isa/Computation.h"
#include "passes/isa/Evaluate.h"
#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"

#include <map>
#include <random>

namespace mirfix {

/// For each stem that has a definition, the opcode with the most operands that
/// is neither SDWA nor DPP.
inline std::map<std::string, unsigned> definedStems() {
  std::map<std::string, unsigned> Stems;
  for (unsigned Opcode = 0; Opcode < opcodeTable().getNumOpcodes(); ++Opcode) {
    const MCInstrDesc &Desc = opcodeTable().get(Opcode);
    if (!Desc.isPseudo() || hasFormat(Desc, SDWA | DPP) || !semanticsOf(Opcode))
      continue;
    unsigned &Best =
        Stems.try_emplace(opcodeStem(Opcode).str(), Opcode).first->second;
    if (Desc.getNumOperands() > opcodeTable().get(Best).getNumOperands())
      Best = Opcode;
  }
  return Stems;
}

/// A value that is often at an edge of the type, in each of its elements.
inline uint64_t sampleOf(ValueType Type, std::mt19937_64 &Random) {
  unsigned Width = bitWidth(Type) > 32 ? 64 : bitWidth(Type) > 16 ? 32 : 16;
  ValueType Whole = isFloat(Type) ? Type : integerType(Width);
  uint64_t Result = 0;
  for (unsigned Offset = 0; Offset < 64; Offset += Width) {
    uint64_t Noise = Random(), Pick = Random(), Sign = signBit(Whole);
    uint64_t Value = Noise;
    if (isFloat(Type)) {
      uint64_t Unit = uint64_t(1) << fractionWidth(Type),
               One = exponentBias(Type) * Unit, Infinity = infinityBits(Type),
               Near = One + (Noise % 9 - 3) * Unit;
      const uint64_t Choices[] = {0,
                                  Unit,
                                  Noise % Unit,
                                  Infinity,
                                  Infinity + 1,
                                  Infinity + Unit / 2,
                                  Infinity - 1,
                                  One,
                                  Noise,
                                  Noise,
                                  Near + Unit / 4 * (Noise >> 62),
                                  Near + (Noise >> 8) % Unit,
                                  Near + (Noise >> 8) % Unit,
                                  Unit + Noise % Unit};
      Value = Choices[Pick % std::size(Choices)] ^ (Pick >> 63) * Sign;
    } else {
      const uint64_t Choices[] = {0,
                                  ~0ULL,
                                  Sign,
                                  Sign - 1,
                                  Noise % 4,
                                  Noise % 70,
                                  -(Noise % 40),
                                  Noise,
                                  Noise,
                                  Noise,
                                  Noise >> Pick / 16 % 64,
                                  Noise << Pick / 16 % 64,
                                  Noise & 0x0f0f0f0f0f0f0f0f};
      Value = Choices[Pick % std::size(Choices)];
    }
    Result |= (Value & bitMask(Whole)) << Offset;
  }
  return Result;
}

/// The inputs of a formula for S. Now and then two sources are equal.
inline PerInput<uint32_t> sampleInputs(const Semantics &S,
                                       std::mt19937_64 &Random) {
  PerInput<uint32_t> Words = {};
  uint64_t Value = 0;
  for (unsigned I = 0; I < S.NumSources; ++I) {
    if (I == 0 || Random() % 8)
      Value = sampleOf(S.Sources[I].Type, Random);
    Words[input::sourceWord(I, false)] = Lo_32(Value);
    Words[input::sourceWord(I, true)] = Hi_32(Value);
  }
  Words[input::Flag] = Random() & 1;
  Words[input::OldLow] = Random();
  Words[input::OldHigh] = Random();
  return Words;
}

} // namespace mirfix

#endif
