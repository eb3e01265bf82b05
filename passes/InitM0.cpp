// Writes $m0 directly, and only when it changes.
//
// A write is deleted only if $m0 holds the same value on every path. A call or
// inline assembly counts as a write of an unknown value.

#include "passes/PassTable.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

/// The source of a plain write to $m0.
static const MachineOperand *sourceOfM0(const MachineInstr &MI) {
  const MachineOperand *Source = nullptr;
  if (traitsOf(MI).Steers == Control::InitM0)
    Source = &MI.getOperand(0);
  else if (traitsOf(MI).Move && traitsOf(MI).Pure &&
           MI.getOperand(0).getReg() == specialRegisters().M0)
    Source = &MI.getOperand(1);
  return Source && hasOnlyDeclaredOperands(MI) ? Source : nullptr;
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand *Source = sourceOfM0(MI);
  if (!Source || isRealSelfMove(MI))
    return;

  MCRegister M0 = specialRegisters().M0;
  if (R.values().rewritesSameValue(physicalWords(M0), P) &&
      R.eraseRepeatedWrite(P, M0, 0, "delete this write of what $m0 holds"))
    return;

  MachineOperand Result = MachineOperand::CreateReg(M0, /*isDef=*/true);
  std::optional<Draft> Direct;
  if (auto Bits = R.values().constant(*Source, R.lanes().siteAt(P)))
    Direct = draftMove(R, P, Result, *Bits);
  else if (traitsOf(MI).Steers == Control::InitM0)
    Direct = draftCopy(R, P, Result, *Source);
  if (Direct)
    R.replace(P, *Direct, "write $m0 directly with S_MOV_B32");
}

extern const RewritePass InitM0 = {
    {"init-m0", "Write $m0 directly, and only when it changes",
     R"(`SI_INIT_M0`, and a copy to `$m0` of a known constant, become `$m0 = S_MOV_B32`.
A write of the value that `$m0` already holds on every path is deleted. Calls
and inline assembly count as changing `$m0`.
)",
     R"(%0:sreg_32 = S_MOV_B32 -1
$m0 = COPY %0
S_SENDMSG 1, implicit $exec, implicit $m0
SI_INIT_M0 -1, implicit-def $m0
S_SENDMSG 1, implicit $exec, implicit $m0
S_ENDPGM 0
)",
     R"($m0 = S_MOV_B32 -1
S_SENDMSG 1, implicit $exec, implicit $m0
S_SENDMSG 1, implicit $exec, implicit $m0
S_ENDPGM 0
)"},
    visit};

} // namespace mirfix
