// What the parts of the decoder share: it gives slots to operands, and appends
// steps to the program.

#ifndef MIRFIX_TOOL_INTERPRETER_BUILDER_H
#define MIRFIX_TOOL_INTERPRETER_BUILDER_H

#include "passes/isa/Names.h"
#include "tool/interpreter/Program.h"

#include <map>

namespace mirfix {

/// A real opcode, named for the sake of its semantics. Pseudo-instructions are
/// decoded as sequences of these.
class Primitive {
public:
  explicit Primitive(StringRef Name) : Does(semanticsOf(opcodeNamed(Name))) {}
  const Semantics *const Does;
};

inline SlotPair pairOf(ArrayRef<Slot> Words) {
  return {Words.empty() ? slot::Zero : Words[0],
          Words.size() < 2 ? slot::Zero : Words[1]};
}

class Builder {
public:
  Builder(const MachineFunction &MF, const SourceMap *Map, Program &Out);

  const MachineFunction &MF;
  Program &Out;

  /// The steps that follow belong to this entry of the listing.
  void begin(unsigned Entry, Reach Lanes = Reach::Active);
  void refuse(const Twine &Reason);

  // Slots.
  Slot newSlot(bool IsVector);
  /// Valid until the next begin().
  Slot temporary(bool IsVector);
  SlotPair temporaryPair(bool IsVector);
  Slot constant(uint32_t Value);
  SlotPair constantPair(uint64_t Value);
  Slot perLaneConstant(function_ref<uint32_t(unsigned Lane)> ValueOf);
  SlotPair exec() const { return maskAt(word::ExecLo); }
  SlotPair vcc() const { return maskAt(word::VccLo); }
  /// Spill slots are registers to the interpreter.
  Slot spillSlot(int FrameIndex, unsigned Word, bool IsVector);

  // Operands.
  Slots slotsOf(Register Reg, unsigned SubReg = 0);
  /// Where a use gets its value. An immediate fills as many words as the
  /// operand would take in a register.
  Slots read(const MachineOperand &Use);
  /// As read(), for a lane mask. An immediate is sign-extended.
  SlotPair readMask(const MachineOperand &Use);
  Slots written(const MachineOperand &Def);
  /// For a 16-bit register, 0 or 16: where in its word it is. read() moves it
  /// down, and only insertHalf() can write it.
  std::optional<unsigned> halfOffset(const MachineOperand &MO) const;
  /// Whether it is a `vreg_1`: a lane mask that is written lane by lane.
  bool isLaneBits(Register Reg) const;
  std::string nameOf(const MachineOperand &MO) const;

  // Steps.
  template <typename T> void emit(T Does) { emit(std::move(Does), Lanes); }
  template <typename T> void emit(T Does, Reach Over) {
    Out.Steps.push_back({std::move(Does), Entry, Over});
  }
  /// As if all words were read before any is written.
  void copy(ArrayRef<Slot> To, ArrayRef<Slot> From) { copy(To, From, Lanes); }
  void copy(ArrayRef<Slot> To, ArrayRef<Slot> From, Reach Over);
  void copy(SlotPair To, SlotPair From) {
    copy({To.Lo, To.Hi}, ArrayRef<Slot>{From.Lo, From.Hi});
  }
  void undefine(ArrayRef<Slot> Words);
  /// Returns the result, or the flag of a compare, in temporaries.
  SlotPair apply(const Primitive &Op, ArrayRef<SlotPair> Sources,
                 SlotPair FlagIn = {});
  /// Width bits from bit Offset, extended.
  Slot extract(Slot From, unsigned Offset, unsigned Width, bool Signed = false);
  /// Base, with the bits of Mask replaced by those of Value.
  Slot blend(Slot Mask, Slot Value, Slot Base);
  /// Base, with the low half of Value at bit Offset.
  Slot insertHalf(Slot Base, Slot Value, unsigned Offset);
  Slot asScalar(Slot From);

private:
  SlotPair maskAt(unsigned Word) const;
  Slots virtualSlots(Register Reg);
  Slots specialSlots(MCRegister Reg);
  bool isScalar(Register Reg) const;

  const SourceMap *Map;
  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  unsigned Entry = 0;
  Reach Lanes = Reach::Active;

  struct Run {
    Slot First;
    unsigned Count = 0;
  };
  std::vector<Run> VirtualRegisters;
  DenseMap<uint64_t, Slot> Constants, SpecialUnits;
  std::map<std::tuple<int, unsigned, bool>, Slot> SpillSlots;
  /// Scalar, then vector.
  std::array<std::vector<Slot>, 2> Temporaries;
  std::array<unsigned, 2> TemporariesInUse = {};
};

/// A hash of an operand that is no register or block.
uint64_t hashOfConstant(const MachineOperand &MO);

/// Whether the operand only says that an instruction obeys EXEC.
bool isImplicitExec(const MachineOperand &MO);

/// The registers that an instruction with unknown semantics gives a value.
SmallVector<const MachineOperand *, 2> realDefinitions(const MachineInstr &MI);

/// Whether the instruction loads from memory that never changes.
bool readsConstantMemory(const MachineInstr &MI);

// The parts of the decoder. Each but the last two returns false if the
// instruction is not one of its own.
bool decodeTransfer(Builder &B, const MachineInstr &MI);
bool decodeControl(Builder &B, const MachineInstr &MI);
bool decodeArithmetic(Builder &B, const MachineInstr &MI);
bool decodeMemory(Builder &B, const MachineInstr &MI);
void decodeEvent(Builder &B, const MachineInstr &MI);
void decodeGuess(Builder &B, const MachineInstr &MI);

/// Copies a value into a register as COPY and PHI do.
void assign(Builder &B, ArrayRef<Slot> To, ArrayRef<Slot> From,
            bool IsLaneBits);

/// Appends the instruction or the block's label to the listing.
void addToListing(Program &Out, const MachineInstr &MI, unsigned Block);
void addToListing(Program &Out, const MachineBasicBlock &MBB, unsigned Block);

} // namespace mirfix

#endif
