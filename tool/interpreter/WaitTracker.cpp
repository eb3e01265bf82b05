#include "tool/interpreter/WaitTracker.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "passes/isa/Roles.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

/// Extra implicit operands carry liveness, unless the instruction is there to
/// use them. A callee waits for its own arguments.
static bool isTouched(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (!MO.isReg() || !MO.getReg().isPhysical() ||
      (MO.isUse() && MO.isUndef() && !isFalselyUndef(MO)))
    return false;
  if (!MO.isImplicit() || isDeclared(MO))
    return true;
  return MO.isUse() && !MI.getDesc().isCall() &&
         (MI.getDesc().isReturn() || roleOf(MI.getOpcode()) == Role::Nop);
}

static uint8_t storesOf(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  if (!Form || Form->Does == MemoryForm::Load || !Form->isPerLane() ||
      Form->Through == MemoryForm::Scratch)
    return 0;
  if (hasFormat(Desc, DS) || Form->Does == MemoryForm::LoadToLds)
    return LdsStores;
  return any_of(MI.memoperands(),
                [](const MachineMemOperand *Memory) {
                  return Memory->getAddrSpace() == AMDGPUAS::PRIVATE_ADDRESS;
                })
             ? 0
             : GlobalStores;
}

/// A real wait may be there for a load, and finish stores by the way. One that
/// comes right before a barrier or an atomic is meant to.
static bool isForOrdering(const MachineInstr &Wait) {
  if (isSoftWait(Wait.getOpcode()))
    return true;
  const MachineInstr *Next = Wait.getNextNode();
  while (Next &&
         is_contained({Role::Wait, Role::Nop}, roleOf(Next->getOpcode())))
    Next = Next->getNextNode();
  return Next &&
         (is_contained({Role::Barrier, Role::BarrierSignal},
                       roleOf(Next->getOpcode())) ||
          any_of(Next->memoperands(), [](const MachineMemOperand *Memory) {
            return Memory->isStore() &&
                   isReleaseOrStronger(Memory->getMergedOrdering());
          }));
}

Timing timingOf(const MachineInstr &MI, const Gpu &G) {
  Timing Found;
  if (MI.isBundle() || MI.isMetaInstruction(MachineInstr::IgnoreBundle))
    return Found;
  const MCInstrDesc &Desc = MI.getDesc();
  Role Is = roleOf(MI.getOpcode());
  for (const MachineOperand &MO : make_filter_range(MI.operands(), isTouched)) {
    WordRange Words = physicalWords(MO.getReg());
    Timing::Halves Part{uint16_t(2 * Words.First), uint16_t(2 * Words.end()),
                        Words.First >= word::Vgpr0 && Is != Role::ReadLane &&
                            Is != Role::WriteLane};
    if (Words.Half && Words.Count == 1)
      Part.End = (Part.First += isHighHalf(MO.getReg())) + 1;
    // The old value of a load's result is not read until the load finishes.
    if (MO.isDef() || !MO.isTied() || !Desc.mayLoad())
      (MO.isDef() ? Found.Writes : Found.Reads).push_back(Part);
  }
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  Found.Is = Desc.isCall()                                 ? Timing::Call
             : returnsToCaller(MI)                         ? Timing::Return
             : hasFormat(Desc, EXPORT)                     ? Timing::Export
             : Form && Form->Does == MemoryForm::LoadToLds ? Timing::LoadToLds
                                                           : Timing::Other;
  if (!traitsOf(MI).Pure || !traitsOf(MI).RealAlu) {
    Found.Waits = waitCountsOf(MI, G);
    Found.Takes = latencyOf(MI, G);
    Found.Stores = storesOf(MI);
  }
  if (Found.Waits && Is == Role::Wait && isForOrdering(MI)) {
    const WaitCounts &Left = *Found.Waits;
    Found.Orders =
        (Left[counterOn(G.generation(), Counter::Store)] ? 0 : GlobalStores) |
        (Left[Counter::Ds] ? 0 : LdsStores);
  }
  return Found;
}

void WaitTracker::finishAll() { wait({{}}); }

void WaitTracker::reset(unsigned Generation, ArrayRef<unsigned> Arguments) {
  Registers.resize(2 * word::End);
  finishAll();
  Lds.clear();
  Hazards.clear();
  Pending Earlier{{take({Counter::Load, false}), take({Counter::Ds, false}),
                   take({counterOn(Generation, Counter::Scalar), false})},
                  Hazard::FromCaller,
                  ~0ULL};
  for (unsigned Word : Arguments)
    Registers[2 * Word] = Registers[2 * Word + 1] = Earlier;
}

bool WaitTracker::isIdle() const {
  bool IsBusy = false;
  for (const auto &OfCounter : Queues)
    for (const auto &Each : OfCounter)
      IsBusy |= Each.Finished != Each.Issued;
  return !IsBusy;
}

std::optional<Counter> WaitTracker::awaitedOn(const Pending &Load,
                                              bool OnlyLds) const {
  for (const auto &[On, Number] : Load.Tickets)
    if (Number > Queues[unsigned(On.By)][On.IsInOrder].Finished &&
        (!OnlyLds || On.By == Counter::Ds))
      return On.By;
  return std::nullopt;
}

/// If an instruction is unfinished, so are the younger ones that are in order
/// with it, and the counter can't be lower than their number.
void WaitTracker::wait(const WaitCounts &Counts) {
  for (auto [Left, OfCounter] : zip(Counts.Left, Queues)) {
    auto &[Unordered, InOrder] = OfCounter;
    if (Left == 0)
      Unordered.Finished = Unordered.Issued;
    if (Left != WaitCounts::NoWait && InOrder.Issued - InOrder.Finished > Left)
      InOrder.Finished = InOrder.Issued - Left;
  }
}

void WaitTracker::report(Hazard Found) {
  constexpr size_t MostHazards = 64;
  if (Hazards.size() < MostHazards && none_of(Hazards, [&](const Hazard &Old) {
        return Old.Use == Found.Use && (Old.Load == Hazard::FromCaller) ==
                                           (Found.Load == Hazard::FromCaller);
      }))
    Hazards.push_back(Found);
}

void WaitTracker::check(const Timing &Next, unsigned Entry, uint64_t Lanes) {
  if (isIdle())
    return;
  auto Check = [&](Timing::Halves Part, Hazard::Kind Is) {
    for (unsigned Half = Part.First; Half < Part.End; ++Half) {
      const Pending &Load = Registers[Half];
      bool IsOrdered = Is == Hazard::Overwritten
                           ? Load.WriteOrder && !Load.OnlyReads &&
                                 Load.WriteOrder == Next.Takes.WriteOrder
                           : Load.OnlyReads;
      if (IsOrdered || !(Load.Lanes & (Part.ObeysExec ? Lanes : ~0ULL)))
        continue;
      bool OnlyLdsMatters = Is == Hazard::Overwritten && Load.OrderOutsideLds &&
                            Load.OrderOutsideLds == Next.Takes.WriteOrder;
      if (std::optional<Counter> By = awaitedOn(Load, OnlyLdsMatters))
        report({Is, Load.Entry, Entry, *By, Half / 2});
    }
  };
  for (Timing::Halves Part : Next.Reads)
    Check(Part, Hazard::Read);
  for (Timing::Halves Part : Next.Writes)
    Check(Part, Hazard::Overwritten);
  if (Next.Is == Timing::Return)
    Check({0, 2 * word::End, false}, Hazard::AtReturn);
}

void WaitTracker::issue(const Timing &Next, unsigned Entry, uint64_t Lanes) {
  if (Next.Waits)
    wait(*Next.Waits);
  check(Next, Entry, Lanes);
  FillsLds.reset();
  if (Next.Is == Timing::Call)
    finishAll();
  if (Next.Takes.Counters.empty())
    return;
  Pending Started{.Entry = Entry,
                  .WriteOrder = Next.Takes.WriteOrder,
                  .OrderOutsideLds = Next.Takes.OrderOutsideLds,
                  .OnlyReads = Next.Is == Timing::Export};
  for (auto [Place, On] : zip(Started.Tickets, Next.Takes.Counters))
    Place = take(On);
  for (Timing::Halves Part : Started.OnlyReads ? Next.Reads : Next.Writes) {
    Started.Lanes = Part.ObeysExec ? Lanes : ~0ULL;
    if (Started.Lanes && (Part.ObeysExec || !Started.OnlyReads))
      std::fill(&Registers[Part.First], &Registers[Part.End], Started);
  }
  if (Next.Is == Timing::LoadToLds)
    FillsLds = Started;
  else if (Next.Stores && Lanes)
    LastStores[Next.Stores == LdsStores] = Started;
}

void WaitTracker::touchLds(uint32_t Word, unsigned Entry,
                           const AccessRules &Rules) {
  if (FillsLds) {
    Lds[Word] = {*FillsLds, &Rules};
  } else if (auto Found = Lds.find(Word); Found != Lds.end()) {
    const auto &[Load, Target] = Found->second;
    // If they are said not to alias, it is the index that is wrong.
    if (std::optional<Counter> By = awaitedOn(Load);
        By && !Rules.mayExclude(*Target))
      report({Hazard::LdsRead, Load.Entry, Entry, *By, Word});
  }
}

uint8_t WaitTracker::unfinishedStores() const {
  return (awaitedOn(LastStores[0]) ? GlobalStores : 0) |
         (awaitedOn(LastStores[1]) ? LdsStores : 0);
}

} // namespace mirfix
