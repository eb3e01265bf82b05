#include "passes/analysis/Definitions.h"

#include "passes/analysis/DefinitionsBuilder.h"

namespace mirfix {

Definitions::Definitions(const MachineFunction &MF, const ProgramOrder &Order)
    : MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()), Order(Order) {
  DefinitionsBuilder(*this).build();
  Latest.resize(Words.size());
}

WordRange Definitions::wordsOfPart(WordRange Whole, unsigned SubReg) const {
  WordRange Part = subRegisterWords(SubReg, TRI);
  Part.First += Whole.First;
  // A register without a class has one word, whatever its size.
  return Whole.contains(Part) ? Part : WordRange{Whole.First, 1, true};
}

std::optional<MachineOperand> Definitions::operandFor(WordRange Range) const {
  Register Reg = Words[Range.First].Reg;
  if (!Reg) {
    if (MCRegister Physical = physicalRegister(Range))
      return MachineOperand::CreateReg(Physical, /*isDef=*/false);
    return std::nullopt;
  }
  MachineOperand Use = MachineOperand::CreateReg(Reg, /*isDef=*/false);
  WordRange Whole = wordsOf(Reg);
  if (Whole == Range)
    return Use;
  const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
  unsigned SubReg =
      subRegisterIndex({Range.First - Whole.First, Range.Count}, TRI);
  if (!Whole.contains(Range) || !SubReg || !Class ||
      TRI.getSubClassWithSubReg(Class, SubReg) != Class)
    return std::nullopt;
  Use.setSubReg(SubReg);
  return Use;
}

Bank Definitions::bankOfWord(unsigned Word) const {
  return Word < word::End ? bankOfPhysicalWord(Word)
                          : bankOf(Words[Word].Reg, MRI);
}

bool Definitions::isAssignedOnce(Register Reg) const {
  const MachineOperand *Only = Reg.isVirtual() ? MRI.getOneDef(Reg) : nullptr;
  return Only && !Only->getSubReg() && Words[wordsOf(Reg).First].NumDefs == 1;
}

DefId Definitions::skipErased(DefId D) const {
  DefId Kept = D;
  while (Defs[Kept].Erased)
    Kept = Defs[Kept].Previous;
  // Shorten the path, so that a long run of erased writes is crossed once.
  while (D != Kept)
    D = std::exchange(Defs[D].Previous, Kept);
  return Kept;
}

DefId Definitions::findReaching(unsigned Word, Point P) const {
  const WordInfo &Info = Words[Word];
  Point From = 0, Until = NoPoint;
  DefId Held = NoDef;
  if (Info.NumDefs == 1) {
    Held = ByWord[Info.FirstDef];
    From = Defs[Held].From;
    Until = Order.blockAt(From).DominatesUntil;
    if (P < From || P >= Until)
      return NoDef;
  } else {
    auto History =
        ArrayRef(Transitions).slice(Info.FirstTransition, Info.NumTransitions);
    const Transition *Next = partition_point(
        History, [&](const Transition &C) { return C.From <= P; });
    if (Next != History.begin())
      std::tie(From, Held) = std::pair(Next[-1].From, Next[-1].Held);
    if (Next != History.end())
      Until = Next->From;
  }
  Latest[Word] = {From, Until - From, skipErased(Held)};
  return Latest[Word].Held;
}

DefId Definitions::madeAt(Point P, unsigned Word) const {
  for (DefId D : madeAt(P))
    if (Defs[D].Word == Word && !Defs[D].Erased)
      return D;
  return NoDef;
}

bool Definitions::precedes(DefId D, const Block &B) const {
  Point From = Defs[D].From;
  return Defs[D].Kind == Def::Entry ||
         (From < B.Begin && Order.dominates(From, B.Begin));
}

bool Definitions::isJoin(DefId D) const {
  const MachineInstr *MI = writerOf(D);
  return MI ? MI->getOpcode() == TargetOpcode::PHI : Defs[D].Kind == Def::Merge;
}

SmallVector<Definitions::Input, 4> Definitions::inputsOf(DefId Join) const {
  const Def &J = Defs[Join];
  SmallVector<Input, 4> Inputs;
  if (J.Kind == Def::Merge) {
    const MachineBasicBlock &MBB = *Order.blockAt(J.From).MBB;
    if (MBB.isEntryBlock())
      Inputs.push_back({J.Previous, nullptr});
    for (const MachineBasicBlock *Predecessor : MBB.predecessors())
      if (const Block *From = Order.find(*Predecessor))
        Inputs.push_back({reaching(J.Word, From->End), From});
    return Inputs;
  }

  const MachineInstr &Phi = *Order.at(J.at());
  WordRange Result = wordsOf(Phi.getOperand(0));
  for (unsigned I = 1; I + 1 < Phi.getNumOperands(); I += 2) {
    const Block *From = Order.find(*Phi.getOperand(I + 1).getMBB());
    if (!From)
      continue;
    const MachineOperand &MO = Phi.getOperand(I);
    WordRange Source = wordsOf(MO);
    bool Copies =
        !MO.isUndef() && isPlainCopy(Result, bankOfWord(J.Word), Source,
                                     bankOf(MO.getReg(), MRI));
    unsigned Word = Source.First + (J.Word - Result.First);
    Inputs.push_back({Copies ? reaching(Word, From->End) : NoDef, From});
  }
  return Inputs;
}

} // namespace mirfix
