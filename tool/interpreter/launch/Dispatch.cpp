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

constexpr uint32_t MaxLdsSize = 160 * 1024;

Error refuse(const Twine &Cause) { return createStringError(Cause); }

/// How a request gives the argument.
std::string spellingFor(Type *T, const DataLayout &Layout) {
  if (T->isPointerTy())
    return "TYPE[N]";
  Type *Element = T->getScalarType();
  uint64_t Bits = Layout.getTypeAllocSizeInBits(T);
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
  for (auto [Each, T, Offset] : argumentSegmentOf(Kernel).Members) {
    OS << Comma << *T << (Each->hasName() ? " %" : "") << Each->getName();
    Spellings += " --arg=" + spellingFor(T, Kernel.getDataLayout()) + "=...";
  }
  return toError(
      {.Message = Cause.str(),
       .Details = formatv("  its signature is {0}({1})\n  so it takes{2}",
                          Kernel.getName(), Types,
                          Spellings.empty() ? " no --arg" : Spellings)});
}

bool suits(const KernelArgument &Given, Type *T, const DataLayout &Layout) {
  if (T->isPointerTy())
    return Given.IsArray;
  if (T->isAggregateType() || T->isVectorTy() || Layout.getTypeAllocSize(T) > 8)
    return Given.IsArray && is_contained<uint64_t>({Layout.getTypeAllocSize(T),
                                                    Layout.getTypeStoreSize(T)},
                                                   Given.Bytes.size());
  return !Given.IsArray && Given.Bytes.size() == Layout.getTypeAllocSize(T) &&
         isFloat(Given.Type) == (T->isFloatingPointTy() && !T->isBFloatTy());
}

Error chooseShape(const Interface &Signature, const LaunchRequest &Request,
                  Dispatch &D) {
  uint32_t Most = Signature.MaxGroupSize;
  const std::optional<Extent> &Required = Signature.RequiredGroup;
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

Region zeroed(std::string Name, size_t Size) {
  Region Zeros(std::move(Name), Size, /*IsReadOnly=*/true);
  Zeros.set(0, std::string(Size, 0));
  return Zeros;
}

} // namespace

void addHiddenArguments(Region &Segment, uint64_t At, const Dispatch &D) {
  for (unsigned I = 0; I < 3; ++I) {
    Segment.set(At + 4 * I, D.Grid[I] / D.Group[I], 4);
    Segment.set(At + 12 + 2 * I, D.Group[I], 2);
    Segment.set(At + 18 + 2 * I, D.Grid[I] % D.Group[I], 2);
  }
  Segment.set(At + 64, D.Dimensions, 2);
  Segment.set(At + 120, D.LdsSize - D.StaticLdsSize, 4);
  Segment.set(At + 192, aperture::Private, 4);
  Segment.set(At + 196, aperture::Local, 4);
  Segment.set(At + 200, D.Queue, 8);
}

Region dispatchPacketFor(const Dispatch &D) {
  Region Packet = zeroed("the dispatch packet", 64);
  Packet.set(2, D.Dimensions, 2);
  for (unsigned I = 0; I < 3; ++I) {
    Packet.set(4 + 2 * I, D.Group[I], 2);
    Packet.set(12 + 4 * I, D.Grid[I], 4);
  }
  Packet.set(28, D.LdsSize, 4);
  Packet.set(40, D.Arguments, 8);
  return Packet;
}

Region queueForDispatch() {
  Region Queue = zeroed("the queue", 256);
  Queue.set(64, aperture::Local, 4);
  Queue.set(68, aperture::Private, 4);
  return Queue;
}

Expected<Dispatch> prepareDispatch(const Function &Kernel,
                                   const Interface &Signature,
                                   const LaunchRequest &Request,
                                   AddressMap &Addresses) {
  Dispatch D{.Dimensions = Request.Dimensions,
             .StaticLdsSize = uint32_t(Addresses.ldsSize()),
             .LdsKernelId = Signature.LdsKernelId};
  auto [Parameters, First, Hidden] = argumentSegmentOf(Kernel);
  if (Parameters.size() != Request.Arguments.size())
    return wrongArguments(Kernel,
                          formatv("the kernel takes {0}, not {1}",
                                  counted(Parameters.size(), "argument"),
                                  Request.Arguments.size()));
  if (Error E = chooseShape(Signature, Request, D))
    return E;

  Region Segment = zeroed("the kernel's arguments", First);
  Segment.resize(Hidden + HiddenSize);
  for (unsigned I = 0; First && I < 3; ++I) {
    Segment.set(4 * I, divideCeil(D.Grid[I], D.Group[I]), 4);
    Segment.set(12 + 4 * I, D.Grid[I], 4);
    Segment.set(24 + 4 * I, D.Group[I], 4);
  }

  const DataLayout &Layout = Kernel.getDataLayout();
  for (auto [Index, Parameter, Given] :
       enumerate(Parameters, Request.Arguments)) {
    Type *T = Parameter.ValueType;
    if (!suits(Given, T, Layout))
      return wrongArguments(Kernel, formatv("argument {0} must be given as {1}",
                                            Index, spellingFor(T, Layout)));
    uint64_t Size = Layout.getTypeAllocSize(T), At = Parameter.Offset;
    if (!T->isPointerTy()) {
      Segment.set(At, Given.Bytes);
    } else if (T->getPointerAddressSpace() == AMDGPUAS::LOCAL_ADDRESS) {
      Segment.set(At, Addresses.allocateLds(Given.Bytes.size(), 128), Size);
    } else if (Size == 8) {
      Region Buffer("argument " + utostr(Index), Given.Bytes.size());
      Buffer.set(0, Given.Bytes);
      D.Buffers.emplace_back(Index, Addresses.add(std::move(Buffer)));
      Segment.set(At, D.Buffers.back().second, Size);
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

  D.Queue = Addresses.add(queueForDispatch());

  // Before version 5, they are offsets of the grid and pointers, which are all
  // 0.
  Segment.set(Hidden, std::string(HiddenSize, 0));
  if (Signature.HasGridInHiddenArguments)
    addHiddenArguments(Segment, Hidden, D);
  D.Arguments = Addresses.add(std::move(Segment));
  D.HiddenArguments = D.Arguments + Hidden;
  D.Packet = Addresses.add(dispatchPacketFor(D));
  return D;
}

} // namespace mirfix
