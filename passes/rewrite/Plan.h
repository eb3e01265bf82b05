// What a change will replace and remove, and so a view of the function as it
// will be.

#ifndef MIRFIX_PASSES_REWRITE_PLAN_H
#define MIRFIX_PASSES_REWRITE_PLAN_H

#include "passes/analysis/ProgramOrder.h"
#include "passes/rewrite/Draft.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mirfix {

/// An instruction or a draft.
struct InstrView {
  unsigned Opcode;
  ArrayRef<MachineOperand> Operands;
};

/// An empty plan shows the function as it is.
struct Plan {
  struct Replacement {
    Point At;
    Draft New;
  };
  SmallMapVector<const MachineInstr *, Replacement, 1> Replacements;
  /// Every reader of the first register will read the second.
  SmallMapVector<Register, Register, 2> Renames;
  SmallSetVector<Point, 2> Erased;
  SmallVector<std::pair<MachineBasicBlock *, MachineBasicBlock *>, 1> Edges;
  SmallVector<MachineBasicBlock *, 1> Blocks;

  InstrView view(const MachineInstr &MI) const {
    const auto *Found = Replacements.find(&MI);
    if (Found == Replacements.end())
      return {MI.getOpcode(), operandsOf(MI)};
    return {Found->second.New.Opcode, Found->second.New.Operands};
  }

  /// The register that this operand will read.
  Register registerOf(const MachineOperand &Use) const {
    Register Renamed = Renames.lookup(Use.getReg());
    return Renamed ? Renamed : Use.getReg();
  }

  /// The one instruction that will define what this operand reads, if any.
  std::optional<InstrView> definitionOf(const MachineOperand &Use,
                                        const MachineRegisterInfo &MRI) const {
    if (!Use.isReg() || !Use.getReg().isVirtual())
      return std::nullopt;
    const MachineOperand *Only = MRI.getOneDef(registerOf(Use));
    return Only ? std::optional(view(*Only->getParent())) : std::nullopt;
  }
};

} // namespace mirfix

#endif
