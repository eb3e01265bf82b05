#include "passes/PassTable.h"

#include "passes/rewrite/Hazards.h"
#include "passes/rewrite/PassRunner.h"

namespace mirfix {

// Each row names the RewritePass that one file in this folder defines.
#define MIRFIX_PASSES(ROW)                                                     \
  ROW(StripImplicit)                                                           \
  ROW(InitM0)                                                                  \
  ROW(FoldKill)                                                                \
  ROW(ConstFold)                                                               \
  ROW(RematVmov)                                                               \
  ROW(JoinHalves)                                                              \
  ROW(FoldImm)                                                                 \
  ROW(CopyProp)                                                                \
  ROW(SinkSequence)                                                            \
  ROW(FoldClamp)                                                               \
  ROW(Cse)                                                                     \
  ROW(FoldBranch)                                                              \
  ROW(DropJump)                                                                \
  ROW(DropLifetimes)                                                           \
  ROW(Dce)                                                                     \
  ROW(ImmBank)

#define DECLARE(Pass) extern const RewritePass Pass;
MIRFIX_PASSES(DECLARE)

#define ADDRESS(Pass) &(Pass),
static const RewritePass *const Members[] = {MIRFIX_PASSES(ADDRESS)};

static const RewritePass Cleanup = {
    {"cleanup", "Run all the rewriting passes until nothing changes",
     R"(Each pass exposes work for the others, so this runs them in turn. A second run
changes nothing. It is the default.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = S_MOV_B32 3
%2:sreg_32 = S_LSHL_B32 %1, 2, implicit-def $scc
%3:vgpr_32 = COPY %2
%4:vgpr_32 = V_ADD_U32_e32 %0, %3, implicit $exec
S_ENDPGM 0, implicit %4
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%4:vgpr_32 = V_ADD_U32_e32 12, %0, implicit $exec
S_ENDPGM 0, implicit %4
)"},
    nullptr,
    nullptr,
    Members};

ArrayRef<const RewritePass *> rewritePasses() {
  static const RewritePass *const Table[] = {MIRFIX_PASSES(ADDRESS)
                                                 ADDRESS(Cleanup)};
  return Table;
}

/// Whether the operands say what each instruction reads and writes.
static bool isUnderstood(const MachineFunction &MF) {
  // Outside a bundle, GPR indexing can redirect any vector instruction. An
  // indexed move can reach any register, unless it names the tuple.
  auto Indexes = [](const MachineInstr &MI) {
    Control Steers = traitsOf(MI).Steers;
    return Steers == Control::IndexRegisters ||
           (Steers == Control::MoveIndexed && hasOnlyDeclaredOperands(MI));
  };
  return !MF.empty() && !MF.getProperties().hasFailsVerification() &&
         none_of(MF, [&](const MachineBasicBlock &MBB) {
           return any_of(MBB, Indexes);
         });
}

bool runPasses(MachineFunction &MF, ArrayRef<const RewritePass *> Passes,
               Gate &G, ArrayRef<const TargetSubtargetInfo *> AlsoFor,
               ArrayRef<std::string> NamedPasses) {
  if (Passes.empty() || !isUnderstood(MF))
    return false;
  RewriteContext Context = {AlsoFor, NamedPasses};
  PassRunner Runner(MF, G, Context);
  bool Changed = false;
  for (const RewritePass *Pass : Passes)
    if (Stage::isLate(MF) ? runWithoutNewHazards(MF, *Pass, G, Context)
                          : Runner.run(*Pass)) {
      G.passChanged(Pass->Help.Name);
      Changed = true;
    }
  return Changed;
}

} // namespace mirfix
