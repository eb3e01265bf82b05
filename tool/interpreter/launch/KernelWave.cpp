#include "tool/interpreter/launch/KernelWave.h"

#include "tool/support/Diagnostic.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

using Remark = LaunchResult::Remark;

/// The most scratch that a lane has on any GPU.
constexpr uint32_t MaxScratch = 256 * 1024;

void KernelWave::preload() {
  place().preload(P.Preloads, Registers, P.WaveSize);
  const Region &Segment = *Shared.Addresses.find(Shared.Setup.Arguments).first;
  for (auto [I, Word] : enumerate(P.PreloadedArguments))
    Registers.setScalar(Word, partOf(Segment.load(4 * I, 4), 0));
}

void KernelWave::start(unsigned NewIndex) {
  Index = NewIndex;
  AtBarrier = false;
  Frames.clear();
  for (Region &OfLane : Scratch)
    OfLane.resize(0);
  restart(0);
  auto [X, Y, Z] = Shared.GroupSize;
  Registers.setPair(slot::Exec,
                    {lowBitMask(X * Y * Z - Index * P.WaveSize) & AllLanes, 0});
  Registers.setPair(slot::Live, Registers.pair(slot::Exec));
  Registers.setScalar(slot::Mode, {P.Mode, 0});
  preload();
}

void KernelWave::stop(Remark::Kind Is, const Twine &Text) {
  if (!Shared.Stop)
    Shared.Stop = {Is, P.Listing[Origin].Line, Text.str()};
  end();
}

void KernelWave::fault(unsigned Lane, bool IsPerLane, const Twine &Text) {
  Extent Item = place().itemIdOf(Lane, P.WaveSize);
  std::string Who = IsPerLane
                        ? formatv("lane {0} of wave {1} (work-item {2:$[,]})",
                                  Lane, Index, iterator_range(Item))
                              .str()
                        : formatv("every lane of wave {0}", Index).str();
  // What has no definition may well be the cause.
  stop(Shared.Uninterpreted.empty() ? Remark::Fault : Remark::Limitation,
       formatv("{0} in workgroup {1:$[,]} {2}", Who,
               iterator_range(Shared.GroupId), Text.str()));
}

uint64_t KernelWave::chooseFor(uint64_t) {
  if (!Shared.FirstChoice)
    Shared.FirstChoice = Origin;
  Shared.IsMemoryUnknown |= !Shared.Uninterpreted.empty();
  return 0;
}

void KernelWave::perform(const step::Uninterpreted &Unknown) {
  if (Lanes || !Unknown.NeedsLanes) {
    Shared.Uninterpreted.insert(Origin);
    Shared.IsMemoryUnknown |= Unknown.MayStore;
  }
  undefine(Unknown.Results);
}

/// No place if the access has faulted, or is to nothing.
KernelWave::Place KernelWave::locate(const step::Access &Access,
                                     unsigned Lane) {
  auto Fail = [&](const Twine &Where) {
    fault(Lane, Access.IsPerLane,
          Twine(Access.IsStore ? "writes " : "reads ") +
              counted(Access.Bytes, "byte") + " " + Where);
    return Place();
  };
  WideBits Address = Registers.lane(Access.Address, Lane);
  if (!Address.isKnown())
    return Fail("at an undefined address");
  uint32_t Low = Lo_32(Address.Value), High = Hi_32(Address.Value);
  uint64_t End = uint64_t(Low) + Access.Bytes;
  bool IsFlat = Access.Space == AddressSpace::Global;
  if (IsFlat && High == aperture::Nothing)
    return {};
  if (IsFlat ? High == aperture::Private
             : Access.Space == AddressSpace::Private) {
    if (End > MaxScratch)
      return Fail(formatv("at offset {0} of its scratch, which has {1}",
                          int32_t(Low), counted(MaxScratch, "byte")));
    if (End > Scratch[Lane].size())
      Scratch[Lane].resize(End);
    return {&Scratch[Lane], Low};
  }
  if (!IsFlat && Low >= ~High)
    return Fail(
        formatv("at offset {0} of LDS, beyond the limit in $m0", int32_t(Low)));

  auto [Home, Offset] = !IsFlat || High == aperture::Local
                            ? std::pair(&Shared.Lds, int64_t(int32_t(Low)))
                            : Shared.Addresses.find(Address.Value);
  if (!Home)
    return Fail(
        formatv("at {0:x}, which is outside every buffer", Address.Value));
  // llc widens a scalar load as far as its alignment makes that safe.
  bool MayOverrun = !Access.IsStore && !Access.IsPerLane;
  uint64_t Size = Home->size(),
           Limit = !MayOverrun ? Size
                               : alignTo(Size, Access.IsContinuation ? 64 : 4);
  if (Offset < 0 || uint64_t(Offset) + Access.Bytes > Limit)
    return Fail(formatv(
        "at offset {0} of {1}, which has {2}; that is outside every buffer",
        Offset, Home->Name, counted(Size, "byte")));
  if (Access.IsStore && Home->IsReadOnly)
    return Fail(
        formatv("at offset {0} of {1}, which is constant", Offset, Home->Name));
  return {Home, size_t(Offset)};
}

void KernelWave::perform(const step::Access &Access) {
  forEachLane(Access.IsPerLane ? Lanes : 1, [&](unsigned Lane) {
    // Such a load may be one whose result is not used, in code that no lane
    // runs.
    if (!Access.IsStore && !Registers.lane(Access.Address, Lane).isKnown())
      return Registers.setLane(Access.Data, Lane, {});
    auto [Home, Offset] = hasEnded() ? Place() : locate(Access, Lane);
    if (!Access.IsStore) {
      WideBits Value =
          Home ? Home->load(Offset, Access.Bytes) : WideBits::exactly(0);
      Registers.setLane(Access.Data, Lane, partOf(Value, 0));
    } else if (Home) {
      Home->store(Offset, Registers.lane(SlotPair{Access.Data}, Lane),
                  Access.Bytes);
    }
  });
}

/// The lanes take turns from the lowest.
void KernelWave::perform(const step::Atomic &Atomic) {
  forEachLane(Lanes, [&](unsigned Lane) {
    auto [Home, Offset] = hasEnded() ? Place() : locate(Atomic.Where, Lane);
    WideBits Old =
        Home ? Home->load(Offset, Atomic.Where.Bytes) : WideBits::exactly(0);
    WideBits New = update(Atomic, Old, Lane);
    if (Home)
      Home->store(Offset, New, Atomic.Where.Bytes);
  });
}

void KernelWave::perform(const step::Event &Event) {
  if (Event.Is == step::Event::End || Event.Is == step::Event::EndOfCode)
    end();
}

void KernelWave::perform(const step::Barrier &) {
  AtBarrier = true;
  pause();
}

void KernelWave::perform(const step::Stop &Stop) {
  if (Stop.IsTrap && Lanes)
    fault(countr_zero(Lanes), true, "traps");
  else if (!Stop.IsTrap)
    stop(Remark::Limitation, "unsupported: " + Stop.Reason);
}

} // namespace mirfix
