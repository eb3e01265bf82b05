// Removes a computation that an earlier instruction has made already.
//
// Expressions finds the earlier one, with EXEC, $mode and SCC taken into
// account. This file gets each of its results to the readers of the later one.

#include "passes/PassTable.h"
#include "passes/rewrite/Change.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

static bool makesConstant(const MachineInstr &MI) {
  return MI.isImplicitDef() || (traitsOf(MI).Move && !MI.getOperand(1).isReg());
}

/// Whether the register still holds what Earlier wrote, in the lanes at P.
static bool stillHolds(Rewriter &R, Point Earlier, const MachineOperand &Result,
                       Point P) {
  WordRange Words = R.defs().wordsOf(Result);
  return all_of(Words.words(), [&](unsigned Word) {
    DefId D = R.defs().reaching(Word, P);
    return D && D == R.defs().madeAt(Earlier, Word) &&
           R.lanes().wrote(D, R.lanes().activeAt(P)) &&
           R.defs()[D].Kind == Def::Result;
  });
}

/// Whether some use takes the result around a loop, without a PHI. The verifier
/// rules that out, but only if the function tracks liveness.
static bool isReadBeforeWritten(Rewriter &R, Point P, Register Reg) {
  if (R.MRI.tracksLiveness() || !R.order().blockAt(P).InCycle)
    return false;
  return any_of(R.MRI.use_nodbg_operands(Reg), [&](const MachineOperand &Use) {
    Point At = R.order().pointOf(*Use.getParent());
    std::optional<Site> Read =
        At == NoPoint ? std::nullopt : R.lanes().siteOf(Use, At);
    return Read && !R.order().dominates(P + 1, Read->At);
  });
}

/// Whether Kept can stand for Dropped everywhere. In a loop, a lane that has
/// left keeps the value of its last iteration, which must be the same for both.
static bool isInterchangeable(Rewriter &R, Point Earlier,
                              const MachineOperand &Kept, Point P,
                              const MachineOperand &Dropped) {
  if (!R.defs().isAssignedOnce(Kept.getReg()) ||
      !R.defs().isAssignedOnce(Dropped.getReg()) ||
      R.bankOf(Kept) == Bank::Unknown ||
      isReadBeforeWritten(R, P, Dropped.getReg()))
    return false;
  const Block &First = R.order().blockAt(Earlier),
              &Second = R.order().blockAt(P);
  // `implicit $exec` tells llc that a copy in a loop is a snapshot.
  if (Second.InCycle &&
      R.at(P).getNumOperands() > R.at(Earlier).getNumOperands())
    return false;
  return !isVector(R.bankOf(Kept)) || makesConstant(R.at(P)) ||
         !First.InCycle || !Second.InCycle ||
         (&First == &Second &&
          R.lanes().activeAt(Earlier) == R.lanes().activeAt(P));
}

/// Deletes the instruction at P, if every result can be had from Earlier's.
static bool merge(Rewriter &R, Point Earlier, Point P) {
  Change C(R, P);
  for (auto [Kept, Dropped] :
       zip_equal(R.at(Earlier).all_defs(), R.at(P).all_defs())) {
    if (isInterchangeable(R, Earlier, Kept, P, Dropped)) {
      if (!C.rename(Dropped.getReg(), Kept.getReg()))
        return false;
      continue;
    }
    if (R.isUnread(P, Dropped))
      continue;
    // Later lowering assumes that SCC is not carried from block to block.
    bool CarriesScc = Dropped.getReg() == specialRegisters().Scc &&
                      &R.order().blockAt(Earlier) != &R.order().blockAt(P);
    if (!isSameRegister(Kept, Dropped) || Dropped.isUndef() || CarriesScc ||
        !stillHolds(R, Earlier, Kept, P) ||
        !C.keepEarlierValue(P, Dropped.getReg(), Dropped.getSubReg()))
      return false;
  }
  C.erase(P);
  C.keepCommonFlags(Earlier, P);
  return C.commit("reuse an earlier " + opcodeName(R.at(Earlier)));
}

/// Turns the instruction at P into a copy of Earlier's first result.
static bool copy(Rewriter &R, Point Earlier, Point P) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &Result = *MI.all_defs().begin();
  const MachineOperand &Held = *R.at(Earlier).all_defs().begin();
  // These are no more than copies themselves.
  if (traitsOf(MI).Move || !isTargetSpecificOpcode(MI.getOpcode()) ||
      (Held.getReg().isPhysical() && Result.getReg().isVirtual()) ||
      isSameRegister(Held, Result) || R.bankOf(Result) == Bank::Unknown ||
      traitsOf(MI).KeepsPartOfResult || MI.mayLoad() ||
      !stillHolds(R, Earlier, Held, P) || !R.areOtherResultsUnread(P, &Result))
    return false;
  std::optional<MachineOperand> Source =
      R.defs().operandFor(R.defs().wordsOf(Held));
  std::optional<Draft> Copy =
      Source ? draftCopy(R, P, Result, *Source) : std::nullopt;
  Change C(R, P);
  C.keepCommonFlags(Earlier, P);
  return Copy && C.replace(P, *Copy) &&
         C.commit("copy the result of an earlier " + opcodeName(R.at(Earlier)));
}

/// Keeping a value across a call costs a callee-saved register, and so scratch
/// memory. Within a block llc will do that anyway, and a constant it remakes.
static bool spansCall(Rewriter &R, Point Earlier, Point P) {
  // Every call clobbers the mode, and little else does.
  return !makesConstant(R.at(P)) &&
         &R.order().blockAt(Earlier) != &R.order().blockAt(P) &&
         R.defs().reaching(word::Mode, Earlier) !=
             R.defs().reaching(word::Mode, P);
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  auto IsInvariant = [](const MachineMemOperand *Access) {
    return Access->isInvariant();
  };
  if ((MI.isImplicitDef() &&
       !R.defs().isAssignedOnce(MI.getOperand(0).getReg())) ||
      !R.isRemovable(P) || !hasOnlyDeclaredOperands(MI) ||
      (MI.mayLoad() && !all_of(MI.memoperands(), IsInvariant)))
    return;
  R.expressions().reuseOrRemember(P, [&](Point Earlier) {
    return !spansCall(R, Earlier, P) &&
           (merge(R, Earlier, P) || copy(R, Earlier, P));
  });
}

extern const RewritePass Cse = {
    {"cse", "Remove repeated computations",
     R"(Removes a pure instruction or invariant load that repeats one that dominates it,
also with its sources commuted. The earlier one must have had the same `$mode`
and SCC, and have written all the lanes of the later one. A compare, a carry or
a read of other lanes needs the very same EXEC. Only a constant is carried into
another block past a call.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:vgpr_32 = COPY $vgpr1
%2:vgpr_32 = V_SUB_U32_e32 %0, %1, implicit $exec
%3:vgpr_32 = V_SUBREV_U32_e32 %1, %0, implicit $exec
S_ENDPGM 0, implicit %2, implicit %3
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:vgpr_32 = COPY $vgpr1
%2:vgpr_32 = V_SUB_U32_e32 %0, %1, implicit $exec
S_ENDPGM 0, implicit %2, implicit %2
)"},
    visit};

} // namespace mirfix
