// Removes the implicit operands that an earlier rewrite left behind.
//
// Most extra operands mean something: a super-register carries liveness, `$m0`
// means GPR indexing, and one `$exec` on a COPY marks a snapshot for each lane.
// So only the two kinds that can't mean anything go.

#include "passes/PassTable.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  if (hasOnlyDeclaredOperands(MI) ||
      !(MI.isCopy() || isTargetSpecificOpcode(MI.getOpcode())))
    return;

  Draft Stripped(MI);
  Stripped.Operands.truncate(MI.getNumExplicitOperands());
  SmallVector<Register, 2> ExecReads;
  for (const MachineOperand &MO : MI.implicit_operands()) {
    if (isExecUse(MO)) {
      if (is_contained(ExecReads, MO.getReg()))
        continue;
      ExecReads.push_back(MO.getReg());
    }
    // No move writes SCC. If something reads it, the test wants it defined.
    if (traitsOf(MI).Move && MO.isReg() && MO.isDef() &&
        MO.getReg() == specialRegisters().Scc && R.isUnread(P, MO))
      continue;
    Stripped.Operands.push_back(detached(MO));
  }
  if (Stripped.Operands.size() < MI.getNumOperands())
    R.replace(P, Stripped, "remove leftover implicit operands");
}

extern const RewritePass StripImplicit = {
    {"strip-implicit", "Remove leftover implicit operands",
     R"(Removes an `implicit-def $scc` that nothing reads from a move or copy, and a
repeated `implicit $exec`. All other implicit operands stay, as they carry
liveness, GPR indexing or a dependence on EXEC.
)",
     R"(%0:sreg_32 = S_MOV_B32 1, implicit-def dead $scc
%1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec, implicit $exec
S_ENDPGM 0, implicit %1
)",
     R"(%0:sreg_32 = S_MOV_B32 1
%1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec
S_ENDPGM 0, implicit %1
)"},
    visit};

} // namespace mirfix
