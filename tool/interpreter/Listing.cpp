#include "tool/interpreter/Listing.h"

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Names.h"
#include "passes/isa/Registers.h"
#include "passes/isa/Roles.h"
#include "tool/interpreter/Hash.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/IR/Constants.h"
#include "llvm/MC/MCSymbol.h"

namespace mirfix {
namespace {

template <typename T> uint64_t hashOfArray(ArrayRef<T> Values) {
  return xxh3_64bits({reinterpret_cast<const uint8_t *>(Values.data()),
                      Values.size() * sizeof(T)});
}

uint64_t hashOfInteger(const APInt &Value) {
  return hashOfArray(ArrayRef(Value.getRawData(), Value.getNumWords()));
}

/// An object is known by what it is, and not by its number.
uint64_t hashOfObject(const MachineOperand &MO) {
  const MachineFrameInfo &Frame = MO.getParent()->getMF()->getFrameInfo();
  int Index = MO.getIndex();
  return mix(
      mix(Frame.getObjectSize(Index), Frame.getObjectAlign(Index).value()),
      Index < 0 ? ~Frame.getObjectOffset(Index) : Frame.getStackID(Index));
}

uint64_t hashOfContents(const MachineOperand &MO) {
  switch (MO.getType()) {
  case MachineOperand::MO_Immediate:
    return MO.getImm();
  case MachineOperand::MO_CImmediate:
    return hashOfInteger(MO.getCImm()->getValue());
  case MachineOperand::MO_FPImmediate:
    return hashOfInteger(MO.getFPImm()->getValueAPF().bitcastToAPInt());
  case MachineOperand::MO_FrameIndex:
    return hashOfObject(MO);

  case MachineOperand::MO_JumpTableIndex:
    return MO.getIndex();
  case MachineOperand::MO_ConstantPoolIndex:
  case MachineOperand::MO_TargetIndex:
    return mix(MO.getIndex(), MO.getOffset());
  case MachineOperand::MO_ExternalSymbol:
    return mix(hashOf(MO.getSymbolName()), MO.getOffset());
  case MachineOperand::MO_GlobalAddress:
    return mix(hashOf(MO.getGlobal()->getName()), MO.getOffset());
  case MachineOperand::MO_MCSymbol:
    return hashOf(MO.getMCSymbol()->getName());
  case MachineOperand::MO_RegisterMask:
    return hashOfArray(
        ArrayRef(MO.getRegMask(),
                 MachineOperand::getRegMaskSize(registerTable().getNumRegs())));
  case MachineOperand::MO_IntrinsicID:
    return MO.getIntrinsicID();
  case MachineOperand::MO_Predicate:
    return MO.getPredicate();
  case MachineOperand::MO_ShuffleMask:
    return hashOfArray(MO.getShuffleMask());
  default:
    return 0;
  }
}

uint64_t hashOfRegister(const MachineOperand &MO,
                        const MachineRegisterInfo &MRI) {
  Register Reg = MO.getReg();
  uint64_t Hash =
      MO.getSubReg() * 8 + MO.isDef() * 4 + MO.isImplicit() * 2 + MO.isUndef();
  if (!Reg.isVirtual())
    return mix(Hash, Reg.id());
  // Users would otherwise count as changed along with a register's class.
  if (!MO.isDef())
    return Hash;
  const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
  const RegisterBank *Generic = MRI.getRegBankOrNull(Reg);
  Hash = mix(Hash, Class     ? Class->getID()
                   : Generic ? ~Generic->getID()
                             : 1U << 16);
  return mix(Hash, MRI.getType(Reg).getUniqueRAWLLTData());
}

uint64_t hashOfMemory(const MachineInstr &MI) {
  uint64_t Hash = MI.hasOrderedMemoryRef() * 2 + readsConstantMemory(MI);
  for (const MachineMemOperand *Memory : MI.memoperands()) {
    Synchronization Atomic = Synchronization::of(
        Memory->getMergedOrdering(), Memory->getSyncScopeID(),
        MI.getMF()->getFunction().getContext());
    // Only a generic instruction takes its size from there.
    uint64_t Size = MI.isPreISelOpcode() ? Memory->getSizeInBits().toRaw() : 0;
    if (Size || !Memory->isUnordered())
      Hash = mix(mix(Hash, Size),
                 unsigned(Atomic.Ordering) << 8 | unsigned(Atomic.Within) << 2 |
                     Atomic.IsOneSpace << 1 | Memory->isVolatile());
  }
  return Hash;
}

unsigned nameOfBlock(const MachineBasicBlock &MBB) {
  return MBB.getParent()->getRegInfo().getNumVirtRegs() + MBB.getNumber();
}

ListingEntry &openEntry(Program &Out, unsigned Block) {
  ListingEntry &Entry = Out.Listing.emplace_back();
  Entry.Block = Block;
  Entry.FirstName = Out.Names.size();
  Entry.FirstConstant = Entry.EndConstant = Out.Constants.size();
  return Entry;
}

} // namespace

uint64_t hashOfConstant(const MachineOperand &MO) {
  return mix(MO.getType() + MO.getTargetFlags() * 256, hashOfContents(MO));
}

void addToListing(Program &Out, const MachineInstr &MI, unsigned Block) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  ListingEntry &Entry = openEntry(Out, Block);
  Entry.Opcode = MI.getOpcode();
  Entry.Intrinsic = intrinsicOf(MI);
  uint64_t Shape = mix(MI.getOpcode(), MI.getFlags());
  if (MI.mayLoadOrStore(MachineInstr::IgnoreBundle))
    Shape = mix(Shape, hashOfMemory(MI));

  auto AddConstant = [&](int64_t Value) {
    if (Value != 0)
      Out.Constants.push_back(Lo_32(Value));
    if (!isInt<32>(Value))
      Out.Constants.push_back(Hi_32(Value));
  };
  for (const MachineOperand &MO : MI.operands()) {
    if (MO.isMetadata())
      continue;
    Shape =
        mix(Shape, MO.isReg() ? hashOfRegister(MO, MRI) : hashOfConstant(MO));
    if (MO.isReg() && MO.getReg().isVirtual())
      Out.Names.push_back(MO.getReg().virtRegIndex());
    if (MO.isFI() && MO.getIndex() >= 0)
      Out.Names.push_back(MRI.getNumVirtRegs() + MI.getMF()->getNumBlockIDs() +
                          MO.getIndex());
    if (MO.isCImm() || MO.isFPImm())
      AddConstant((MO.isCImm() ? MO.getCImm()->getValue()
                               : MO.getFPImm()->getValueAPF().bitcastToAPInt())
                      .sextOrTrunc(64)
                      .getSExtValue());
    if (MO.isMBB())
      Out.Names.push_back(nameOfBlock(*MO.getMBB()));
    if (MO.isImm())
      AddConstant(MO.getImm());
  }
  Entry.Shape = Shape;
  Entry.EndName = Out.Names.size();
  Entry.EndConstant = Out.Constants.size();
}

void addToListing(Program &Out, const MachineBasicBlock &MBB, unsigned Block) {
  ListingEntry &Entry = openEntry(Out, Block);
  Entry.Is = ListingEntry::Label;
  Entry.Shape = MBB.succ_empty();
  Out.Names.push_back(nameOfBlock(MBB));
  Entry.EndName = Out.Names.size();
}

} // namespace mirfix
