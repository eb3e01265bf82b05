#include "passes/rewrite/DebugValues.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

SmallVector<MachineOperand *, 2>
DebugValues::usesOf(Point P, const MachineOperand &Result) {
  SmallVector<MachineOperand *, 2> Uses;
  if (Defs.isAssignedOnce(Result.getReg())) {
    for (MachineOperand &MO : MRI.use_operands(Result.getReg()))
      if (MO.getParent()->isDebugValue())
        Uses.push_back(&MO);
    return Uses;
  }

  if (!ByWriter) {
    ByWriter.emplace();
    for (auto [MI, At] : Order.debugInstructions())
      for (MachineOperand &MO : MI->operands())
        for (unsigned Word : Defs.wordsOf(MO).words())
          if (const Def &Write = Defs[Defs.reaching(Word, At)];
              Write.hasInstruction() && MI->isDebugValue())
            (*ByWriter)[Write.at()].push_back(&MO);
  }
  for (MachineOperand *MO : ByWriter->lookup(P))
    if (Defs.wordsOf(*MO).overlaps(Defs.wordsOf(Result)))
      Uses.push_back(MO);
  return Uses;
}

void DebugValues::salvage(MachineOperand &Use,
                          const MachineInstr &Definition) const {
  if (!Use.isReg())
    return;
  if (traitsOf(Definition).Move && !Use.getSubReg() &&
      Defs.isAssignedOnce(Use.getReg())) {
    const MachineOperand &Source = Definition.getOperand(1);
    if (Source.isImm())
      return Use.ChangeToImmediate(Source.getImm());
    if (Source.isReg() && Defs.isAssignedOnce(Source.getReg())) {
      Use.setReg(Source.getReg());
      return Use.setSubReg(Source.getSubReg());
    }
  }
  Use.setReg(Register());
  Use.setSubReg(0);
}

} // namespace mirfix
