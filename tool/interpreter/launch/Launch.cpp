#include "tool/interpreter/launch/Launch.h"

#include "tool/interpreter/FunctionInfo.h"
#include "tool/interpreter/Print.h"
#include "tool/interpreter/launch/DecodeLaunch.h"
#include "tool/interpreter/launch/KernelWave.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

using Remark = LaunchResult::Remark;

/// Workgroups run one after another. The waves of one take turns, so that one
/// may wait for another without a barrier.
class Scheduler {
public:
  Scheduler(const Program &P, Device &Shared, uint64_t MaxSteps)
      : P(P), Shared(Shared), MaxSteps(MaxSteps) {}

  void runGrid();

private:
  void runGroup();

  const Program &P;
  Device &Shared;
  const uint64_t MaxSteps;
  uint64_t NumSteps = 0;
  std::deque<KernelWave> Waves;
};

void Scheduler::runGroup() {
  constexpr uint64_t StepsInATurn = 4096;
  auto [X, Y, Z] = Shared.GroupSize;
  Shared.Lds.undefine();
  SmallVector<KernelWave *, 32> Running;
  for (unsigned I = 0; I < divideCeil(X * Y * Z, P.WaveSize); ++I) {
    Running.push_back(I < Waves.size() ? &Waves[I]
                                       : &Waves.emplace_back(P, Shared));
    Running.back()->start(I);
  }
  while (!Running.empty() && !Shared.Stop) {
    // A wave that has ended is not waited for.
    bool AllHaveArrived =
        all_of(Running, std::mem_fn(&KernelWave::isAtBarrier));
    for (KernelWave *Wave : Running) {
      if (Shared.Stop || (Wave->isAtBarrier() && !AllHaveArrived))
        continue;
      uint64_t Before = Wave->numSteps();
      Wave->leaveBarrier();
      Wave->resume(Before + std::min(StepsInATurn, MaxSteps));
      NumSteps += Wave->numSteps() - Before;
    }
    erase_if(Running, std::mem_fn(&KernelWave::hasEnded));
    if (NumSteps > MaxSteps && !Shared.Stop)
      Shared.Stop = {
          Remark::Limitation, 0,
          formatv("no end after {0} steps; --max-steps allows more", MaxSteps)};
  }
}

void Scheduler::runGrid() {
  const Dispatch &D = Shared.Setup;
  while (!Shared.Stop) {
    for (unsigned I = 0; I < 3; ++I)
      Shared.GroupSize[I] =
          std::min(D.Group[I], D.Grid[I] - Shared.GroupId[I] * D.Group[I]);
    runGroup();
    unsigned Axis = 0;
    while (Axis < 3 &&
           ++Shared.GroupId[Axis] == divideCeil(D.Grid[Axis], D.Group[Axis]))
      Shared.GroupId[Axis++] = 0;
    if (Axis == 3)
      return;
  }
}

std::vector<Remark> remarksOn(const Program &P, const Device &Shared,
                              const Function &Kernel) {
  std::vector<Remark> Remarks;
  const Dispatch &D = Shared.Setup;
  if (Kernel.getFnAttribute("uniform-work-group-size").getValueAsString() ==
          "true" &&
      !std::ranges::equal(D.Grid, D.Group, [](uint32_t All, uint32_t One) {
        return All % One == 0;
      }))
    Remarks.push_back({Remark::Note, 0,
                       "the kernel was compiled for whole workgroups, and the "
                       "last one of this grid is not whole"});
  for (unsigned Entry : Shared.Uninterpreted)
    Remarks.push_back({Remark::Limitation, P.Listing[Entry].Line,
                       describeUninterpreted(P, Entry)});
  if (Shared.FirstChoice)
    Remarks.push_back(
        {Remark::Note, P.Listing[*Shared.FirstChoice].Line,
         "an undefined value decided a branch or EXEC, and was taken to be 0"});
  if (Shared.Stop)
    Remarks.push_back(*Shared.Stop);
  return Remarks;
}

} // namespace

Expected<LaunchResult> launch(const ParsedFile &File,
                              const ParsedFunction &Kernel,
                              const LaunchRequest &Request) {
  const Function &Entry = Kernel.MF.getFunction();
  assert(isKernel(Entry));
  AddressMap Addresses(Entry.getDataLayout(),
                       FunctionInfo(Kernel.MF).staticLdsSize(),
                       AddressMap::Launch);
  Program P = decodeKernel(File, Kernel, Addresses);
  Expected<Dispatch> Setup = prepareDispatch(
      Entry, describeInterface(Entry, Gpu(Kernel.MF.getSubtarget())), Request,
      Addresses);
  if (!Setup)
    return Setup.takeError();
  if (!P.Unsupported.empty())
    return LaunchResult{
        {}, {{Remark::Limitation, 0, "unsupported: " + P.Unsupported}}};

  Device Shared{Addresses, *Setup, Region("LDS", Setup->LdsSize)};
  Scheduler(P, Shared, Request.MaxSteps).runGrid();
  LaunchResult Result{{}, remarksOn(P, Shared, Entry)};
  if (Shared.Stop)
    return Result;
  for (auto [Argument, Address] : Setup->Buffers) {
    Result.Buffers.push_back(
        {Argument, std::move(*Addresses.find(Address).first)});
    if (Shared.IsMemoryUnknown)
      Result.Buffers.back().Contents.undefine();
  }
  return Result;
}

} // namespace mirfix
