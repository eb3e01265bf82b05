#include "passes/analysis/Analyses.h"

namespace mirfix {

/// Fresh analyses may know more than kept ones, but never something else.
static StringRef compareUse(const MachineOperand &Use, Analyses &Kept,
                            Point Was, Analyses &Fresh, Point Is) {
  WordRange Old = Kept.Defs.wordsOf(Use), New = Fresh.Defs.wordsOf(Use);
  if (Old.Count != New.Count)
    return "the size of a register";
  std::optional<Site> OldSite = Kept.Exec.siteOf(Use, Was),
                      NewSite = Fresh.Exec.siteOf(Use, Is);
  if (!OldSite || !NewSite || Use.isUndef())
    return {};
  for (auto [OldWord, NewWord] : zip(Old.words(), New.words())) {
    const MachineInstr *OldWriter =
        Kept.Defs.writerOf(Kept.Defs.reaching(OldWord, OldSite->At));
    const MachineInstr *NewWriter =
        Fresh.Defs.writerOf(Fresh.Defs.reaching(NewWord, NewSite->At));
    if (OldWriter && NewWriter && OldWriter != NewWriter)
      return "the write that a use reads";
    Value OldValue = Kept.Held.heldAt(OldWord, *OldSite),
          NewValue = Fresh.Held.heldAt(NewWord, *NewSite);
    if (OldValue.isConstant() && NewValue.isConstant() &&
        !OldValue.isSame(NewValue))
      return "the constant that a use reads";
  }
  return {};
}

/// A scalar result that is taken for unread can be dropped, so it must be.
static StringRef compareResult(const MachineOperand &Result, Analyses &Kept,
                               Point Was, Analyses &Fresh, Point Is) {
  // No pass asks about a reserved register.
  Register Reg = Result.getReg();
  if (!Kept.Live || Kept.Defs.isAssignedOnce(Reg) ||
      (Reg.isPhysical() && Kept.MF.getRegInfo().isReserved(Reg)))
    return {};
  // Code that has just become unreachable counts as reading all that it names.
  if (Fresh.Order.blocks().size() < Fresh.MF.size())
    return {};
  for (auto [OldWord, NewWord] : zip(Kept.Defs.wordsOf(Result).words(),
                                     Fresh.Defs.wordsOf(Result).words())) {
    DefId Old = Kept.Defs.madeAt(Was, OldWord),
          New = Fresh.Defs.madeAt(Is, NewWord);
    if (!Old || !New)
      return "the results of an instruction";
    if (!isVector(Fresh.Defs.bankOfWord(NewWord)) && !Kept.Live->isRead(Old) &&
        Fresh.liveness().isRead(New))
      return "whether a result is read";
  }
  return {};
}

std::optional<std::string> findStaleFact(Analyses &Kept) {
  Analyses Fresh(Kept.MF, Kept.Exec.wordsPerMask() == 1, {});
  for (Point Is : seq(Fresh.Order.numPoints())) {
    const MachineInstr *MI = Fresh.Order.at(Is);
    if (!MI)
      continue;
    Point Was = Kept.Order.pointOf(*MI);
    StringRef Stale = Was == NoPoint ? "whether an instruction is reached" : "";
    for (const MachineOperand &MO : MI->operands())
      if (Stale.empty() && MO.isReg())
        Stale =
            (MO.isDef() ? compareResult : compareUse)(MO, Kept, Was, Fresh, Is);
    if (!Stale.empty()) {
      std::string Message = (Stale + ", at ").str();
      raw_string_ostream(Message) << *MI;
      return Message;
    }
  }
  return std::nullopt;
}

} // namespace mirfix
