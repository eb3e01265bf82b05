#include "passes/rewrite/Rewriter.h"

#include "passes/isa/Gpu.h"
#include "passes/rewrite/Change.h"

namespace mirfix {

Rewriter::Rewriter(MachineFunction &MF, Gate &G, const RewriteContext &Context)
    : MF(MF), MRI(MF.getRegInfo()), Wave32(Gpu(MF.getSubtarget()).isWave32()),
      G(G), Context(Context), Legal(MF, Context.AlsoFor) {}

void Rewriter::analyse() {
  Known.emplace(MF, Wave32, Context.NamedPasses);
  Debug.emplace(MRI, order(), defs());
}

bool Rewriter::isUnread(Point P, const MachineOperand &Result) {
  Register Reg = Result.getReg();
  if (defs().isAssignedOnce(Reg))
    return MRI.use_nodbg_empty(Reg);
  WordRange Words = defs().wordsOf(Result);
  if (!Words.Count || isReserved(Reg))
    return false;
  return none_of(Words.words(), [&](unsigned Word) {
    return Known->liveness().isRead(defs().madeAt(P, Word));
  });
}

bool Rewriter::areOtherResultsUnread(Point P, const MachineOperand *Kept) {
  return all_of(at(P).all_defs(), [&](const MachineOperand &MO) {
    return &MO == Kept || isUnread(P, MO);
  });
}

/// Whether the write matters only to its readers. That rules out reserved and
/// generic registers, and the special ones but SCC.
static bool isOrdinaryResult(const Rewriter &R, const MachineOperand &Result) {
  Register Reg = Result.getReg();
  if (R.bankOf(Result) != Bank::Unknown)
    return !R.isReserved(Reg);
  return Reg == specialRegisters().Scc ||
         (Reg.isVirtual() && R.MRI.getRegClassOrNull(Reg));
}

bool Rewriter::isRemovable(Point P) {
  const MachineInstr &MI = at(P);
  // In late code S_WAITCNT counts the loads.
  bool Computes = traitsOf(MI).Pure || (!stage().isLate() && isPlainLoad(MI));
  if (!Computes || !isRewritable(MI) || isRealSelfMove(MI) ||
      stage().isPinned(MI) ||
      MI.getFlags() & (MachineInstr::FrameSetup | MachineInstr::FrameDestroy))
    return false;
  if (MI.mayRaiseFPException() &&
      MF.getFunction().hasFnAttribute(Attribute::StrictFP))
    return false;

  bool Plain = hasOnlyDeclaredOperands(MI);
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg())
      continue;
    if (MO.isDef() && !isOrdinaryResult(*this, MO))
      return false;
    if (!Plain && MO.isImplicit() && MO.isUse() && !isDeclared(MO) &&
        !isExecUse(MO) && !isSuperRegisterHint(MO))
      return false;
  }
  return !defs().madeAt(P).empty();
}

bool Rewriter::replace(Point P, const Draft &D, const Twine &What,
                       Freedom Allowed) {
  Change C(*this, P);
  return C.replace(P, D, Allowed) && C.commit(What);
}

bool Rewriter::erase(Point P, const Twine &What) {
  Change C(*this, P);
  C.erase(P);
  return C.commit(What);
}

bool Rewriter::eraseRepeatedWrite(Point P, Register Reg, unsigned SubReg,
                                  const Twine &What) {
  Change C(*this, P);
  C.erase(P);
  return C.keepEarlierValue(P, Reg, SubReg) && C.commit(What);
}

void Rewriter::noteBypassed(WordRange Words, Point Reader) {
  if (Orphans.empty())
    return;
  for (unsigned Word : Words.words())
    if (const Def &Write = defs()[defs().reaching(Word, Reader)];
        Write.Kind == Def::Result || (Words.Half && Write.Kind == Def::Clobber))
      Orphans.set(Write.at());
}

void Rewriter::revisitReadersOf(Register Reg) {
  if (!Visited || !defs().isAssignedOnce(Reg))
    return;
  for (const MachineInstr &Reader : MRI.use_nodbg_instructions(Reg))
    if (Point P = order().pointOf(Reader); P < Visited)
      Revisits.push_back(P);
}

/// Marks what computed the operand, if it is a constant, and so on back.
void Rewriter::noteDroppedUse(const MachineOperand &Use, Point P) {
  constexpr unsigned MaxJoins = 64;
  SmallVector<DefId> Work;
  SmallDenseSet<DefId, 8> Joins;
  auto MovesSymbol = [&](DefId D) {
    const MachineInstr *MI = defs().writerOf(values().held(D, {}).def());
    return MI && traitsOf(*MI).Move && !MI->getOperand(1).isReg();
  };
  auto AddSourcesOf = [&](const MachineOperand &MO, Point Reader) {
    if (!MO.isReg() || !MO.isUse())
      return;
    if (std::optional<Site> Read = lanes().siteOf(MO, Reader))
      for (unsigned Word : defs().wordsOf(MO).words())
        if (values().constant({Word, 1}, *Read) ||
            values().halfConstant(MO, *Read) ||
            MovesSymbol(defs().reaching(Word, Read->At)))
          Work.push_back(defs().reaching(Word, Read->At));
  };
  AddSourcesOf(Use, P);
  while (!Work.empty()) {
    DefId D = Work.pop_back_val();
    const Def &Write = defs()[D];
    if (Write.Kind == Def::Merge && Joins.size() < MaxJoins &&
        Joins.insert(D).second)
      for (Definitions::Input In : defs().inputsOf(D))
        Work.push_back(In.Source);
    if (!Write.hasInstruction() || Orphans[Write.at()])
      continue;
    Orphans.set(Write.at());
    if (Write.Kind == Def::Alias)
      Work.push_back(defs().reaching(Write.Word, Write.at()));
    for (const MachineOperand &MO : at(Write.at()).operands())
      AddSourcesOf(MO, Write.at());
  }
}

} // namespace mirfix
