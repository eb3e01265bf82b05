#include "tool/interpreter/AccessRules.h"

#include "passes/isa/Instructions.h"
#include "tool/interpreter/AliasFacts.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/StackFrame.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

Synchronization Synchronization::of(AtomicOrdering Ordering, SyncScope::ID Id,
                                    const LLVMContext &Context) {
  if (Ordering == AtomicOrdering::NotAtomic)
    return {};
  StringRef Name = Context.getSyncScopeName(Id).value_or("");
  bool IsOneSpace = Name.consume_back("one-as");
  return {Ordering,
          StringSwitch<Scope>(Name.rtrim('-'))
              .Case("singlethread", Scope::Thread)
              .Case("wavefront", Scope::Wave)
              .Case("workgroup", Scope::Workgroup)
              .Cases({"agent", "cluster"}, Scope::Agent)
              .Default(Scope::System),
          IsOneSpace};
}

bool Synchronization::isAtLeast(const Synchronization &Other) const {
  return !isStrongerThanUnordered(Other.Ordering) ||
         (isAtLeastOrStrongerThan(Ordering, Other.Ordering) &&
          Within >= Other.Within && IsOneSpace <= Other.IsOneSpace);
}

/// Within a workgroup, some GPUs keep global stores in order by themselves.
uint8_t Synchronization::orderedStores() const {
  if (!isReleaseOrStronger(Ordering) || IsOneSpace)
    return 0;
  return (Within >= Scope::Agent ? GlobalStores : 0) |
         (Within >= Scope::Workgroup ? LdsStores : 0);
}

std::string Synchronization::text() const {
  constexpr const char *Names[] = {"singlethread", "wavefront", "workgroup",
                                   "agent", "system"};
  if (Ordering == AtomicOrdering::NotAtomic)
    return "not atomic";
  return std::string(toIRString(Ordering)) + " at " + Names[unsigned(Within)] +
         (IsOneSpace ? "-one-as" : "") + " scope";
}

bool AccessRules::mayExclude(const AccessRules &Other) const {
  return Facts && Other.Facts && Facts->mayExclude(*Other.Facts);
}

static decltype(AccessRules::Range) rangeOf(const MachineMemOperand &Memory) {
  LLT Type = Memory.getMemoryType();
  unsigned Bits = Type.isValid() ? Type.getScalarSizeInBits() : 0;
  auto Bytes = uint8_t(divideCeil(Bits, 8));
  if (Memory.getRanges() && (Bits == 64 || Bits <= 32) &&
      (Type.isScalar() || Bits % 8 == 0)) {
    ConstantRange Range = getConstantRangeFromMetadata(*Memory.getRanges());
    if (Range.getBitWidth() == Bits && !Range.isFullSet())
      return {Range.getLower().getZExtValue(), Range.getUpper().getZExtValue(),
              Bytes};
  }
  // Whatever stored an odd number of bits has filled the last byte with zeros.
  Bits = Type.isValid() ? unsigned(Type.getSizeInBits()) : 0;
  if (Bits < 64 && Bits % 8)
    return {0, uint64_t(1) << Bits,
            uint8_t(Bits < 32 ? divideCeil(Bits, 8) : 8)};
  return {};
}

AccessRules accessRulesOf(const MachineInstr &MI, bool IsStore) {
  AccessRules Rules;
  const MachineFunction &MF = *MI.getMF();
  auto Described =
      make_filter_range(MI.memoperands(), [&](const MachineMemOperand *Memory) {
        return IsStore ? Memory->isStore() : Memory->isLoad();
      });
  if (Described.empty()) {
    Rules.IsVolatile = !IsStore && MI.hasOrderedMemoryRef() &&
                       !opcodeName(MI).contains("S_BUFFER_LOAD");
    Rules.MayGainPolicy = true;
    return Rules;
  }
  Rules.IsDescribed = true;
  Rules.IsInvariant = !IsStore && readsConstantMemory(MI);
  Rules.WritesConstant = IsStore && AMDGPU::isConstantAddressSpace(
                                        (*Described.begin())->getAddrSpace());
  for (const MachineMemOperand *Memory : Described) {
    Rules.IsVolatile |= Memory->isVolatile();
    Rules.MayGainPolicy |=
        !Memory->isUnordered() || Memory->isNonTemporal() ||
        Memory->getFlags() >= MachineMemOperand::MOTargetFlag1;
    if (Memory->isAtomic())
      Rules.Atomic = Synchronization::of(Memory->getMergedOrdering(),
                                         Memory->getSyncScopeID(),
                                         MF.getFunction().getContext());
  }
  if (!hasSingleElement(Described))
    return Rules;

  const MachineMemOperand &Memory = **Described.begin();
  const Value *Object =
      Memory.getValue() ? getUnderlyingObject(Memory.getValue()) : nullptr;
  Rules.StackObject = stackObjectOf(MF, Memory, Object);
  Rules.Pointer = reinterpret_cast<uintptr_t>(Memory.getOpaqueValue());
  Rules.Offset = Memory.getOffset();

  Rules.Facts = std::make_shared<AliasFacts>(Memory, Object);
  if (!IsStore)
    Rules.Range = rangeOf(Memory);
  return Rules;
}

bool readsConstantMemory(const MachineInstr &MI) {
  return !MI.memoperands_empty() &&
         all_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
           return Memory->isInvariant() ||
                  AMDGPU::isConstantAddressSpace(Memory->getAddrSpace());
         });
}

} // namespace mirfix
