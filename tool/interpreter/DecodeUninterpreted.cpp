// Decodes a pure instruction that has no Semantics as a hash of its inputs. The
// hash is the same for the forms that mean the same: _e32 and _e64, commuted
// sources, and a constant in a register or as an immediate.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Names.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

class UninterpretedDecoder {
public:
  UninterpretedDecoder(StepBuilder &B, const MachineInstr &MI);
  void decode();

private:
  /// 0 unless it is a generic register.
  unsigned bitsOf(const MachineOperand &MO) const {
    LLT Type = isGeneric(MI) ? B.typeOf(MO) : LLT();
    return Type.isValid() ? unsigned(Type.getSizeInBits()) : 0;
  }
  void addOperands();
  void addSource(const MachineOperand &MO, unsigned Position,
                 unsigned Modifiers);
  void addImplicit(const MachineOperand &MO);
  void addInput(Slot From, uint64_t Role);
  Slot halfThatCounts(Slot Whole, unsigned Modifiers);
  void deliver(const MachineOperand &Def, ArrayRef<Slot> Values);

  StepBuilder &B;
  const MachineInstr &MI;
  const MCInstrDesc &Desc;
  const UninterpretedForm Form;
  const bool IsVector;
  step::Uninterpreted Step;
};

UninterpretedDecoder::UninterpretedDecoder(StepBuilder &B,
                                           const MachineInstr &MI)
    : B(B), MI(MI), Desc(MI.getDesc()),
      Form(uninterpretedFormOf(MI.getOpcode())),
      IsVector(hasFormat(Desc, VALU) ||
               any_of(MI.operands(), [&](const MachineOperand &MO) {
                 return MO.isReg() && B.slotsOf(MO.getReg())[0].IsVector;
               })) {
  Step.Key = hashOf(Form.Name);
  // The legalizer may keep an intrinsic and change the types of its operands.
  if (isGeneric(MI)) {
    Step.Key = mix(Step.Key, intrinsicOf(MI));
    for (const MachineOperand &MO : MI.explicit_operands())
      Step.Key = mix(Step.Key, MO.isReg() ? bitsOf(MO) : 0);
  }
  Step.Looks = Form.Result;
}

void UninterpretedDecoder::addInput(Slot From, uint64_t Role) {
  Step.Inputs.push_back({From, Lo_32(Role)});
  // An instruction that crosses lanes also depends on some other lane.
  bool CrossesLanes = Desc.isConvergent() && !Desc.isCompare();
  if (!CrossesLanes || !IsVector)
    return;
  Slot Neighbour = readPartner(B, From, 1, /*SkipsInactive=*/true);
  Step.Inputs.push_back({Neighbour, Lo_32(mix(Role, 1))});
}

Slot UninterpretedDecoder::halfThatCounts(Slot Whole, unsigned Modifiers) {
  // In the mixed-precision opcodes, op_sel_hi says that a source has 16 bits.
  bool IsWhole = hasFormat(Desc, VOP3P) ? !(Modifiers & modifier::OpSelHi)
                                        : hasFormat(Desc, SDWA) || !IsVector;
  return IsWhole ? Whole
                 : B.extract(Whole, Modifiers & modifier::OpSel ? 16 : 0, 16);
}

/// Then the lanes must agree on it.
bool goesToM0(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  Intrinsic::ID Which = intrinsicOf(MI);
  if (!Which || MO.getOperandNo() + 1 != MI.getNumExplicitOperands())
    return false;
  return startsWithAny(Intrinsic::getBaseName(Which),
                       {"llvm.amdgcn.interp.p", "llvm.amdgcn.interp.mov",
                        "llvm.amdgcn.lds.param.load"}) &&
         !Intrinsic::getBaseName(Which).contains("rtz");
}

void UninterpretedDecoder::addSource(const MachineOperand &MO,
                                     unsigned Position, unsigned Modifiers) {
  Slots Words = isGeneric(MI) ? B.readValue(MO) : B.read(MO);
  if (goesToM0(MO))
    Words = {B.asScalar(Words[0])};
  if (unsigned Rest = bitsOf(MO) % 32)
    Words.back() = B.extract(Words.back(), 0, Rest);
  unsigned Index = MO.getOperandNo();
  SourceType Type = Index < Desc.getNumOperands()
                        ? sourceTypeOf(Desc.operands()[Index])
                        : SourceType::None;
  if (Type == SourceType::Bits16)
    Words = {halfThatCounts(Words[0], Modifiers)};
  if (Type == SourceType::Packed16 && Words.size() == 1 &&
      hasFormat(Desc, VOP3P)) {
    Words = {B.extract(Words[0], Modifiers & modifier::OpSel ? 16 : 0, 16),
             B.extract(Words[0], Modifiers & modifier::OpSelHi ? 16 : 0, 16)};
    Modifiers &= ~(modifier::OpSel | modifier::OpSelHi);
  }
  if (Position < 2)
    Position = Form.IsSymmetric ? 0 : Position ^ Form.IsReversed;
  for (auto [I, Word] : enumerate(Words))
    addInput(Word, mix(mix(Position, Modifiers), I));
}

void UninterpretedDecoder::addImplicit(const MachineOperand &MO) {
  const SpecialRegisters &Special = specialRegisters();
  if (isImplicitExec(MO) && IsVector)
    return;
  if (IsVector && (MO.getReg() == Special.Vcc || MO.getReg() == Special.VccLo))
    return addInput(B.truthsOf(B.readMask(MO)), Special.Vcc);
  // Other extra operands carry liveness, but an indexed move reads them.
  bool IsIndexed = MI.hasRegisterImplicitUseOperand(Special.M0);
  if (!IsIndexed && !is_contained(Desc.implicit_uses(), MO.getReg()))
    return;
  for (auto [I, Word] : enumerate(B.read(MO)))
    addInput(Word, mix(MO.getReg().isPhysical() ? MO.getReg().id() : 0, ~I));
}

void UninterpretedDecoder::addOperands() {
  unsigned NumSources = 0, NumControls = 0, Modifiers = 0;
  for (const MachineOperand &MO : MI.operands()) {
    unsigned Index = MO.getOperandNo();
    const MCOperandInfo *Info =
        Index < Desc.getNumOperands() ? &Desc.operands()[Index] : nullptr;
    if (MO.isReg() && MO.isDef())
      continue;
    if (MO.isReg() && MO.isImplicit())
      addImplicit(MO);
    else if (Info && isSourceModifiers(*Info))
      Modifiers = MO.getImm();
    else if (!MO.isImm() || (Info && (Info->RegClass >= 0 ||
                                      sourceTypeOf(*Info) != SourceType::None)))
      addSource(MO, NumSources++, std::exchange(Modifiers, 0));
    else if (++NumControls; MO.getImm() != 0)
      Step.Key = mix(mix(Step.Key, NumControls), controlValueOf(MO));
  }
  if (Desc.mayLoad() && !readsConstantMemory(MI) &&
      (!isGeneric(MI) || !MI.memoperands_empty()))
    addInput(slot::MemoryVersion, 0);
}

void UninterpretedDecoder::deliver(const MachineOperand &Def,
                                   ArrayRef<Slot> Values) {
  Slots To = B.written(Def);
  if (isGeneric(MI))
    return B.writeValue(Def, Values);

  if (To[0].IsVector || !IsVector)
    return B.write(Def,
                   To[0] == slot::Scc ? B.extract(Values[0], 0, 1) : Values);
  // A scalar from a vector instruction is a carry or a compare.
  SlotPair Mask = B.lanesWhere(B.extract(Values[0], 31, 1));
  if (Def.isImplicit() && Def.getReg() == specialRegisters().Vcc)
    return B.copy(B.vcc(), Mask);
  B.copy(To, Mask.words());
}

void UninterpretedDecoder::decode() {
  addOperands();
  B.markInexact(Step.Key);
  auto Defs = realDefinitions(MI);
  SmallVector<Slots, 2> Values;
  for (const MachineOperand *Def : Defs) {
    Slots &Words = Values.emplace_back(B.written(*Def));
    for (Slot &Word : Words)
      Step.Results.push_back(Word = B.temporary(IsVector));
  }
  B.emit(std::move(Step));
  for (auto [Def, Words] : zip(Defs, Values)) {
    // The pseudo-instructions that loop over lanes put EXEC back as it was.
    bool RestoresExec = Def->isImplicit() &&
                        Def->getReg() == specialRegisters().Exec &&
                        !Desc.isCompare();
    if (!RestoresExec)
      deliver(*Def, Words);
  }
}

} // namespace

void decodeUninterpreted(StepBuilder &B, const MachineInstr &MI) {
  UninterpretedDecoder(B, MI).decode();
}

} // namespace mirfix
