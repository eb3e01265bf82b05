// Decodes the addresses of stack objects and of symbols.

#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/Listing.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

StringRef targetFlagOf(const MachineOperand &MO, const TargetInstrInfo &TII) {
  unsigned Direct =
      TII.decomposeMachineOperandsTargetFlags(MO.getTargetFlags()).first;
  for (auto [Flag, Name] : TII.getSerializableDirectMachineOperandTargetFlags())
    if (Flag == Direct)
      return Name;
  return "";
}

/// S_GETPC gives 0 here. A relative symbol counts from its own place in the
/// code, which is this far past the address that S_GETPC stands for.
uint64_t distanceFromProgramCounter(const MachineInstr &User,
                                    const TargetInstrInfo &TII) {
  if (roleOf(User.getOpcode()) == Role::RelativeAddress)
    return 0;
  uint64_t Distance = 4;
  for (const MachineInstr *MI = User.getPrevNode();
       MI && roleOf(MI->getOpcode()) != Role::ProgramCounter;
       MI = MI->getPrevNode())
    Distance += MI->isBundle() ? 0 : TII.getInstSizeInBytes(*MI);
  return Distance;
}

/// Whether llc is still free to pick its address.
bool isUnplacedInLds(const GlobalValue &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return Variable &&
         is_contained<unsigned>(
             {AMDGPUAS::LOCAL_ADDRESS, AMDGPUAS::REGION_ADDRESS},
             Symbol.getAddressSpace()) &&
         !Symbol.isAbsoluteSymbolRef();
}

/// Whether it is the array that a launch sizes, which follows a kernel's own.
/// On systems other than HSA and PAL, the linker places it.
bool isDynamicLds(const GlobalValue &Symbol, const Function &User) {
  Triple::OSType System = User.getParent()->getTargetTriple().getOS();
  return (System == Triple::AMDHSA || System == Triple::AMDPAL) &&
         isUnplacedInLds(Symbol) && Symbol.hasExternalLinkage() &&
         Symbol.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS &&
         User.getCallingConv() == CallingConv::AMDGPU_KERNEL &&
         User.getDataLayout().getTypeAllocSize(Symbol.getValueType()).isZero();
}

Slot arbitraryLdsAddress(StepBuilder &B, const MachineOperand &MO) {
  step::Uninterpreted Address{
      hashOf(MO.getGlobal()->getName()), {}, {B.temporary(false)}};
  Slot Hash = Address.Results[0];
  B.markInexact(Address.Key);
  B.Out.Stage.UsesUnplacedLds = true;
  B.emit(std::move(Address));
  return B.onWords(Operation::Add,
                   {B.onWords(Operation::And, {Hash, B.constant(0xff00)}),
                    B.constant(MO.getOffset())});
}

} // namespace

SlotPair StepBuilder::addressOf(const MachineOperand &MO) {
  Out.Stage.HasFrameIndices |= MO.isFI();
  if (MO.isFI() && MO.getIndex() < 0)
    return {onWords(Operation::Add,
                    {IncomingStack, constant(MF.getFrameInfo().getObjectOffset(
                                        MO.getIndex()))})};
  if (MO.isFI())
    return {onWords(Operation::Add,
                    {FrameBase, Function.Layout->Offsets[MO.getIndex()]})};
  // Without HSA, the loader fills in the base of the scratch descriptor.
  if (MO.isSymbol() &&
      StringRef(MO.getSymbolName()).starts_with("SCRATCH_RSRC"))
    return {};
  if (!MO.isGlobal())
    return IsLaunch ? slot::UndefinedPair : constantPair(hashOfConstant(MO));
  // Without HSA, the linker fills in the size.
  if (MO.getGlobal()->getName() == "llvm.amdgcn.groupstaticsize")
    return pairOf(abiValue(AbiValue::StaticLdsSize));
  if (!IsLaunch && isDynamicLds(*MO.getGlobal(), MF.getFunction()))
    return {onWords(Operation::Add, {abiValue(AbiValue::StaticLdsSize)[0],
                                     constant(MO.getOffset())})};
  if (!IsLaunch && isUnplacedInLds(*MO.getGlobal()))
    return {arbitraryLdsAddress(*this, MO)};

  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  StringRef Flag = targetFlagOf(MO, TII);
  uint64_t Address =
      (Flag.contains("gotprel") ? Addresses.tableEntryOf(*MO.getGlobal())
                                : Addresses.addressOf(*MO.getGlobal())) +
      MO.getOffset();
  if (Flag.contains("rel"))
    Address -= distanceFromProgramCounter(*MO.getParent(), TII);
  return constantPair(Flag.ends_with("-hi") ? Hi_32(Address) : Address);
}

bool decodeAddress(StepBuilder &B, const MachineInstr &MI) {
  switch (roleOf(MI.getOpcode())) {
  case Role::ProgramCounter:
    B.write(MI.getOperand(0), {slot::Zero, slot::Zero});
    return true;
  case Role::RelativeAddress:
    B.write(MI.getOperand(0),
            {B.read(MI.getOperand(1))[0], B.read(MI.getOperand(2))[0]});
    B.undefine(slot::Scc);
    return true;
  case Role::StaticLdsSize:
    B.write(MI.getOperand(0), B.abiValue(AbiValue::StaticLdsSize));
    return true;
  default:
    return false;
  }
}

} // namespace mirfix
