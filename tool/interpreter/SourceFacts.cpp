#include "tool/interpreter/SourceFacts.h"

#include "tool/interpreter/AccessRules.h"
#include "tool/interpreter/Hash.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/Support/KnownBits.h"

namespace mirfix {

static StringRef findOpenResult(const Instruction &I) {
  auto Known = [&](unsigned Operand) {
    return computeKnownBits(I.getOperand(Operand), I.getDataLayout());
  };
  if (I.isShift() &&
      Known(1).getMaxValue().uge(I.getType()->getScalarSizeInBits()))
    return "a shift that may be too wide";
  if (I.isIntDivRem() && !Known(1).isNonZero())
    return "a division that may be by zero";
  if (isa<InsertElementInst, ExtractElementInst>(I))
    if (const auto *Type =
            dyn_cast<FixedVectorType>(I.getOperand(0)->getType());
        Type &&
        Known(I.getNumOperands() - 1).getMaxValue().uge(Type->getNumElements()))
      return "an index that may be out of range";
  // For 32 bits there is an instruction, which every compilation uses.
  if (isa<FPToSIInst, FPToUIInst>(I) &&
      I.getType()->getScalarSizeInBits() != 32)
    return "a conversion of a float that may not fit";
  if (isa<FPMathOperator>(I) &&
      (I.getFastMathFlags().any() || I.hasMetadata(LLVMContext::MD_fpmath)))
    return "float arithmetic that need not be exact";
  return {};
}

static StringRef findOtherConvention(const Function &Own,
                                     FunctionType &Called) {
  uint64_t Limit = Own.getFnAttributeAsParsedInteger("amdgpu-num-vgpr");
  if (Type *Result = Called.getReturnType();
      Limit && Result->isSized() &&
      Own.getDataLayout().getTypeSizeInBits(Result) > 32 * Limit)
    return "a result that only GlobalISel returns in registers";
  if (any_of(Called.subtypes(), [](Type *Each) {
        return Each->isVectorTy() && Each->getScalarType()->isBFloatTy();
      }))
    return "a vector of bfloat, which GlobalISel passes one to a register";
  return {};
}

static uint8_t storesOrderedBy(const FenceInst &Fence) {
  uint8_t Ordered =
      Synchronization::of(Fence.getOrdering(), Fence.getSyncScopeID(),
                          Fence.getContext())
          .orderedStores();
  MMRAMetadata Tags(Fence);
  // The second is the name in older versions of LLVM.
  for (StringRef Prefix : {"amdgpu-synchronize-as", "amdgpu-as"})
    if (Tags.hasTagWithPrefix(Prefix))
      Ordered &= (Tags.hasTag(Prefix, "global") ? GlobalStores : 0) |
                 (Tags.hasTag(Prefix, "local") ? LdsStores : 0);
  return Ordered;
}

SourceFacts describeSource(const MachineFunction &MF) {
  SourceFacts Facts;
  const Function &F = MF.getFunction();
  if (F.getCallingConv() != CallingConv::AMDGPU_KERNEL)
    Facts.OtherConvention = findOtherConvention(F, *F.getFunctionType());
  Facts.IsFromDag =
      !MF.getProperties().hasLegalized() && !MF.getProperties().hasSelected();
  unsigned Size = 0;
  uint64_t Hash = MF.getProperties().hasSelected();
  for (const Instruction &I : instructions(F)) {
    ++Size;
    Hash = mix(Hash, I.getOpcode());
    Facts.NumAllocas += isa<AllocaInst>(I);
    if (const auto *Fence = dyn_cast<FenceInst>(&I);
        Fence && isReleaseOrStronger(Fence->getOrdering()))
      Facts.StoresLeftByFences |= ~storesOrderedBy(*Fence);
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
      Facts.HasMultiplyAdd |= Call->getIntrinsicID() == Intrinsic::fmuladd;
    else if (const auto *Call = dyn_cast<CallBase>(&I);
             Call && Facts.OtherConvention.empty())
      Facts.OtherConvention = findOtherConvention(F, *Call->getFunctionType());
    if (Facts.OpenResult.empty())
      Facts.OpenResult = findOpenResult(I);
  }
  Facts.Compilation = Size > 1 ? Hash : 0;
  return Facts;
}

} // namespace mirfix
