// Turns the operands of a buffer instruction into an address.

#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/Access.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

using enum Operation;

/// A flat address for what the descriptor says. Scratch is the only buffer that
/// is swizzled, which gives each lane an address space of its own, and makes
/// the scalar offset count the bytes of all lanes. The range is checked for an
/// access's first byte.
SlotPair realAddress(StepBuilder &B, const BufferAddress &At) {
  ArrayRef<Slot> Words = At.Descriptor;
  Slot Offset = B.onWords(Add, {At.IsPointer ? slot::Zero : At.Vector.Lo,
                                B.constant(At.Immediate)});
  SlotPair Start = At.IsPointer ? At.Vector : SlotPair();
  if (At.Index)
    Start = B.onPairs(Mul, {{*At.Index},
                            {B.extract(Words[1], descriptor::StrideOffset,
                                       descriptor::StrideWidth)}});
  SlotPair Address = B.onPairs(
      Add,
      {B.onPairs(Add3,
                 {{Words[0], B.extract(Words[1], 0, 16)}, Start, {Offset}}),
       {At.Scalar}});

  // All ones if X is below Y.
  auto IfBelow = [&](Slot X, Slot Y) {
    return B.onWords(
        Sub, {slot::Zero,
              B.onWords(Min, {B.onWords(SubOrZero, {Y, X}), B.constant(1)})});
  };
  if (!At.IsPointer) {
    Slot Checked = At.Index       ? *At.Index
                   : At.IsPerLane ? Offset
                                  : B.onWords(Add, {Offset, At.Scalar});
    Address.Hi = B.onWords(Bfi, {IfBelow(Checked, Words[2]), Address.Hi,
                                 B.constant(aperture::Nothing)});
  }
  Slot IsScratch =
      B.extract(Words[3], Log2_32(descriptor::AddsLaneId), 1, /*Signed=*/true);
  Slot InScratch = B.onWords(Add, {Offset, B.offsetInLane(At.Scalar)});
  return {
      B.onWords(Bfi, {IsScratch, InScratch, Address.Lo}),
      B.onWords(Bfi, {IsScratch, B.constant(aperture::Private), Address.Hi})};
}

/// Any descriptor but the one that the function was given stands for some other
/// scratch. A kernel builds its own, in a way that depends on the system.
AccessPlace inScratch(StepBuilder &B, const BufferAddress &At) {
  AccessPlace Place{AddressSpace::Private, At.Vector, true, false};
  Place.Address.Hi = At.Index.value_or(slot::Zero);
  for (auto [Word, Given] : zip(At.Descriptor, B.Descriptor))
    if (Word != Given)
      Place.Address.Hi =
          B.onWords(Or, {Place.Address.Hi, B.onWords(Xor, {Word, Given})});
  if (At.Scalar != slot::Zero)
    Place = Place.plus(B, {B.offsetInLane(At.Scalar)});
  return Place;
}

/// A descriptor is arbitrary bits here, so each gets a region of its own, and
/// so does each index into it.
AccessPlace inOwnRegion(StepBuilder &B, const BufferAddress &At) {
  step::Uninterpreted Region{.IsAddress = true};
  Slots Words = At.Descriptor;
  if (At.Index)
    Words.push_back(*At.Index);
  if (At.IsPointer)
    Words.push_back(At.Vector.Hi);
  bool IsVector = false;
  for (Slot Word : Words) {
    Region.Inputs.push_back({Word, Lo_32(mix(0, Region.Inputs.size()))});
    IsVector |= Word.IsVector;
  }
  AccessPlace Place{AddressSpace::Global,
                    {At.Vector.Lo, B.temporary(IsVector)},
                    At.IsPerLane,
                    false};
  Region.Results = {Place.Address.Hi};
  B.emit(std::move(Region));
  return Place.plus(B, {At.Scalar});
}

} // namespace

AccessPlace placeInBuffer(StepBuilder &B, const MachineInstr &MI,
                          const BufferAddress &At) {
  if (At.Descriptor.size() != 4)
    return {AddressSpace::Global, slot::UndefinedPair, At.IsPerLane, true};
  if (B.IsLaunch)
    return {AddressSpace::Global, realAddress(B, At), At.IsPerLane, true};

  auto IsIn = [&](std::initializer_list<unsigned> Spaces) {
    return At.IsPerLane &&
           any_of(MI.memoperands(), [&](const MachineMemOperand *Memory) {
             return is_contained(Spaces, Memory->getAddrSpace());
           });
  };
  bool NamesObject = any_of(MI.operands(), std::mem_fn(&MachineOperand::isFI));
  AccessPlace Place{AddressSpace::Global, pairOf(At.Descriptor), true, true};
  if (NamesObject || IsIn({AMDGPUAS::PRIVATE_ADDRESS}))
    Place = inScratch(B, At);
  // For global memory, llc wraps a pointer in a descriptor with no limit.
  else if (!At.Index &&
           (At.IsPointer ||
            IsIn({AMDGPUAS::GLOBAL_ADDRESS, AMDGPUAS::CONSTANT_ADDRESS,
                  AMDGPUAS::CONSTANT_ADDRESS_32BIT})))
    Place = Place.plus(B, At.Vector).plus(B, {At.Scalar});
  else
    Place = inOwnRegion(B, At);
  return Place.plus(B, B.constantPair(At.Immediate));
}

} // namespace mirfix
