#include "passes/isa/Immediates.h"

#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"

namespace mirfix {

static bool isInlineInteger(int64_t Value) {
  return Value >= -16 && Value <= 64;
}

constexpr uint32_t InversePi32 = 0x3e22f983;
constexpr uint64_t InversePi64 = 0x3fc45f306dc9c882;

bool isInversePi(int64_t Imm) {
  return Imm == InversePi32 || Imm == InversePi64;
}

bool isInlineConstant32(uint32_t Bits) {
  float Magnitude = std::abs(bit_cast<float>(Bits));
  return isInlineInteger(int32_t(Bits)) || Bits == InversePi32 ||
         is_contained({0.5F, 1.0F, 2.0F, 4.0F}, Magnitude);
}

bool isInlineConstant64(uint64_t Bits) {
  double Magnitude = std::abs(bit_cast<double>(Bits));
  return isInlineInteger(int64_t(Bits)) || Bits == InversePi64 ||
         is_contained({0.5, 1.0, 2.0, 4.0}, Magnitude);
}

unsigned countLiterals(const MCInstrDesc &Desc,
                       ArrayRef<MachineOperand> Operands) {
  return count_if(zip(Operands, Desc.operands()), [](const auto &Operand) {
    const auto &[MO, Info] = Operand;
    SourceType Type = sourceTypeOf(Info);
    return !MO.isReg() && Type != SourceType::None &&
           (!MO.isImm() || needsLiteral(Type, MO.getImm()));
  });
}

static bool findMisreadsImmediates(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  return Name.starts_with("V_S_") && Name.contains("_F16");
}

bool misreadsImmediates(unsigned Opcode) {
  return remembered<findMisreadsImmediates>(Opcode);
}

bool isPackedPair(const MCInstrDesc &Desc, unsigned Operand) {
  return hasFormat(Desc, VOP3P) &&
         sourceTypeOf(Desc.operands()[Operand]) == SourceType::Packed16 &&
         opcodeTable().getName(Desc.getOpcode()).starts_with("V_PK_");
}

bool fillsBothHalves(uint32_t Bits) {
  constexpr uint16_t InlineHalves[] = {0x3118, 0x3800, 0x3c00, 0x4000, 0x4400};
  return !isInlineConstant32(Bits) &&
         !is_contained(InlineHalves, Bits & 0x7fff);
}

} // namespace mirfix
