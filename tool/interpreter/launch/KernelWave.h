// One wave of a launch: its registers on entry, its memory accesses, its stack
// and its calls.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_KERNELWAVE_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_KERNELWAVE_H

#include "tool/interpreter/Executor.h"
#include "tool/interpreter/launch/WavePlace.h"

#include "llvm/ADT/SetVector.h"

namespace mirfix {

/// What the waves share.
struct Device {
  AddressMap &Addresses;
  const Dispatch &Setup;
  /// Of the workgroup that is running.
  Region Lds;
  Extent GroupId = {}, GroupSize = {};

  /// Why the launch has stopped.
  std::optional<LaunchResult::Remark> Stop;
  /// The entries of the listing that ran although they have no definition.
  SetVector<unsigned> Uninterpreted;
  /// The first entry at which an undefined value steered a wave.
  std::optional<unsigned> FirstChoice;
  /// Something that has no definition may have changed any byte.
  bool IsMemoryUnknown = false;
};

class KernelWave final : public Executor {
public:
  KernelWave(const Program &P, Device &Shared) : Executor(P), Shared(Shared) {}

  /// As this wave of the current workgroup.
  void start(unsigned Index);
  bool isAtBarrier() const { return AtBarrier; }
  void leaveBarrier() { AtBarrier = false; }

private:
  struct SavedSlot {
    Slot Where;
    uint64_t Lanes;
    LaneValues Values, Unknown;
  };
  struct Frame {
    unsigned Function;
    Position Return;
    WideBits ReturnAddress;
    /// What the callee has yet to be given code to put back.
    std::vector<SavedSlot> Vectors;
    std::vector<std::pair<Slot, WordBits>> Scalars;
  };
  struct Place {
    Region *Home = nullptr;
    size_t Offset = 0;
  };

  WavePlace place() const {
    return {Shared.Setup, Shared.GroupId, Shared.GroupSize, Index};
  }
  void preload();
  void stop(LaunchResult::Remark::Kind Is, const Twine &Text);
  void fault(unsigned Lane, bool IsPerLane, const Twine &Text);
  Place locate(const step::Access &Access, unsigned Lane);

  void save(Slot Where, uint64_t Lanes);
  void enter(unsigned Function, Position Return, WideBits ReturnAddress);
  Frame leave();

  uint64_t chooseFor(uint64_t Undefined) override;
  void perform(const step::Uninterpreted &Unknown) override;
  void perform(const step::Access &Access) override;
  void perform(const step::Event &Event) override;
  void perform(const step::Atomic &Atomic) override;
  void perform(const step::Call &Call) override;
  void perform(const step::Return &Return) override;
  void perform(const step::Barrier &) override;
  void perform(const step::Stop &Stop) override;

  Device &Shared;
  unsigned Index = 0;
  bool AtBarrier = false;
  std::array<Region, MaxLanes> Scratch;
  std::vector<Frame> Frames;
};

} // namespace mirfix

#endif
