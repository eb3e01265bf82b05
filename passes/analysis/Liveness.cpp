#include "passes/analysis/Liveness.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

Liveness::Liveness(const MachineFunction &MF, const ProgramOrder &Order,
                   const Definitions &Defs, Lanes &Exec,
                   function_ref<bool(Point)> Optional)
    : MF(MF), Order(Order), Defs(Defs), Exec(Exec), Read(Defs.size()),
      Needed(Order.numPoints()), Followed(Defs.size()) {
  for (unsigned Word : seq<unsigned>(word::End))
    if (Defs.allOf(Word).size() > 1)
      Written.push_back(Word);

  for (const MachineBasicBlock &MBB : MF) {
    const Block *B = Order.find(MBB);
    if (!B) {
      // Nothing runs here, but the verifier still wants definitions.
      for (const MachineInstr &MI : MBB.instrs())
        for (const MachineOperand &MO : MI.operands())
          if (MO.isReg() && MO.getReg().isVirtual() && !MI.isDebugInstr())
            readAnyWrite(Defs.wordsOf(MO.getReg()));
      continue;
    }
    for (Point P : seq(B->Begin, B->End))
      if (Order.at(P) && !(Optional && Optional(P)))
        need(P);
    readOnLeaving(*B);
  }
  drain();
}

void Liveness::drain() {
  while (!PendingInstructions.empty() || !PendingReads.empty()) {
    if (PendingReads.empty()) {
      Point P = PendingInstructions.pop_back_val();
      readOperands(*Order.at(P), P);
    } else {
      auto [Word, D, Lanes] = PendingReads.pop_back_val();
      follow(Word, D, Lanes);
    }
  }
}

void Liveness::need(Point P) {
  if (!Needed[P]) {
    Needed.set(P);
    PendingInstructions.push_back(P);
  }
}

void Liveness::markRead(DefId D) {
  Read.set(D);
  if (Defs[D].hasInstruction() && !Defs[D].Erased)
    need(Defs[D].at());
}

/// The words that an operand reads under another name.
static WordRange aliasedWords(Register Reg) {
  if (Reg == specialRegisters().SrcScc)
    return {word::Scc, 1};
  if (Reg == specialRegisters().SrcVccZero)
    return {word::VccLo, 2};
  return {};
}

void Liveness::readOperands(const MachineInstr &MI, Point P) {
  if (MI.isPHI()) {
    for (unsigned I = 1; I + 1 < MI.getNumOperands(); I += 2) {
      const MachineOperand &MO = MI.getOperand(I);
      const Block *From = Order.find(*MI.getOperand(I + 1).getMBB());
      if (!From)
        readAnyWrite(Defs.wordsOf(MO));
      else if (!MO.isUndef())
        read(Defs.wordsOf(MO), From->End);
    }
    return;
  }

  bool Returns = returnsToCaller(MI);
  Demand Lanes = {Exec.siteAt(P).Lanes};
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || (MO.isUndef() && !Returns && !isFalselyUndef(MO)))
      continue;
    WordRange Words = Defs.wordsOf(MO);
    if (MO.isUse()) {
      read(Words.Count ? Words : aliasedWords(MO.getReg()), P, Lanes);
    } else if (MO.getSubReg()) {
      // Without `undef`, a write to a part needs the rest to be defined.
      for (unsigned Word : Defs.wordsOf(MO.getReg()).words())
        if (!Words.contains(Word) || Words.Half)
          read({Word, 1}, P, Lanes);
    }
  }
  if (Returns)
    readOnReturn(MI, P);
  // A callee uses the stack pointer, also if the file names none to reserve.
  if (MI.getDesc().isCall())
    read({word::StackPointer, 1}, P);
  // The text of inline assembly can name any register.
  if (MI.isInlineAsm())
    for (unsigned Word : Written)
      read({Word, 1}, P);
}

void Liveness::readOnReturn(const MachineInstr &MI, Point P) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (const MCPhysReg *Saved :
       {MRI.getCalleeSavedRegs(),
        MRI.getTargetRegisterInfo()->getCalleeSavedRegs(&MF)})
    for (; Saved && *Saved; ++Saved)
      if (WordRange Words = physicalWords(*Saved);
          Words.Count && Defs.allOf(Words.First).size() > 1)
        read(Words, P);

  // The return address, and the stack, frame and base pointers.
  read({word::ReturnAddress, 5}, P);

  // The caller keeps values of its own in the inactive lanes, and the target of
  // a tail call may run with any lanes.
  Demand Inactive;
  if (!MI.getDesc().isCall())
    Inactive.Except = Exec.activeAt(P);
  for (unsigned Word : Written)
    if (Word >= word::Vgpr0)
      read({Word, 1}, P, Inactive);
}

void Liveness::readOnLeaving(const Block &B) {
  const MachineBasicBlock &MBB = *B.MBB;
  // The verifier wants every predecessor to define a live-in $scc.
  if (MBB.isLiveIn(specialRegisters().Scc))
    read({word::Scc, 1}, B.Begin);

  // A fragment that just stops could go on with anything.
  auto Ends = [](const MachineInstr &MI) { return MI.isReturn(); };
  if (MBB.succ_empty() && none_of(MBB.terminators(), Ends))
    for (unsigned Word : Written)
      if (Word != word::Scc)
        read({Word, 1}, B.End);
}

void Liveness::read(WordRange Words, Point P, const Demand &Lanes) {
  for (unsigned Word : Words.words())
    follow(Word, Defs.reaching(Word, P), Lanes);
}

void Liveness::readAnyWrite(WordRange Words) {
  for (unsigned Word : Words.words())
    if (WhollyRead.insert(Word).second)
      for (DefId D : Defs.allOf(Word))
        markRead(D);
}

/// Widens Lanes to include what was asked of D before, so that each write is
/// followed three times at most.
bool Liveness::isNew(DefId D, Demand &Lanes) {
  bool IsFirst = !Followed[D];
  Followed.set(D);
  if (!isVector(Defs.bankOfWord(Defs[D].Word)))
    return IsFirst;
  Demands.resize(Defs.size());
  Demand &Before = Demands[D];
  if (!IsFirst && Lanes.Wanted != Before.Wanted)
    Lanes.Wanted = {};
  if (!IsFirst && Lanes.Except != Before.Except)
    Lanes.Except.reset();
  return std::exchange(Before, Lanes) != Lanes || IsFirst;
}

void Liveness::follow(unsigned Word, DefId D, Demand Lanes) {
  if (!D)
    return readAnyWrite({Word, 1});
  const Def &Write = Defs[D];
  if (Defs.isSole(D) || Write.Kind == Def::Entry)
    return markRead(D);

  Bank InBank = Defs.bankOfWord(Word);
  bool Overwrites = Write.Kind == Def::Result;
  // Of the words that have no bank, only SCC is sure to be written whole.
  if (Overwrites && (InBank != Bank::Unknown || Word == word::Scc) &&
      Exec.wrote(D, Lanes.Wanted))
    return markRead(D);
  if (!isNew(D, Lanes))
    return;

  if (Write.Kind == Def::Merge) {
    const Block &B = Order.blockAt(Write.From);
    if (!Exec.isSetBefore(Lanes.Wanted, B))
      Lanes.Wanted = {};
    if (Lanes.Except && !Exec.isSetBefore(*Lanes.Except, B))
      Lanes.Except.reset();
    Read.set(D);
    for (Definitions::Input In : Defs.inputsOf(D))
      PendingReads.push_back({Word, In.Source, Lanes});
    return;
  }
  if (Write.Kind == Def::Widened) {
    PendingReads.push_back({Word, Write.Previous, Lanes});
    return;
  }

  LaneSet Active = Exec.activeAt(Write.at());
  bool InActiveLanes = Overwrites && isVector(InBank) && !Exec.areHidden() &&
                       traitsOf(*Order.at(Write.at())).ReadsOwnLanes;
  if (!InActiveLanes || !Lanes.Except ||
      !Exec.includes(*Lanes.Except, Active)) {
    markRead(D);
    if (InActiveLanes)
      Lanes.Except = Active;
  }
  PendingReads.push_back({Word, Defs.reaching(Word, Write.at()), Lanes});
}

} // namespace mirfix
