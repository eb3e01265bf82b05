#include "passes/rewrite/Change.h"

#include "passes/rewrite/Connectivity.h"

namespace mirfix {

/// Whether one of Operands reads, or writes, the same register as MO does.
static bool hasLike(ArrayRef<MachineOperand> Operands,
                    const MachineOperand &MO) {
  return any_of(Operands, [&](const MachineOperand &Other) {
    return isSameRegister(Other, MO) && Other.isDef() == MO.isDef() &&
           (MO.isDef() || MO.isUndef() || !Other.isUndef());
  });
}

bool Change::extendTo(Register Reg, unsigned SubReg, Point P) {
  WordRange Words = R.defs().wordsOf(Reg, SubReg);
  auto MayBeStale = [&](unsigned Word) { return R.defs().mayBeStale(Word, P); };
  if (any_of(Words.words(), MayBeStale) ||
      !R.Known->Ranges.extendTo(Reg, SubReg, P, Fixes))
    return false;
  if (R.Known->Live && !R.defs().isAssignedOnce(Reg))
    R.Known->Live->addRead(Words, P);
  return true;
}

bool Change::extendNewUses(Point P, const Draft &D) {
  const MachineInstr &Old = R.at(P);
  for (auto [Index, MO] : enumerate(D.Operands)) {
    if (!MO.isReg() || !MO.isUse() || MO.isUndef() || !MO.getReg())
      continue;
    // Each of a PHI's inputs is read on its own edge.
    if (Old.isPHI() ? isSameRegister(Old.getOperand(Index), MO)
                    : hasLike(operandsOf(Old), MO))
      continue;
    // EXEC and $mode are always there, but a short encoding's VCC is not.
    if (MO.isImplicit() && R.isReserved(MO.getReg()))
      continue;
    if (Old.isPHI())
      R.Known->Ranges.extendEverywhere(MO.getReg(), Fixes);
    else if (!extendTo(MO.getReg(), MO.getSubReg(), P))
      return false;
  }
  return true;
}

bool Change::replace(Point P, const Draft &D, Freedom Allowed) {
  MachineInstr &Old = R.at(P);
  if (!isRewritable(Old))
    return false;
  assert(!Planned.Replacements.contains(&Old) && "replaced twice");
  return tryEncodings(D, Allowed, R.Wave32, [&](const Draft &Form) {
    size_t NumClasses = Classes.size();
    if (!R.Legal.allows(Form, P, *R.Known, Classes))
      return false;
    size_t NumFlags = Fixes.Flags.size(), NumLiveIns = Fixes.LiveIns.size();
    Planned.Replacements.try_emplace(&Old, P, Form);
    if (!traps().isSetAround(Old) && extendNewUses(P, Form))
      return true;
    Planned.Replacements.pop_back();
    Classes.undoAfter(NumClasses);
    Fixes.Flags.truncate(NumFlags);
    Fixes.LiveIns.truncate(NumLiveIns);
    return false;
  });
}

bool Change::setClass(Register Reg, const TargetRegisterClass *Class) {
  if (bankOf(*Class) == Bank::Scalar && !R.stage().willAllocateSgprs())
    return false;
  Classes.set(Reg, Class);
  return true;
}

bool Change::keepEarlierValue(Point P, Register Reg, unsigned SubReg) {
  // On gfx9 a write to all of VCC also refreshes VCCZ.
  WordRange Words = R.defs().wordsOf(Reg, SubReg);
  if (R.stage().isLate() && Words.overlaps({word::VccLo, 2}))
    return false;
  Surviving.push_back(Reg);
  return extendTo(Reg, SubReg, P);
}

bool Change::rename(Register From, Register To) {
  const TargetRegisterInfo &TRI = *R.MRI.getTargetRegisterInfo();
  auto Accepts = [&](const MachineInstr &User) {
    if (User.isPreISelOpcode())
      return R.MRI.getType(From) == R.MRI.getType(To);
    return isRewritable(User) &&
           (!User.isCopy() || mayCopy(User.getOperand(0).getReg(), To, R.MRI));
  };
  assert(R.defs().isAssignedOnce(From) && R.defs().isAssignedOnce(To));
  if (!R.stage().mayRead(To) || R.stage().needsReaders(From) ||
      !all_of(R.MRI.use_instructions(From), Accepts))
    return false;
  Planned.Renames.insert({From, To});
  if (traps().isSetForReadersOf(From) ||
      !Classes.narrow(To, TRI.getCommonSubClass(R.MRI.getRegClass(From),
                                                R.MRI.getRegClass(To)))) {
    Planned.Renames.pop_back();
    return false;
  }
  R.Known->Ranges.extendEverywhere(To, Fixes);
  Surviving.push_back(From);
  return true;
}

void Change::keepCommonFlags(Point Kept, Point Replaced) {
  uint32_t Flags = R.at(Kept).getFlags();
  if (uint32_t Common = Flags & R.at(Replaced).getFlags(); Common != Flags)
    NewFlags.emplace_back(Kept, Common);
}

void Change::removeBlock(MachineBasicBlock &MBB) {
  Planned.Blocks.push_back(&MBB);
  for (MachineBasicBlock *Successor : MBB.successors())
    removeEdge(MBB, *Successor);
}

/// The debug operands whose value goes away, each with what had defined it.
SmallVector<std::pair<MachineOperand *, const MachineInstr *>, 2>
Change::orphanedDebugUses() {
  SmallVector<std::pair<MachineOperand *, const MachineInstr *>, 2> Uses;
  if (R.order().debugInstructions().empty())
    return Uses;
  auto AddDropped = [&](Point P, ArrayRef<MachineOperand> Remaining) {
    for (const MachineOperand &Result : R.at(P).all_defs())
      if (!hasLike(Remaining, Result) &&
          !is_contained(Surviving, Result.getReg()))
        for (MachineOperand *Use : R.Debug->usesOf(P, Result))
          Uses.emplace_back(Use, &R.at(P));
  };
  for (const auto &[MI, Step] : Planned.Replacements)
    AddDropped(Step.At, Step.New.Operands);
  for (Point P : Planned.Erased)
    AddDropped(P, {});
  return Uses;
}

bool Change::touchesProtected() {
  auto Instruction = [&](const MachineInstr &MI) {
    return R.G.isProtected(MI);
  };
  auto At = [&](Point P) { return Instruction(R.at(P)); };
  auto Mentions = [&](Register Reg) {
    return any_of(R.MRI.reg_instructions(Reg), Instruction);
  };
  auto Owner = [&](const MachineOperand *MO) {
    return Instruction(*MO->getParent());
  };
  auto Edge = [&](std::pair<MachineBasicBlock *, MachineBasicBlock *> E) {
    return R.G.isProtected(*E.first) || any_of(E.second->phis(), Instruction);
  };
  return any_of(Planned.Replacements,
                [&](auto &Step) { return At(Step.second.At); }) ||
         any_of(Planned.Erased, At) || any_of(make_first_range(NewFlags), At) ||
         any_of(Fixes.Flags, Owner) ||
         any_of(Fixes.LiveIns,
                [&](auto &LiveIn) { return R.G.isProtected(*LiveIn.first); }) ||
         any_of(Classes.registers(), Mentions) ||
         any_of(make_first_range(Planned.Renames), Mentions) ||
         any_of(orphanedDebugUses(),
                [&](auto &Use) { return Owner(Use.first); }) ||
         any_of(Planned.Edges, Edge) ||
         any_of(Planned.Blocks, [&](MachineBasicBlock *MBB) {
           return R.G.isProtected(*MBB) || any_of(MBB->instrs(), Instruction);
         });
}

bool Change::isPermitted() {
  auto IsPinned = [&](Point P) { return R.stage().isPinned(R.at(P)); };
  auto SetsTrap = [&](auto Edge) {
    return traps().isSetByLosingEdgeTo(*Edge.second);
  };
  return none_of(Planned.Erased, IsPinned) &&
         none_of(Planned.Edges, SetsTrap) && !touchesProtected() &&
         !mayDisconnectValues(Planned, *R.Known) && R.G.permits(R.Pass, Anchor);
}

void Change::apply(const Plan::Replacement &Step) {
  MachineInstr &MI = R.at(Step.At);
  if (!R.Orphans.empty())
    for (const MachineOperand &Use : MI.all_uses())
      if (!hasLike(Step.New.Operands, Use))
        R.noteDroppedUse(Use, Step.At);

  // nuw, nofpexcept and the like say nothing about a move.
  if (traitsOf(Step.New.Opcode).Move && !traitsOf(MI).Move)
    MI.setFlags(MI.getFlags() &
                (MachineInstr::FrameSetup | MachineInstr::FrameDestroy));
  Step.New.writeTo(MI);
  for (const MachineOperand &Result : MI.all_defs())
    R.revisitReadersOf(Result.getReg());

  for (DefId D : R.defs().madeAt(Step.At)) {
    R.values().noteRewritten(D);
    auto Writes = [&](const MachineOperand &MO) {
      return R.defs().wordsOf(MO.getReg()).contains(R.defs()[D].Word);
    };
    if (traitsOf(MI).Move && none_of(MI.all_defs(), Writes))
      R.defs().noteErased(D, /*WasRepeated=*/false);
  }
}

void Change::forget(Point P) {
  assert(R.order().at(P) && "erased twice");
  for (DefId D : R.defs().madeAt(P))
    R.defs().noteErased(D, any_of(Surviving, [&](Register Reg) {
                          return R.defs().wordsOf(Reg).contains(
                              R.defs()[D].Word);
                        }));
  R.order().noteErased(P);
}

void Change::applyErase(Point P) {
  MachineInstr &MI = R.at(P);
  if (!R.Orphans.empty())
    for (const MachineOperand &Use : MI.all_uses())
      R.noteDroppedUse(Use, P);
  forget(P);
  MI.removeFromParent();
}

void Change::applyRemoveEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
  for (MachineInstr &Phi : To.phis())
    Phi.removePHIIncomingValueFor(From);
  From.removeSuccessor(&To, /*NormalizeSuccProbs=*/true);
  R.order().noteEdgeRemoved(To);
}

void Change::applyRemoveBlocks() {
  for (MachineBasicBlock *MBB : Planned.Blocks) {
    while (!MBB->empty())
      MBB->remove_instr(&MBB->instr_back());
    R.MF.remove(MBB);
  }
  // Those that were cut off after the facts were worked out still have points.
  for (Point P : seq(R.order().numPoints()))
    if (const MachineInstr *MI = R.order().at(P); MI && !MI->getParent())
      forget(P);
}

bool Change::commit(const Twine &What) {
  if (!isPermitted())
    return false;
  Classes.keep([&] { R.G.record(R.Pass, Anchor, What); });
  ++R.NumRewrites;
  Fixes.apply();
  for (auto [P, Flags] : NewFlags)
    R.at(P).setFlags(Flags);
  for (auto [Use, Definition] : orphanedDebugUses())
    R.Debug->salvage(*Use, *Definition);
  for (const auto &[MI, Step] : Planned.Replacements)
    apply(Step);
  for (auto [From, To] : Planned.Renames) {
    R.revisitReadersOf(From);
    for (MachineOperand &Use : make_early_inc_range(R.MRI.use_operands(From))) {
      Use.setIsKill(false);
      Use.setReg(To);
    }
  }
  for (Point P : Planned.Erased)
    applyErase(P);
  for (auto [From, To] : Planned.Edges)
    applyRemoveEdge(*From, *To);
  if (!Planned.Blocks.empty())
    applyRemoveBlocks();
  return true;
}

} // namespace mirfix
