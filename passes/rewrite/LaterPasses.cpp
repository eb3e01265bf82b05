#include "passes/rewrite/LaterPasses.h"

#include "passes/isa/Immediates.h"

namespace mirfix {
namespace {

/// Each question is about what the draft has and the old instruction has not.
class Replacement {
public:
  Replacement(const Draft &New, Point P, Analyses &Facts)
      : New(New), Old(*Facts.Order.at(P)), P(P), Facts(Facts),
        MRI(Facts.MF.getRegInfo()) {}

  bool readsPerLaneRegister() const;
  bool dropsNeededRead() const;
  bool turnsRealIntoPseudo() const;
  bool mayPutBranchOutOfRange() const;
  bool putsLiteralBesideFrameIndex() const;
  bool putsImmediateBesideExec() const;
  bool startsExecSequence() const;
  bool exposesSnapshot() const;
  bool movesHalvesThatMayOverlap() const;
  bool copiesBetweenAgprs() const;
  bool copiesUndefined() const;

private:
  Bank bankOf(const MachineOperand &MO) const {
    return mirfix::bankOf(MO, MRI);
  }
  /// Whether the old instruction is the same kind of read in that operand.
  bool hadSourceIn(unsigned Index, Bank From) const {
    return New.Opcode == Old.getOpcode() && Index < Old.getNumOperands() &&
           bankOf(Old.getOperand(Index)) == From;
  }
  bool holdsExec(const MachineOperand &MO) const;

  const Draft &New;
  const MachineInstr &Old;
  Point P;
  Analyses &Facts;
  const MachineRegisterInfo &MRI;
};

} // namespace

bool Replacement::readsPerLaneRegister() const {
  return any_of(New.Operands, [&](const MachineOperand &MO) {
    return MO.isReg() && !Facts.Pipeline.mayRead(MO.getReg());
  });
}

bool Replacement::dropsNeededRead() const {
  return any_of(Old.all_uses(), [&](const MachineOperand &Was) {
    return Facts.Pipeline.needsReaders(Was.getReg()) &&
           none_of(New.Operands, [&](const MachineOperand &MO) {
             return MO.isReg() && MO.getReg() == Was.getReg();
           });
  });
}

/// Nothing may be left to expand it.
bool Replacement::turnsRealIntoPseudo() const {
  return Facts.Pipeline.isLate() && traitsOf(Old).RealAlu &&
         !traitsOf(New.Opcode).RealAlu;
}

bool Replacement::mayPutBranchOutOfRange() const {
  return !Facts.Pipeline.mayGrow() &&
         (New.desc().getSize() > Old.getDesc().getSize() ||
          countLiterals(New.desc(), New.Operands) >
              countLiterals(Old.getDesc(), operandsOf(Old)));
}

/// prologepilog may turn the frame index into a literal, without looking for
/// another.
bool Replacement::putsLiteralBesideFrameIndex() const {
  return any_of(New.Operands, [](auto &MO) { return MO.isFI(); }) &&
         countLiterals(New.desc(), New.Operands) > 1;
}

bool Replacement::holdsExec(const MachineOperand &MO) const {
  WordRange Words = Facts.Defs.wordsOf(MO);
  if (!Words.Count || !MO.isUse())
    return false;
  DefId D = Facts.Defs.reaching(Words.First, P);
  for (unsigned Steps = 0; D && Steps < MaxCopySteps; ++Steps) {
    if (Facts.Defs[D].Word == word::ExecLo)
      return true;
    D = copiedValue(Facts.Defs, D).def();
  }
  return false;
}

/// si-optimize-exec-masking turns an operation on a copy of EXEC into
/// S_*_SAVEEXEC, and takes the other operand to be a register.
bool Replacement::putsImmediateBesideExec() const {
  auto IsImmediate = [](const MachineOperand &MO) { return !MO.isReg(); };
  return Facts.Pipeline.hasLoweredControlFlow() &&
         hasFormat(New.desc(), SOP2) && any_of(New.Operands, IsImmediate) &&
         any_of(New.Operands, [&](auto &MO) { return holdsExec(MO); });
}

/// That pass starts from a move of a register to EXEC, and takes what comes
/// before it for the work of si-lower-control-flow.
bool Replacement::startsExecSequence() const {
  return traitsOf(New.Opcode).Move && !traitsOf(Old).Move &&
         New.Operands[1].isReg() &&
         Facts.Defs.wordsOf(New.Operands[0]).contains(word::ExecLo);
}

/// A VGPR that takes an SGPR in a loop keeps, for each lane, the value of that
/// lane's last iteration. si-fold-operands would read the SGPR after the loop.
bool Replacement::exposesSnapshot() const {
  bool OnlyMoves =
      traitsOf(New.Opcode).Move || !isTargetSpecificOpcode(New.Opcode);
  if (!OnlyMoves || !Facts.Pipeline.mayOptimizeSsa() ||
      !Facts.Order.blockAt(P).InCycle)
    return false;
  const MachineOperand &Result = New.Operands.front();
  if (!isVector(bankOf(Result)) || !Result.getReg().isVirtual())
    return false;
  auto IsNewSnapshot = [&](const auto &Operand) {
    const auto &[Index, MO] = Operand;
    return bankOf(MO) == Bank::Scalar && MO.getReg().isVirtual() &&
           !hadSourceIn(Index, Bank::Scalar) &&
           Facts.Defs.repeats(
               Facts.Defs.reaching(Facts.Defs.wordsOf(MO).First, P));
  };
  return any_of(enumerate(New.Operands), IsNewSnapshot) &&
         any_of(MRI.use_nodbg_instructions(Result.getReg()),
                [&](const MachineInstr &User) {
                  return User.getParent() != Old.getParent();
                });
}

/// A 64-bit move pseudo becomes two moves, low half first. Unlike a COPY it
/// does so even if the first overwrites the source of the second, and the
/// allocator does not keep the two apart.
bool Replacement::movesHalvesThatMayOverlap() const {
  if (!traitsOf(New.Opcode).Move || traitsOf(New.Opcode).RealAlu ||
      New.Opcode == TargetOpcode::COPY)
    return false;
  const MachineOperand &Result = New.Operands[0], &Source = New.Operands[1];
  if (!isVector(bankOf(Source)))
    return false;
  if (Source.getReg().isVirtual() || Result.getReg().isVirtual())
    return !hadSourceIn(1, bankOf(Source));
  return Facts.Defs.wordsOf(Result).First ==
         Facts.Defs.wordsOf(Source).First + 1;
}

/// gfx908 needs a spare VGPR for that, which may not have been set aside.
bool Replacement::copiesBetweenAgprs() const {
  return New.Opcode == TargetOpcode::COPY &&
         New.Operands[0].getReg().isPhysical() &&
         bankOf(New.Operands[0]) == Bank::Agpr &&
         bankOf(New.Operands[1]) != Bank::Vgpr &&
         !hadSourceIn(1, bankOf(New.Operands[1]));
}

/// It would end as a KILL, which si-post-ra-bundler deletes behind a load.
bool Replacement::copiesUndefined() const {
  return New.Opcode == TargetOpcode::COPY && New.Operands[1].isUndef() &&
         !Old.isCopy();
}

bool suitsLaterPasses(const Draft &D, Point P, Analyses &Facts) {
  Replacement R(D, P, Facts);
  return !Facts.Pipeline.isPinned(*Facts.Order.at(P)) &&
         !R.readsPerLaneRegister() && !R.dropsNeededRead() &&
         !R.turnsRealIntoPseudo() && !R.mayPutBranchOutOfRange() &&
         !R.putsLiteralBesideFrameIndex() && !R.putsImmediateBesideExec() &&
         !R.startsExecSequence() && !R.exposesSnapshot() &&
         !R.movesHalvesThatMayOverlap() && !R.copiesBetweenAgprs() &&
         !R.copiesUndefined();
}

} // namespace mirfix
