// Decodes fences and barriers, for a wave that runs by itself.

#include "passes/isa/GenericSemantics.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {

using step::Event;

bool decodeSynchronization(StepBuilder &B, const MachineInstr &MI) {
  using namespace Intrinsic;
  Role Is = roleOf(MI.getOpcode());
  if (Is == Role::Fence) {
    B.Out.Stage.HasFences = true;
    B.emit(
        Event{.Is = Event::Fence,
              .Publishes = true,
              .Clobbers = SharedSpaces,
              .Strength = Synchronization::of(
                  AtomicOrdering(MI.getOperand(0).getImm() & 7),
                  MI.getOperand(1).getImm(), B.MF.getFunction().getContext())});
    return true;
  }
  ID Which = intrinsicOf(MI);
  bool IsSplit = B.Target.generation() >= 12;
  bool Signals = Is == Role::BarrierSignal ||
                 Which == amdgcn_s_barrier_signal ||
                 (IsSplit && Which == amdgcn_s_barrier);
  bool Waits = Is == Role::Barrier || Which == amdgcn_s_barrier ||
               Which == amdgcn_s_barrier_wait;
  bool IsOfWave = Is == Role::WaveBarrier || Which == amdgcn_wave_barrier;
  if (!Signals && !Waits && !IsOfWave)
    return false;
  // llc makes a wave barrier of one that no other wave can take part in.
  IsOfWave |= !B.Out.mayShareGroup();
  auto Add = [&](StringRef Name, unsigned Clobbers) {
    uint64_t Id = IsSplit && !IsOfWave && Which != amdgcn_s_barrier &&
                          MI.getNumExplicitOperands()
                      ? MI.getOperand(MI.getNumExplicitOperands() - 1).getImm()
                      : -1;
    B.emit(Event{.Is = Event::Barrier,
                 .Key = mix(hashOf(Name), Id & 0xffff),
                 .Publishes = true,
                 .Clobbers = uint8_t(Clobbers)});
  };
  if (Signals && !IsOfWave)
    Add("signal", 0);
  if (Waits || (IsOfWave && !Signals))
    Add(IsOfWave ? "wave" : "wait", IsOfWave ? 0 : SharedSpaces);
  return true;
}

} // namespace mirfix
