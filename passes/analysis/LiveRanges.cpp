#include "passes/analysis/LiveRanges.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

/// How many instructions one extension may look at, which keeps passes linear.
constexpr unsigned MaxSteps = 512;

void LiveRangeFixes::apply() const {
  for (MachineOperand *MO : Flags) {
    if (MO->isDef())
      MO->setIsDead(false);
    else
      MO->setIsKill(false);
  }
  for (auto [MBB, Reg] : LiveIns)
    if (!is_contained(MBB->liveins(), MachineBasicBlock::RegisterMaskPair(
                                          Reg, LaneBitmask::getAll())))
      MBB->addLiveIn(Reg);
}

static bool endsRange(const MachineOperand &MO) {
  return MO.isKill() || MO.isDead();
}

LiveRanges::LiveRanges(MachineFunction &MF, const ProgramOrder &Order,
                       const Definitions &Defs, const Stage &Pipeline)
    : MF(MF), MRI(MF.getRegInfo()), Order(Order), Defs(Defs),
      Pipeline(Pipeline) {
  for (MachineBasicBlock &MBB : MF)
    if (!Order.find(MBB))
      for (MachineInstr &MI : MBB.instrs())
        for (const MachineOperand &MO : MI.all_uses())
          if (MO.isKill() && MO.getReg().isVirtual())
            UnreachableKills[MO.getReg()].push_back(&MI);
}

bool LiveRanges::extendTo(Register Reg, unsigned SubReg, Point P,
                          LiveRangeFixes &Fixes) {
  clearUnreachableKills(Reg, Fixes);
  if (Defs.isAssignedOnce(Reg))
    extendAssignedOnce(Reg, P, Fixes);
  else if (Reg.isPhysical() && MRI.isReserved(Reg))
    extendReserved(Reg, Fixes);
  else
    return extendBackwards(Defs.wordsOf(Reg, SubReg), P, Fixes);
  return true;
}

SmallVectorImpl<Point> &LiveRanges::killsOf(Register Reg) {
  if (Kills.empty()) {
    Kills.resize(MRI.getNumVirtRegs());
    for (Point P : seq(Order.numPoints()))
      if (const MachineInstr *MI = Order.at(P))
        for (const MachineOperand &MO : MI->operands())
          if (MO.isReg() && MO.isKill() && MO.getReg().isVirtual())
            Kills[MO.getReg().virtRegIndex()].push_back(P);
  }
  SmallVectorImpl<Point> &Points = Kills[Reg.virtRegIndex()];
  erase_if(Points, [&](Point P) {
    return !Order.at(P) || !Order.at(P)->killsRegister(Reg, nullptr);
  });
  return Points;
}

static void clearKills(MachineInstr &MI, Register Reg, LiveRangeFixes &Fixes) {
  for (MachineOperand &MO : MI.all_uses())
    if (MO.getReg() == Reg && MO.isKill())
      Fixes.Flags.push_back(&MO);
}

/// The verifier wants a register to be live out of every predecessor, even one
/// that nothing leads to.
void LiveRanges::clearUnreachableKills(Register Reg, LiveRangeFixes &Fixes) {
  auto Found = UnreachableKills.find(Reg);
  if (Found == UnreachableKills.end())
    return;
  erase_if(Found->second, [&](const MachineInstr *MI) {
    return !MI->getParent() || !MI->killsRegister(Reg, nullptr);
  });
  for (MachineInstr *MI : Found->second)
    clearKills(*MI, Reg, Fixes);
}

void LiveRanges::extendEverywhere(Register Reg, LiveRangeFixes &Fixes) {
  clearUnreachableKills(Reg, Fixes);
  if (MachineOperand *Only = MRI.getOneDef(Reg); Only->isDead())
    Fixes.Flags.push_back(Only);
  for (Point Kill : killsOf(Reg))
    clearKills(*Order.at(Kill), Reg, Fixes);
}

void LiveRanges::extendAssignedOnce(Register Reg, Point P,
                                    LiveRangeFixes &Fixes) {
  // Looking at many kills for each of many new uses would be quadratic.
  constexpr size_t MaxKills = 8;
  SmallVectorImpl<Point> &Points = killsOf(Reg);
  if (Points.size() > MaxKills)
    return extendEverywhere(Reg, Fixes);

  MachineOperand *Only = MRI.getOneDef(Reg);
  if (Only->isDead())
    Fixes.Flags.push_back(Only);
  const Block &Use = Order.blockAt(P);
  bool Returns = Use.InCycle && Only->getParent()->getParent() != Use.MBB;
  for (Point Kill : Points) {
    const Block &B = Order.blockAt(Kill);
    bool ComesLater =
        &B == &Use ? Kill >= P && !Returns : B.Component < Use.Component;
    // A PHI's flag stands at the end of a predecessor.
    if (!ComesLater || Order.at(Kill)->isPHI())
      clearKills(*Order.at(Kill), Reg, Fixes);
  }
}

/// A reserved register is live everywhere, so only stray flags need care.
void LiveRanges::extendReserved(Register Reg, LiveRangeFixes &Fixes) {
  if (is_contained(Unflagged, Reg))
    return;
  size_t Before = Fixes.Flags.size();
  for (MachineOperand &MO : MRI.reg_nodbg_operands(Reg))
    if (endsRange(MO))
      Fixes.Flags.push_back(&MO);
  if (Fixes.Flags.size() == Before)
    Unflagged.push_back(Reg);
}

static uint32_t maskOf(WordRange Part, WordRange Whole) {
  if (!Part.overlaps(Whole))
    return 0;
  unsigned Begin = std::max(Part.First, Whole.First) - Whole.First;
  unsigned End = std::min(Part.end(), Whole.end()) - Whole.First;
  return maskTrailingOnes<uint32_t>(End) & maskTrailingZeros<uint32_t>(Begin);
}

/// Makes the Pending words live across MI, and takes out those that it defines
/// or already reads.
bool LiveRanges::stepBack(MachineInstr &MI, WordRange Words, WordMask &Pending,
                          LiveRangeFixes &Fixes) const {
  WordMask Defined = 0, Read = 0;
  for (MachineOperand &MO : MI.operands()) {
    if (MO.isRegMask() && Words.First < word::End)
      for (unsigned I : seq<unsigned>(Words.Count))
        if (Pending >> I & 1 &&
            MO.clobbersPhysReg(physicalRegister({Words.First + I, 1})) &&
            !MI.definesRegister(physicalRegister({Words.First + I, 1}),
                                MRI.getTargetRegisterInfo()))
          return false;
    // A flag on part of a virtual register speaks for all of it.
    if (!MO.isReg() || !(maskOf(Defs.wordsOf(MO.getReg()), Words) & Pending))
      continue;
    if (MI.isBundled())
      return false;
    if (MO.isDef() && MO.isDead())
      Fixes.Flags.push_back(&MO);
    if (MO.isDef() && !(MO.isImplicit() && traitsOf(MI).Move))
      Defined |= maskOf(Defs.wordsOf(MO), Words);
    if (MO.isDef() && MO.isUndef() && Pending & ~Defined)
      return false;
  }
  Pending &= ~Defined;
  if (Pending && Words.First < word::End && Pipeline.mayDisturb(MI, Words))
    return false;

  for (MachineOperand &MO : MI.all_uses()) {
    if (!(maskOf(Defs.wordsOf(MO.getReg()), Words) & Pending))
      continue;
    if (MO.isKill())
      Fixes.Flags.push_back(&MO);
    // A tuple may be read although only some of it is defined, and a read of
    // half a word says nothing of the other half.
    if (WordRange Part = Defs.wordsOf(MO); !MO.isUndef() && !MI.isPHI() &&
                                           !Part.Half &&
                                           (Part.Count == 1 || Part == Words))
      Read |= maskOf(Part, Words);
  }
  Pending &= ~Read;
  return true;
}

/// Makes the Pending words live into the block.
bool LiveRanges::enterBlock(MachineBasicBlock &MBB, WordRange Words,
                            WordMask Pending, LiveRangeFixes &Fixes) const {
  if (Words.First >= word::End)
    return !MBB.isEntryBlock();
  if (!MRI.tracksLiveness())
    return true;
  for (const MachineBasicBlock::RegisterMaskPair &LiveIn : MBB.liveins()) {
    WordRange Listed = physicalWords(LiveIn.PhysReg);
    // A lane mask has two bits for each word.
    for (unsigned I : seq<unsigned>(Listed.Half ? 0 : Listed.Count))
      if ((LiveIn.LaneMask.getAsInteger() >> 2 * I & 3) == 3)
        Pending &= ~maskOf({Listed.First + I, 1}, Words);
  }
  if (!Pending)
    return true;
  // Where there are PHIs, the verifier lets only the entry block have live-ins.
  if (MBB.isEntryBlock() || !MF.getProperties().hasNoPHIs())
    return false;
  if (MCRegister Whole = physicalRegister(Words);
      Whole && Pending == maskOf(Words, Words)) {
    Fixes.LiveIns.emplace_back(&MBB, Whole);
    return true;
  }
  for (unsigned I : seq<unsigned>(Words.Count))
    if (Pending >> I & 1)
      Fixes.LiveIns.emplace_back(&MBB, physicalRegister({Words.First + I, 1}));
  return true;
}

bool LiveRanges::extendBackwards(WordRange Words, Point P,
                                 LiveRangeFixes &Fixes) {
  if (!Words.Count)
    return false;
  SmallVector<std::pair<Point, WordMask>> Work = {{P, maskOf(Words, Words)}};
  SmallDenseMap<const Block *, WordMask, 8> LiveOut;
  unsigned Steps = 0;
  while (!Work.empty()) {
    auto [At, Pending] = Work.pop_back_val();
    const Block &B = Order.blockAt(At);
    for (; Pending && At > B.Begin; --At) {
      MachineInstr *MI = Order.at(At - 1);
      if (++Steps > MaxSteps || (MI && !stepBack(*MI, Words, Pending, Fixes)))
        return false;
    }
    if (!Pending)
      continue;
    Steps += B.MBB->pred_size();
    if (Steps > MaxSteps || !enterBlock(*B.MBB, Words, Pending, Fixes))
      return false;
    for (const MachineBasicBlock *MBB : B.MBB->predecessors())
      if (const Block *From = Order.find(*MBB))
        if (WordMask New = Pending & ~LiveOut[From]) {
          LiveOut[From] |= New;
          Work.emplace_back(From->End, New);
        }
  }
  return true;
}

} // namespace mirfix
