// The layouts are those of LLVM's AMDGPUUsage: "Code Object V5 Metadata" and
// "HSA AQL Queue", and of the HSA specification's kernel dispatch packet.

#include "tool/interpreter/launch/Dispatch.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

constexpr uint32_t MaxGroupSize = 1024, MaxLdsSize = 160 * 1024;

Error refuse(const Twine &Cause) { return createStringError(Cause); }

/// Preloading adds copies of hidden arguments to the list.
SmallVector<const Argument *> explicitArguments(const Function &Kernel) {
  SmallVector<const Argument *> Found;
  for (const Argument &Each : Kernel.args())
    if (!Each.hasAttribute("amdgpu-hidden-argument"))
      Found.push_back(&Each);
  return Found;
}

Type *valueTypeOf(const Argument &Parameter) {
  return Parameter.hasByRefAttr() ? Parameter.getParamByRefType()
                                  : Parameter.getType();
}

/// How a request gives the argument.
std::string spellingFor(const Argument &Parameter) {
  Type *T = valueTypeOf(Parameter);
  if (T->isPointerTy())
    return "TYPE[N]";
  Type *Element = T->getScalarType();
  uint64_t Bits =
      Parameter.getParent()->getDataLayout().getTypeAllocSizeInBits(T);
  bool IsFloat =
      Element->isHalfTy() || Element->isFloatTy() || Element->isDoubleTy();
  unsigned Width = std::max<unsigned>(Element->getPrimitiveSizeInBits(), 8);
  if ((!IsFloat && !Element->isIntegerTy()) || Width > 64 ||
      !isPowerOf2_32(Width))
    return formatv("u8[{0}]", Bits / 8);
  std::string Name = (IsFloat ? "f" : "i") + utostr(Width);
  return T->isVectorTy() ? formatv("{0}[{1}]", Name, Bits / Width) : Name;
}

Error wrongArguments(const Function &Kernel, const Twine &Cause) {
  std::string Types, Spellings;
  raw_string_ostream OS(Types);
  ListSeparator Comma;
  for (const Argument *Each : explicitArguments(Kernel)) {
    OS << Comma << *valueTypeOf(*Each) << (Each->hasName() ? " %" : "")
       << Each->getName();
    Spellings += " --arg=" + spellingFor(*Each) + "=...";
  }
  return toError(
      {.Message = Cause.str(),
       .Details = formatv("  its signature is {0}({1})\n  so it takes{2}",
                          Kernel.getName(), Types,
                          Spellings.empty() ? " no --arg" : Spellings)});
}

bool suits(const KernelArgument &Given, const Argument &Parameter) {
  Type *T = valueTypeOf(Parameter);
  if (T->isPointerTy())
    return Given.IsArray;
  const DataLayout &Layout = Parameter.getParent()->getDataLayout();
  if (T->isAggregateType() || T->isVectorTy() || Layout.getTypeAllocSize(T) > 8)
    return Given.IsArray && is_contained<uint64_t>({Layout.getTypeAllocSize(T),
                                                    Layout.getTypeStoreSize(T)},
                                                   Given.Bytes.size());
  return !Given.IsArray && Given.Bytes.size() == Layout.getTypeAllocSize(T) &&
         isFloat(Given.Type) == (T->isFloatingPointTy() && !T->isBFloatTy());
}

std::optional<Extent> requiredGroupOf(const Function &Kernel) {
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

Error chooseShape(const Function &Kernel, const LaunchRequest &Request,
                  Dispatch &D) {
  uint32_t Most = MaxGroupSize;
  to_integer(Kernel.getFnAttribute("amdgpu-flat-work-group-size")
                 .getValueAsString()
                 .split(',')
                 .second,
             Most);
  Most = std::clamp(Most, 1U, MaxGroupSize);
  std::optional<Extent> Required = requiredGroupOf(Kernel);
  D.Grid = Request.Grid.value_or(
      Request.Group.value_or(Required.value_or(Extent{1, 1, 1})));
  D.Group = Request.Group.value_or(
      Required.value_or(Extent{std::min({D.Grid[0], Most, 256U}), 1, 1}));
  if (Required && D.Group != *Required)
    return refuse(formatv(
        "the kernel was compiled for workgroups of {0:$[,]} work-items only",
        iterator_range(*Required)));
  if (double(D.Group[0]) * D.Group[1] * D.Group[2] > Most)
    return refuse(formatv(
        "the kernel was compiled for workgroups of at most {0} work-items",
        Most));
  return Error::success();
}

void addHiddenArguments(Region &Segment, uint64_t At, const Dispatch &D,
                        unsigned Dimensions) {
  for (unsigned I = 0; I < 3; ++I) {
    Segment.set(At + 4 * I, D.Grid[I] / D.Group[I], 4);
    Segment.set(At + 12 + 2 * I, D.Group[I], 2);
    Segment.set(At + 18 + 2 * I, D.Grid[I] % D.Group[I], 2);
  }
  Segment.set(At + 64, Dimensions, 2);
  Segment.set(At + 120, D.LdsSize - D.StaticLdsSize, 4);
  Segment.set(At + 192, aperture::Private, 4);
  Segment.set(At + 196, aperture::Local, 4);
  Segment.set(At + 200, D.Queue, 8);
}

Region zeroed(std::string Name, size_t Size) {
  Region Zeros(std::move(Name), Size, /*IsReadOnly=*/true);
  Zeros.set(0, std::string(Size, 0));
  return Zeros;
}

Region packetFor(const Dispatch &D, unsigned Dimensions) {
  Region Packet = zeroed("the dispatch packet", 64);
  Packet.set(2, Dimensions, 2);
  for (unsigned I = 0; I < 3; ++I) {
    Packet.set(4 + 2 * I, D.Group[I], 2);
    Packet.set(12 + 4 * I, D.Grid[I], 4);
  }
  Packet.set(28, D.LdsSize, 4);
  Packet.set(40, D.Arguments, 8);
  return Packet;
}

} // namespace

Expected<Dispatch> prepareDispatch(const Function &Kernel,
                                   const LaunchRequest &Request,
                                   AddressMap &Addresses) {
  Dispatch D{.StaticLdsSize = uint32_t(Addresses.ldsSize())};
  SmallVector<const Argument *> Parameters = explicitArguments(Kernel);
  if (Parameters.size() != Request.Arguments.size())
    return wrongArguments(Kernel,
                          formatv("the kernel takes {0}, not {1}",
                                  counted(Parameters.size(), "argument"),
                                  Request.Arguments.size()));
  if (Error E = chooseShape(Kernel, Request, D))
    return E;
  if (const MDNode *Id = Kernel.getMetadata("llvm.amdgcn.lds.kernel.id");
      Id && Id->getNumOperands() == 1)
    if (const auto *Number =
            mdconst::dyn_extract<ConstantInt>(Id->getOperand(0)))
      D.LdsKernelId = Number->getLimitedValue();

  // With no operating system, three sizes in each dimension come first.
  const Module &M = *Kernel.getParent();
  const Triple &Target = M.getTargetTriple();
  bool IsHsa = Target.getOS() == Triple::AMDHSA;
  uint64_t First =
               is_contained({Triple::AMDHSA, Triple::AMDPAL, Triple::Mesa3D},
                            Target.getOS())
                   ? 0
                   : 36,
           End = 0;
  Region Segment = zeroed("the kernel's arguments", First);
  for (unsigned I = 0; First && I < 3; ++I) {
    Segment.set(4 * I, divideCeil(D.Grid[I], D.Group[I]), 4);
    Segment.set(12 + 4 * I, D.Grid[I], 4);
    Segment.set(24 + 4 * I, D.Group[I], 4);
  }

  const DataLayout &Layout = M.getDataLayout();
  for (auto [Index, Parameter, Given] :
       enumerate(Parameters, Request.Arguments)) {
    if (!suits(Given, *Parameter))
      return wrongArguments(Kernel, formatv("argument {0} must be given as {1}",
                                            Index, spellingFor(*Parameter)));
    Type *T = valueTypeOf(*Parameter);
    uint64_t Size = Layout.getTypeAllocSize(T);
    uint64_t At =
        alignTo(End, Layout.getValueOrABITypeAlignment(
                         Parameter->hasByRefAttr() ? Parameter->getParamAlign()
                                                   : std::nullopt,
                         T));
    End = At + Size;
    Segment.resize(First + End);
    if (!T->isPointerTy()) {
      Segment.set(First + At, Given.Bytes);
    } else if (T->getPointerAddressSpace() == AMDGPUAS::LOCAL_ADDRESS) {
      Segment.set(First + At, Addresses.allocateLds(Given.Bytes.size(), 128),
                  Size);
    } else if (Size == 8) {
      Region Buffer("argument " + utostr(Index), Given.Bytes.size());
      Buffer.set(0, Given.Bytes);
      D.Buffers.emplace_back(Index, Addresses.add(std::move(Buffer)));
      Segment.set(First + At, D.Buffers.back().second, Size);
    } else {
      return wrongArguments(
          Kernel,
          formatv(
              "argument {0} points to an address space that is not modelled",
              Index));
    }
  }
  if (Addresses.ldsSize() > MaxLdsSize)
    return refuse(formatv("the launch needs {0} bytes of LDS, which no GPU has",
                          Addresses.ldsSize()));
  D.LdsSize = std::max<uint32_t>(Addresses.ldsSize(),
                                 Addresses.hasDynamicLds() ? 64 * 1024 : 0);

  Region Queue = zeroed("the queue", 256);
  Queue.set(64, aperture::Local, 4);
  Queue.set(68, aperture::Private, 4);
  D.Queue = Addresses.add(std::move(Queue));

  // Before version 5, they are offsets of the grid and pointers, which are all
  // 0.
  constexpr unsigned HiddenSize = 256;
  uint64_t Hidden = First + alignTo(End, IsHsa ? 8 : 4);
  Segment.resize(Hidden + HiddenSize);
  Segment.set(Hidden, std::string(HiddenSize, 0));
  const auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(
      M.getModuleFlag("amdhsa_code_object_version"));
  if (!Version || Version->getLimitedValue() >= 500)
    addHiddenArguments(Segment, Hidden, D, Request.Dimensions);
  D.Arguments = Addresses.add(std::move(Segment));
  D.HiddenArguments = D.Arguments + Hidden;
  D.Packet = Addresses.add(packetFor(D, Request.Dimensions));
  return D;
}

} // namespace mirfix
