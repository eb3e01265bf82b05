#include "passes/isa/Registers.h"

#include "passes/isa/LlvmNumbers.h"
#include "passes/isa/Names.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {

Bank bankOf(const TargetRegisterClass &Class) {
  // `vreg_1` claims to be vector, but is a lane mask that has no registers yet.
  if (Class.getNumRegs() == 0)
    return Bank::Unknown;
  switch (Class.TSFlags & (HasVgpr | HasAgpr | HasSgpr)) {
  case HasSgpr:
    return Bank::Scalar;
  case HasVgpr:
    return Bank::Vgpr;
  case HasAgpr:
    return Bank::Agpr;
  case HasVgpr | HasAgpr:
    return Bank::VgprOrAgpr;
  default:
    return Bank::Unknown;
  }
}

Bank bankOf(Register Reg, const MachineRegisterInfo &MRI) {
  if (Reg.isVirtual()) {
    const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    // With a type narrower than its class, it is a lane mask or has unused
    // bits.
    LLT Type = MRI.getType(Reg);
    bool Whole =
        Class && (!Type.isValid() ||
                  Type.getSizeInBits() ==
                      MRI.getTargetRegisterInfo()->getRegSizeInBits(*Class));
    return Whole ? bankOf(*Class) : Bank::Unknown;
  }
  WordRange Words = physicalWords(Reg);
  return Words.Count ? bankOfPhysicalWord(Words.First) : Bank::Unknown;
}

const SpecialRegisters &specialRegisters() {
  static const SpecialRegisters Registers = {
      registerNamed("EXEC"),     registerNamed("EXEC_LO"),
      registerNamed("VCC"),      registerNamed("VCC_LO"),
      registerNamed("SCC"),      registerNamed("M0"),
      registerNamed("MODE"),     registerNamed("SRC_SCC"),
      registerNamed("SRC_VCCZ"), registerNamed("SRC_EXECZ")};
  return Registers;
}

FixedRegister fixedRegisterKind(MCRegister Reg) {
  return StringSwitch<FixedRegister>(registerTable().getName(Reg))
      .StartsWith("SGPR_NULL", FixedRegister::Null)
      .StartsWith("SRC_SHARED_BASE", FixedRegister::SharedBase)
      .StartsWith("SRC_PRIVATE_BASE", FixedRegister::PrivateBase)
      .Case("SP_REG", FixedRegister::StackPointerPlaceholder)
      .Case("PRIVATE_RSRC_REG", FixedRegister::DescriptorPlaceholder)
      .Default(FixedRegister::Other);
}

bool isHighHalf(MCRegister Reg) {
  return StringRef(registerTable().getName(Reg)).ends_with("HI16");
}

bool isHighHalf(const MachineOperand &MO, const TargetRegisterInfo &TRI) {
  if (MO.getReg().isPhysical())
    return isHighHalf(MO.getReg().asMCReg());
  return MO.getSubReg() && TRI.getSubRegIdxOffset(MO.getSubReg()) % 32 != 0;
}

namespace {
/// Registers that LLVM numbers consecutively, as it does their units.
struct RegisterFile {
  MCRegister FirstRegister;
  unsigned FirstWord, NumWords;
};
} // namespace

static ArrayRef<RegisterFile> registerFiles() {
  const SpecialRegisters &R = specialRegisters();
  static const RegisterFile Files[] = {
      {registerNamed("VGPR0"), word::Vgpr0, word::PerVectorFile},
      {registerNamed("SGPR0"), word::Sgpr0, word::VccLo - word::Sgpr0},
      {registerNamed("AGPR0"), word::Agpr0, word::PerVectorFile},
      {R.VccLo, word::VccLo, 1},
      {registerNamed("VCC_HI"), word::VccHi, 1},
      {R.ExecLo, word::ExecLo, 1},
      {registerNamed("EXEC_HI"), word::ExecHi, 1},
      {R.M0, word::M0, 1}};
  return Files;
}

WordRange findPhysicalWords(unsigned Reg) {
  if (!Reg)
    return {};
  if (Reg == specialRegisters().Scc)
    return {word::Scc, 1};
  if (Reg == specialRegisters().Mode)
    return {word::Mode, 1};

  // A register has one unit for each of its 16-bit halves.
  auto Units = registerTable().regunits(Reg);
  unsigned NumUnits = range_size(Units);
  for (const RegisterFile &File : registerFiles()) {
    auto Base = *registerTable().regunits(File.FirstRegister).begin();
    unsigned Offset = (unsigned(*Units.begin()) - unsigned(Base)) / 2;
    if (Offset >= File.NumWords)
      continue;
    unsigned First = File.FirstWord + Offset, Count = divideCeil(NumUnits, 2);
    if (isHighVgpr(Reg))
      return {First, uint16_t(File.NumWords - Offset), true};
    return {First, uint16_t(Count), NumUnits == 1};
  }
  return {};
}

bool isHighVgpr(MCRegister Reg) {
  auto UnitOf = [](MCRegister Word) {
    return unsigned(*registerTable().regunits(Word).begin());
  };
  static const unsigned First =
      UnitOf(registerFiles().front().FirstRegister + word::PerVectorFile);
  constexpr unsigned NumUnits = 2 * (1024 - word::PerVectorFile);
  return any_of(registerTable().regunits(Reg), [](MCRegUnit Unit) {
    return unsigned(Unit) - First < NumUnits;
  });
}

MCRegister physicalRegister(WordRange Words) {
  if (Words == WordRange{word::Scc, 1})
    return specialRegisters().Scc;
  if (Words == WordRange{word::Mode, 1})
    return specialRegisters().Mode;
  for (const RegisterFile &File : registerFiles()) {
    if (Words.First - File.FirstWord >= File.NumWords)
      continue;
    MCRegister Low = File.FirstRegister + (Words.First - File.FirstWord);
    for (MCRegister Reg : registerTable().superregs_inclusive(Low))
      if (physicalWords(Reg) == Words)
        return Reg;
  }
  return {};
}

WordRange subRegisterWords(unsigned SubReg, const TargetRegisterInfo &TRI) {
  unsigned Bits = TRI.getSubRegIdxSize(SubReg);
  return {TRI.getSubRegIdxOffset(SubReg) / 32, uint16_t(divideCeil(Bits, 32)),
          Bits % 32 != 0};
}

unsigned subRegisterIndex(WordRange Words, const TargetRegisterInfo &TRI) {
  static DenseMap<std::pair<unsigned, unsigned>, unsigned> Indices;
  if (Indices.empty())
    for (unsigned Index = 1; Index < TRI.getNumSubRegIndices(); ++Index)
      if (WordRange Selected = subRegisterWords(Index, TRI); !Selected.Half)
        Indices.try_emplace({Selected.First, Selected.Count}, Index);
  return Indices.lookup({Words.First, Words.Count});
}

} // namespace mirfix
