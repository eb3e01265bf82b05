// Register banks, the special registers, and registers as runs of 32-bit words.

#ifndef MIRFIX_PASSES_ISA_REGISTERS_H
#define MIRFIX_PASSES_ISA_REGISTERS_H

#include "passes/isa/Remembered.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

enum class Bank : uint8_t {
  /// A generic register, `vreg_1`, or a special one that has no Word.
  Unknown,
  Scalar,
  Vgpr,
  Agpr,
  VgprOrAgpr,
};

inline bool isVector(Bank B) { return B >= Bank::Vgpr; }

Bank bankOf(const TargetRegisterClass &Class);
Bank bankOf(Register Reg, const MachineRegisterInfo &MRI);
/// Unknown for an operand that is no register.
inline Bank bankOf(const MachineOperand &MO, const MachineRegisterInfo &MRI) {
  return MO.isReg() ? bankOf(MO.getReg(), MRI) : Bank::Unknown;
}

/// Whether the verifier lets a COPY join the two. Selected code may keep the
/// types of GlobalISel on some registers.
inline bool mayCopy(Register A, Register B, const MachineRegisterInfo &MRI) {
  LLT First = MRI.getType(A), Second = MRI.getType(B);
  return !First.isValid() || !Second.isValid() || First == Second;
}

struct SpecialRegisters {
  MCRegister Exec, ExecLo, Vcc, VccLo, Scc, M0, Mode;
  /// Sources that read SCC, VCC and EXEC under another name.
  MCRegister SrcScc, SrcVccZero, SrcExecZero;
};

const SpecialRegisters &specialRegisters();

/// What a physical register without words is, as far as it has a known value.
enum class FixedRegister : uint8_t {
  Other,
  Null,
  /// The first flat address of LDS and of scratch.
  SharedBase,
  PrivateBase,
  /// Stand for registers that finalize-isel has yet to pick.
  StackPointerPlaceholder,
  DescriptorPlaceholder,
};

FixedRegister fixedRegisterKind(MCRegister Reg);

/// Whether it is the upper 16 bits of a register.
bool isHighHalf(MCRegister Reg);

/// The same for an operand, which may name the half by a subregister index.
bool isHighHalf(const MachineOperand &MO, const TargetRegisterInfo &TRI);

/// Numbers the 32-bit pieces of the physical registers that hold plain values.
namespace word {
constexpr unsigned PerVectorFile = 256;
enum : unsigned {
  Sgpr0 = 0,
  ReturnAddress = 30,
  StackPointer = 32,
  FramePointer = 33,
  VccLo = 106,
  VccHi,
  ExecLo,
  ExecHi,
  M0,
  Scc,
  Mode,
  Vgpr0,
  Agpr0 = Vgpr0 + PerVectorFile,
  End = Agpr0 + PerVectorFile,
};
} // namespace word

/// Consecutive words. There are none for a register that is not tracked.
struct WordRange {
  unsigned First = 0;
  uint16_t Count = 0;
  /// The register is not just these words: it is half of one, or a tuple that
  /// goes on into the high VGPRs.
  bool Half = false;

  unsigned end() const { return First + Count; }
  bool contains(unsigned Word) const { return Word - First < Count; }
  bool contains(WordRange R) const {
    return R.First >= First && R.end() <= end();
  }
  bool overlaps(WordRange R) const {
    return Count && R.Count && R.First < end() && First < R.end();
  }
  auto words() const { return seq(First, end()); }
  bool operator==(const WordRange &) const = default;
};

/// Whether any part of the register is $vgpr256 or above. Only gfx1250 has
/// these, and they have no words.
bool isHighVgpr(MCRegister Reg);

/// The slow part of physicalWords().
WordRange findPhysicalWords(unsigned Reg);

inline WordRange physicalWords(MCRegister Reg) {
  return remembered<findPhysicalWords>(Reg);
}

inline Bank bankOfPhysicalWord(unsigned Word) {
  if (Word >= word::Vgpr0)
    return Word >= word::Agpr0 ? Bank::Agpr : Bank::Vgpr;
  return Word == word::Scc || Word == word::Mode ? Bank::Unknown : Bank::Scalar;
}

/// Whether a copy between these gives each lane the source's value. One from a
/// vector register to a scalar one does not.
inline bool isPlainCopy(WordRange To, Bank ToBank, WordRange From,
                        Bank FromBank) {
  return To.Count == From.Count && !To.Half && !From.Half &&
         ToBank != Bank::Unknown && FromBank != Bank::Unknown &&
         (isVector(ToBank) || FromBank == Bank::Scalar);
}

/// The physical register with exactly these words, if there is one. Tuples of
/// SGPRs exist only at aligned positions.
MCRegister physicalRegister(WordRange Words);

/// The words of a register that a subregister index selects, counted from 0.
WordRange subRegisterWords(unsigned SubReg, const TargetRegisterInfo &TRI);

/// The subregister index that selects these words, or 0 if none does.
unsigned subRegisterIndex(WordRange Words, const TargetRegisterInfo &TRI);

} // namespace mirfix

#endif
