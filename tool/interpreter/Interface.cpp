#include "tool/interpreter/Interface.h"

#include "passes/isa/Registers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

/// More than this many registers of results are returned through memory, and
/// the last VGPR of the arguments has the work-item ids.
constexpr unsigned NumPassingVgprs = 32;
/// amdgpu_gfx returns more, also in registers that it would otherwise save.
constexpr unsigned NumGfxResultVgprs = 136;

uint32_t ValuePart::constrain(uint32_t Value) const {
  if (Span && Value - Least >= Span)
    Value = Least + Value % Span;
  Value &= ~0U << AlignmentBits;
  if (Excluded) {
    const fltSemantics &Format =
        Width == 16 ? APFloat::IEEEhalf() : APFloat::IEEEsingle();
    APFloat Number(Format, APInt(32, Value).trunc(Width));
    if (Number.classify() & Excluded)
      Value = APFloat::getOne(Format, Excluded & fcPosNormal)
                  .bitcastToAPInt()
                  .getZExtValue();
  }
  return Rest == Any    ? Value
         : Rest == Sign ? SignExtend32(Value, Width)
                        : Value & maskTrailingOnes<uint32_t>(Width);
}

static ValuePart::Meaning meaningOf(Type *Scalar, unsigned Bits, bool IsHigh) {
  if (Scalar->isPointerTy() && Bits == 64)
    return IsHigh ? ValuePart::HighOfPointer : ValuePart::Pointer;
  if (Scalar->isPointerTy() &&
      Scalar->getPointerAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
    return ValuePart::LdsPointer;
  if (Scalar->isFloatTy())
    return ValuePart::Float;
  if (IsHigh && Scalar->isDoubleTy())
    return ValuePart::HighOfDouble;
  return IsHigh && Scalar->isIntegerTy() && Scalar->getIntegerBitWidth() > 32
             ? ValuePart::HighWord
             : ValuePart::Number;
}

static void addParts(Type *T, const DataLayout &Layout, const Gpu &G,
                     std::vector<ValuePart> &Parts) {
  if (T->isAggregateType()) {
    uint64_t Count =
        T->isArrayTy() ? T->getArrayNumElements() : T->getNumContainedTypes();
    // The rest is on the stack.
    for (uint64_t I = 0; I < Count && Parts.size() <= NumGfxResultVgprs; ++I)
      addParts(T->getContainedType(T->isArrayTy() ? 0 : I), Layout, G, Parts);
    return;
  }
  if (!T->isSized())
    return;
  auto *Vector = dyn_cast<FixedVectorType>(T);
  unsigned Count = Vector ? Vector->getNumElements() : 1;
  unsigned Bits = Layout.getTypeSizeInBits(T->getScalarType());
  // Only gfx8 and later have values of 16 bits, which go two to a register.
  if (Bits == 16 && G.generation() >= 8)
    Bits *= std::exchange(Count, 1);
  else if (Bits == 16 && T->isFPOrFPVectorTy())
    Bits = 32;
  for (unsigned I = 0; I < Count; ++I)
    for (unsigned At = 0; At < Bits; At += 32)
      Parts.push_back({.Width = uint8_t(std::min(Bits - At, 32U)),
                       .Means = meaningOf(T->getScalarType(), Bits, At)});
}

static std::vector<ValuePart> partsOf(Type *T, AttributeSet Attributes,
                                      const DataLayout &Layout, const Gpu &G) {
  std::vector<ValuePart> Parts;
  addParts(T, Layout, G, Parts);
  for (ValuePart &Part : Parts) {
    Part.IsScalar = Attributes.hasAttribute(Attribute::InReg);
    Part.Rest = Attributes.hasAttribute(Attribute::ZExt)   ? ValuePart::Zero
                : Attributes.hasAttribute(Attribute::SExt) ? ValuePart::Sign
                                                           : ValuePart::Any;
    if (T->getScalarType()->isFloatTy() || T->isHalfTy())
      Part.Excluded = Attributes.getNoFPClass();
  }
  if (Parts.empty() || T->isVectorTy() || T->isAggregateType())
    return Parts;
  Parts[0].AlignmentBits =
      std::min(Log2(Attributes.getAlignment().valueOrOne()), 31U);
  // Such a pointer is into the frame of a caller, which is low in scratch.
  if (Attributes.hasAttribute(Attribute::StructRet) && Parts.size() == 1)
    Parts[0].Span = 1 << 12;
  if (!Attributes.hasAttribute(Attribute::Range))
    return Parts;
  const ConstantRange &Range =
      Attributes.getAttribute(Attribute::Range).getRange();
  if (Parts.size() == 1 || Range.getUnsignedMax().getActiveBits() <= 32) {
    Parts[0].Least = Range.getLower().getLimitedValue();
    Parts[0].Span = (Range.getUpper() - Range.getLower()).getLimitedValue();
    for (ValuePart &High : drop_begin(Parts))
      High.Span = 1;
  }
  return Parts;
}

static std::vector<ValuePart> allResultParts(const Function &F, const Gpu &G) {
  return partsOf(F.getReturnType(), F.getAttributes().getRetAttrs(),
                 F.getDataLayout(), G);
}

std::vector<ValuePart> resultPartsOf(const Function &F, const Gpu &G) {
  std::vector<ValuePart> Parts = allResultParts(F, G);
  if (Parts.size() > (F.getCallingConv() == CallingConv::AMDGPU_Gfx
                          ? NumGfxResultVgprs
                          : NumPassingVgprs))
    Parts.clear();
  return Parts;
}

std::vector<ValuePart> argumentPartsOf(const Function &F, const Gpu &G) {
  std::vector<ValuePart> Parts;
  if (allResultParts(F, G).size() > NumPassingVgprs &&
      F.getCallingConv() != CallingConv::AMDGPU_Gfx)
    Parts.push_back({.AlignmentBits = 10, .Span = 1 << 12});
  for (const Argument &Each : F.args())
    if (!Each.hasByValAttr())
      append_range(Parts,
                   partsOf(Each.getType(),
                           F.getAttributes().getParamAttrs(Each.getArgNo()),
                           F.getDataLayout(), G));
  return Parts;
}

/// With no operating system, three sizes in each dimension come first.
ArgumentSegment argumentSegmentOf(const Function &Kernel) {
  Triple::OSType System = Kernel.getParent()->getTargetTriple().getOS();
  bool HasSystem =
      is_contained({Triple::AMDHSA, Triple::AMDPAL, Triple::Mesa3D}, System);
  ArgumentSegment Segment{.First = HasSystem ? 0U : 36U};
  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t End = 0;
  for (const Argument &Each : Kernel.args()) {
    // Preloading adds copies of hidden arguments to the list.
    if (Each.hasAttribute("amdgpu-hidden-argument"))
      continue;
    Type *T = Each.hasByRefAttr() ? Each.getParamByRefType() : Each.getType();
    if (!T->isSized())
      continue;
    uint64_t At = alignTo(
        End, Layout.getValueOrABITypeAlignment(
                 Each.hasByRefAttr() ? Each.getParamAlign() : std::nullopt, T));
    Segment.Members.push_back({&Each, T, Segment.First + At});
    End = At + Layout.getTypeAllocSize(T).getKnownMinValue();
  }
  Segment.Hidden =
      Segment.First + alignTo(End, System == Triple::AMDHSA ? 8 : 4);
  return Segment;
}

static std::optional<Extent> requiredGroupOf(const Function &Kernel) {
  const MDNode *Sizes = Kernel.getMetadata("reqd_work_group_size");
  if (!Sizes || Sizes->getNumOperands() != 3)
    return std::nullopt;
  Extent Group;
  for (auto [Size, Operand] : zip(Group, Sizes->operands())) {
    const auto *Given = mdconst::dyn_extract<ConstantInt>(Operand);
    if (!Given || Given->isZero())
      return std::nullopt;
    Size = Given->getLimitedValue(UINT32_MAX);
  }
  return Group;
}

static void describeLaunch(const Function &F, Interface &Found) {
  auto Text = [&](StringRef Name) {
    return F.getFnAttribute(Name).getValueAsString();
  };
  uint32_t Most = Found.MaxGroupSize;
  to_integer(Text("amdgpu-flat-work-group-size").split(',').second, Most);
  Found.MaxGroupSize = std::clamp(Most, 1U, Found.MaxGroupSize);
  Found.RequiredGroup = requiredGroupOf(F);
  for (auto [Count, Given] :
       zip(Found.MaxGroups,
           to_vector(split(Text("amdgpu-max-num-workgroups"), ','))))
    if (to_integer(Given, Most) && Most)
      Count = Most;
  if (const MDNode *Id = F.getMetadata("llvm.amdgcn.lds.kernel.id");
      Id && Id->getNumOperands() == 1)
    if (const auto *Number =
            mdconst::dyn_extract<ConstantInt>(Id->getOperand(0)))
      Found.LdsKernelId = Number->getLimitedValue();
  const auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("amdhsa_code_object_version"));
  Found.HasGridInHiddenArguments =
      !Version || Version->getLimitedValue() >= 500;
}

static void addKernelPromises(const Function &F, const Gpu &G,
                              Interface &Found) {
  ArgumentSegment Segment = argumentSegmentOf(F);
  Found.HiddenOffset = Segment.Hidden;
  for (auto [Parameter, T, Offset] : Segment.Members) {
    if (Parameter->hasByRefAttr() || T->isVectorTy() || T->isAggregateType())
      continue;
    for (auto [I, Part] : enumerate(
             partsOf(T, F.getAttributes().getParamAttrs(Parameter->getArgNo()),
                     F.getDataLayout(), G))) {
      ValuePart InMemory = Part;
      InMemory.Rest = Part.Width % 8 ? ValuePart::Zero : ValuePart::Any;
      if (InMemory.promisesAnything() || Part.Means != ValuePart::Number)
        Found.Promises.emplace_back(Offset + 4 * I, InMemory);
    }
  }
}

bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
         F.getCallingConv() == CallingConv::SPIR_KERNEL;
}

bool isPassedImplicitInputs(const Function &F) {
  return F.getCallingConv() == CallingConv::C ||
         F.getCallingConv() == CallingConv::Fast;
}

static bool isCallable(const Function &F) {
  return isPassedImplicitInputs(F) ||
         F.getCallingConv() == CallingConv::AMDGPU_Gfx;
}

/// A callable function has its VGPRs in order, and a shader its SGPRs.
static void addRegisterPromises(const Function &F, const Gpu &G,
                                Interface &Found) {
  bool IsCallable = isCallable(F);
  unsigned Next = 0;
  for (const ValuePart &Part : argumentPartsOf(F, G)) {
    if (Part.IsScalar == IsCallable || Next + 1 == NumPassingVgprs)
      continue;
    unsigned Word = (IsCallable ? word::Vgpr0 : word::Sgpr0) + Next++;
    if (Part.promisesAnything() || Part.Means != ValuePart::Number)
      Found.Promises.emplace_back(Word, Part);
  }
}

Interface describeInterface(const Function &F, const Gpu &G) {
  Interface Found{.IsKernel = isKernel(F), .HasArguments = !F.arg_empty()};
  Found.IsKnown = F.getCallingConv() != CallingConv::C || Found.HasArguments ||
                  (!F.empty() && !isa<UnreachableInst>(F.front().front()));
  Found.TakesPointers = any_of(F.args(), [](const Argument &Each) {
    return Each.getType()->isPointerTy();
  });
  Found.ReturnsToEpilog = !F.getReturnType()->isVoidTy() && !isCallable(F);
  Found.NumResultVgprs =
      count_if(resultPartsOf(F, G),
               [](const ValuePart &Part) { return !Part.IsScalar; });
  describeLaunch(F, Found);
  if (Found.IsKernel)
    addKernelPromises(F, G, Found);
  else
    addRegisterPromises(F, G, Found);
  return Found;
}

} // namespace mirfix
