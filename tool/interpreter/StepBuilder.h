// What the parts of the decoder share: it gives slots to operands, and appends
// steps to the program.

#ifndef MIRFIX_TOOL_INTERPRETER_STEPBUILDER_H
#define MIRFIX_TOOL_INTERPRETER_STEPBUILDER_H

#include "passes/isa/Gpu.h"
#include "passes/isa/Roles.h"
#include "tool/interpreter/Program.h"
#include "tool/interpreter/RegisterKinds.h"

#include <map>

namespace mirfix {

inline SlotPair pairOf(ArrayRef<Slot> Words) {
  return {Words.empty() ? slot::Zero : Words[0],
          Words.size() < 2 ? slot::Zero : Words[1]};
}

class StepBuilder {
public:
  StepBuilder(const MachineFunction &MF, const DecodeOptions &With,
              AddressMap &Addresses, Program &Out);

  const MachineFunction &MF;
  const Gpu Target;
  Program &Out;
  ProgramFunction &Function;
  AddressMap &Addresses;
  const bool IsLaunch;
  /// Where the function's stack arguments and its own objects start in each
  /// lane's scratch.
  Slot IncomingStack = slot::Undefined, FrameBase = slot::Undefined;
  /// What the registers of the return address and of the scratch descriptor
  /// held on entry. Empty if that does not matter.
  Slots ReturnAddress, Descriptor;
  /// Set if this block's SI_ELSE has already brought back its lanes.
  std::optional<SlotPair> ExecBeforeElse;

  /// The steps that follow belong to this entry of the listing.
  void begin(unsigned Entry, Reach Lanes = Reach::Active);
  /// For the rest of this entry.
  void setReach(Reach Over) { Lanes = Over; }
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

  Slot stackPointer() {
    return slotsOf(physicalRegister({word::StackPointer, 1}))[0];
  }
  Slots abiValue(AbiValue Which);
  Slots scratchDescriptor();
  /// Spill slots are registers to the interpreter.
  Slot spillSlot(int FrameIndex, unsigned Word, bool IsVector);

  // Operands.
  Slots slotsOf(Register Reg, unsigned SubReg = 0);
  /// Where a use gets its value. An immediate fills as many words as the
  /// operand would take in a register.
  Slots read(const MachineOperand &Use);
  /// The value of a frame index or a symbol, as its target flags pick it.
  SlotPair addressOf(const MachineOperand &MO);
  /// As read() and write(), but a Condition is a truth in each lane.
  Slots readValue(const MachineOperand &Use);
  void writeValue(const MachineOperand &Def, ArrayRef<Slot> From);
  /// As read(), in the form in which the register To holds a truth.
  Slots readFor(Register To, const MachineOperand &Use);
  /// As read(), for a lane mask. An immediate is sign-extended.
  SlotPair readMask(const MachineOperand &Use);
  /// The words that a definition touches. write() also knows which part.
  Slots written(const MachineOperand &Def) {
    return slotsOf(Def.getReg(), Def.getSubReg());
  }
  /// Whether the definition is of just these words, in the active lanes.
  bool isPlainDefinition(const MachineOperand &Def) const;
  void write(const MachineOperand &Def, ArrayRef<Slot> From);
  /// For a 16-bit register, 0 or 16: where in its word it is. read() moves it
  /// down, and write() moves it up.
  std::optional<unsigned> halfOffset(const MachineOperand &MO) const;
  /// Invalid unless it is a generic register.
  LLT typeOf(const MachineOperand &MO) const {
    return MO.isReg() ? MRI.getType(MO.getReg()) : LLT();
  }
  bool is(Register Reg, RegisterKind Kind) const {
    return Reg.isVirtual() && Kinds[Reg.virtRegIndex()] == Kind;
  }
  bool isLaneBits(Register Reg) const {
    return is(Reg, RegisterKind::LaneBits);
  }
  /// Whether it is an s1 that is no lane mask.
  bool isTruth(Register Reg) const {
    return MRI.getType(Reg) == LLT::scalar(1) &&
           !is(Reg, RegisterKind::Condition);
  }
  std::string nameOf(const MachineOperand &MO) const;

  // Steps.
  template <typename T> void emit(T Does) { emit(std::move(Does), Lanes); }
  template <typename T> void emit(T Does, Reach Over) {
    Out.Steps.push_back(
        {std::move(Does), Entry, Over, std::exchange(IsAtStart, false)});
  }
  /// As if all words were read before any is written.
  void copy(ArrayRef<Slot> To, ArrayRef<Slot> From) { copy(To, From, Lanes); }
  void copy(ArrayRef<Slot> To, ArrayRef<Slot> From, Reach Over);
  void copy(SlotPair To, SlotPair From) { copy(To.words(), From.words()); }
  /// As COPY and PHI do it: lane bits are copied in the active lanes only.
  void assign(ArrayRef<Slot> To, ArrayRef<Slot> From, bool IsLaneBits);
  void undefine(ArrayRef<Slot> Words);
  /// The target is a block.
  void branch(const MachineOperand &Target, SlotPair Condition, bool IfZero);
  /// Picks values for the undefined bits, since they steer the wave.
  void setExec(SlotPair Active);
  /// Says that the instruction has no definition, or that ours is not the only
  /// right one.
  void markInexact(uint64_t Key) { Out.Listing[Entry].InexactKey = Key; }
  /// The same, after an instruction whose results come from several steps.
  void markInexact(const MachineInstr &MI, uint64_t Key);

  // Steps that compute into temporaries. They run for each lane if any source
  // is a vector.
  struct Computed {
    SlotPair Value, Flag;
  };
  Computed compute(const Computation &Does, ArrayRef<SlotPair> Sources,
                   bool ForcesLanes = false, SlotPair FlagIn = {});
  Computed compute(const Signature &Does, ArrayRef<SlotPair> Sources,
                   bool ForcesLanes = false, SlotPair FlagIn = {}) {
    return compute(Computation::get(semanticsOf(Does)), Sources, ForcesLanes,
                   FlagIn);
  }
  /// An operation on unsigned values of 32 bits, or of 64.
  Slot onWords(Operation Op, ArrayRef<Slot> Sources);
  SlotPair onPairs(Operation Op, ArrayRef<SlotPair> Sources);
  /// A truth, or a mask of the active lanes if it runs for each lane.
  SlotPair compare(ValueType Type, uint8_t Relations, SlotPair X, SlotPair Y,
                   bool ForcesLanes = false);
  /// Of a scalar, as a truth.
  Slot isZero(SlotPair Value) {
    return compare(ValueType::U64, Equal, asScalar(Value), {}).Lo;
  }
  Slot isNonZero(SlotPair Value) {
    return compare(ValueType::U64, Less | Greater, asScalar(Value), {}).Lo;
  }
  /// The mask of the active lanes in which the word is not 0.
  SlotPair lanesWhere(Slot Value) {
    return compare(ValueType::U32, Less | Greater, {Value}, {},
                   /*ForcesLanes=*/true);
  }
  /// The opposite: 1 in the lanes of the mask, and 0 in the others.
  Slot truthsOf(SlotPair Mask) {
    return selectLanes(Mask, constant(1), slot::Zero);
  }
  Slot selectLanes(SlotPair Mask, Slot IfSet, Slot IfClear);
  /// Width bits from bit Offset, extended.
  Slot extract(Slot From, unsigned Offset, unsigned Width, bool Signed = false);
  /// Base, with Width bits from Offset on replaced by the low bits of Value.
  Slot insert(Slot Base, Slot Value, unsigned Offset, unsigned Width);
  /// Of an offset into scratch that counts the bytes of all lanes.
  Slot offsetInLane(Slot InWave) {
    return onWords(Operation::LShr, {InWave, constant(Log2_32(Out.WaveSize))});
  }
  Slot asScalar(Slot From);
  SlotPair asScalar(SlotPair From) {
    return {asScalar(From.Lo), asScalar(From.Hi)};
  }
  Slot copied(Slot From, bool IsVector);

private:
  bool isGiven(AbiValue Which) const;
  SlotPair maskAt(unsigned Word) const;
  Slots virtualSlots(Register Reg);
  Slots specialSlots(MCRegister Reg);

  const SourceMap *Map;
  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  const std::vector<RegisterKind> Kinds;
  unsigned Entry = 0;
  Reach Lanes = Reach::Active;
  bool IsAtStart = false;

  struct Run {
    Slot First;
    unsigned Count = 0;
  };
  std::vector<Run> VirtualRegisters;
  DenseMap<uint64_t, Slot> Constants;
  std::map<std::tuple<int, unsigned, bool>, Slot> SpillSlots;
  /// Scalar, then vector.
  std::array<std::vector<Slot>, 2> Temporaries;
  std::array<unsigned, 2> TemporariesInUse = {};
};

/// Whether the operand only says that an instruction obeys EXEC.
bool isImplicitExec(const MachineOperand &MO);

/// The registers that an instruction with unknown semantics gives a value.
SmallVector<const MachineOperand *, 2> realDefinitions(const MachineInstr &MI);

} // namespace mirfix

#endif
