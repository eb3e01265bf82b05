// Puts each constant in the bank that its users want: an SGPR, unless one of
// them needs a VGPR and none needs an SGPR.
//
// A constant is the same in every lane, so the only lane rule is that a V_MOV
// must run with all the lanes that read it.

#include "passes/PassTable.h"
#include "passes/isa/Opcodes.h"
#include "passes/rewrite/Change.h"
#include "passes/rewrite/Moves.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

/// The constant that a plain move gives to all of a virtual register.
static std::optional<uint64_t> movedConstant(Rewriter &R, Point P) {
  const MachineInstr *MI = P == NoPoint ? nullptr : R.order().at(P);
  if (!MI || !traitsOf(*MI).Move || !traitsOf(*MI).Pure ||
      !hasOnlyDeclaredOperands(*MI) || R.order().blockAt(P).CutOff)
    return std::nullopt;
  const MachineOperand &Result = MI->getOperand(0);
  if (!Result.getReg().isVirtual() || Result.getSubReg())
    return std::nullopt;
  return R.values().constant(R.defs().wordsOf(Result),
                             {P + 1, R.lanes().activeAt(P)});
}

/// Null if the operand's class is unknown.
static const TargetRegisterClass *classOfOperand(const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  return MI.getMF()->getSubtarget().getInstrInfo()->getRegClass(
      MI.getDesc(), Use.getOperandNo());
}

/// The class that a register of one or two words would have in bank B.
static const TargetRegisterClass *classIn(Bank B, Rewriter &R, Register Reg) {
  const TargetInstrInfo &TII = *R.MF.getSubtarget().getInstrInfo();
  unsigned Move = *moveOpcodeFor(B, R.defs().wordsOf(Reg));
  return TII.getRegClass(TII.get(Move), 0);
}

static bool moveConstant(Rewriter &R, Change &C, Point P, uint64_t Bits) {
  std::optional<Draft> Move = draftMove(R, P, R.at(P).getOperand(0), Bits);
  return Move && C.replace(P, *Move);
}

/// Whether the use is of a vector ALU source, and reads a constant there.
static bool mayTakeScalar(Rewriter &R, const MachineOperand &Use) {
  const MachineInstr &User = *Use.getParent();
  if (!traitsOf(User).RealAlu || Use.isImplicit() || Use.isTied())
    return false;
  Point P = R.order().pointOf(User);
  return P != NoPoint && R.values().constant(Use, R.lanes().siteAt(P));
}

/// The SGPR that the instruction at P copies, if it can take the copy's place.
static Register copiedScalar(Rewriter &R, Point P) {
  const MachineOperand &Source = R.at(P).getOperand(1);
  return R.bankOf(Source) == Bank::Scalar && !Source.getSubReg() &&
                 R.defs().isAssignedOnce(Source.getReg()) &&
                 R.defs().isAssignedOnce(R.at(P).getOperand(0).getReg())
             ? Source.getReg()
             : Register();
}

static void moveToScalar(Rewriter &R, Point P, Register Reg) {
  if (R.MRI.use_nodbg_empty(Reg) ||
      !all_of(R.MRI.use_nodbg_operands(Reg),
              [&](const MachineOperand &Use) { return mayTakeScalar(R, Use); }))
    return;
  // Checking a draft reorders the lists of uses, so take copies of them first.
  SmallSetVector<const MachineInstr *, 8> Users(
      from_range, make_pointer_range(R.MRI.use_nodbg_instructions(Reg)));
  auto Writers = to_vector(make_pointer_range(R.MRI.def_instructions(Reg)));

  Change C(R, P);
  Register Scalar = copiedScalar(R, P);
  if (Scalar) {
    C.erase(P);
  } else {
    SmallVector<std::pair<Point, uint64_t>> Moves;
    for (const MachineInstr *Writer : Writers) {
      Point At = R.order().pointOf(*Writer);
      std::optional<uint64_t> Bits = movedConstant(R, At);
      if (!Bits)
        return;
      Moves.emplace_back(At, *Bits);
    }
    if (!C.setClass(Reg, classIn(Bank::Scalar, R, Reg)))
      return;
    for (auto [At, Bits] : Moves)
      if (!moveConstant(R, C, At, Bits))
        return;
  }
  for (const MachineInstr *User : Users) {
    Draft D(*User);
    for (MachineOperand &MO : D.Operands)
      if (Scalar && MO.isReg() && is_contained({Reg, Scalar}, MO.getReg())) {
        MO.setReg(Scalar);
        MO.setIsKill(false);
      }
    if (!C.replace(R.order().pointOf(*User), D, Freedom::Commute))
      return;
  }
  C.commit("keep this constant in an SGPR");
}

/// Whether MI copies a whole register to a VGPR whose users all have a known
/// class. moveToScalar has left it, so one of them needs the VGPR.
static bool isNeededCopy(Rewriter &R, const MachineInstr &MI) {
  if (!MI.isFullCopy() || !movedConstant(R, R.order().pointOf(MI)))
    return false;
  Register Copy = MI.getOperand(0).getReg();
  return R.bankOf(MI.getOperand(0)) == Bank::Vgpr &&
         !R.MRI.use_nodbg_empty(Copy) &&
         all_of(R.MRI.use_nodbg_operands(Copy), classOfOperand);
}

/// An operand of 16 bits takes a whole SGPR, but only half a VGPR, or only one
/// of the first 128.
static bool takesAnyVgpr(Rewriter &R, const MachineOperand &Use,
                         const TargetRegisterClass &Class) {
  WordRange Words = R.defs().wordsOf(Use);
  return !Words.Half && Words.Count <= 2 &&
         Class.contains(physicalRegister({word::Agpr0 - 2, Words.Count}));
}

static void moveToVector(Rewriter &R, Point P, Register Reg, uint64_t Bits) {
  SmallVector<Point> Copies;
  bool ReadDirectly = false, CanBeShared = true;
  for (const MachineOperand &Use : R.MRI.use_nodbg_operands(Reg)) {
    const MachineInstr &User = *Use.getParent();
    Point At = R.order().pointOf(User);
    const TargetRegisterClass *Class = classOfOperand(Use);
    if (isNeededCopy(R, User)) {
      Copies.push_back(At);
      CanBeShared &= R.defs().isAssignedOnce(User.getOperand(0).getReg());
    } else if (Class && takesAnyVgpr(R, Use, *Class) && At != NoPoint &&
               traitsOf(User).RealAlu && traitsOf(User).ReadsOwnLanes) {
      ReadDirectly = true;
    } else {
      return;
    }
    CanBeShared &=
        R.lanes().includes(R.lanes().activeAt(P), R.lanes().activeAt(At));
  }
  if (Copies.empty())
    return;

  Change C(R, P);
  if (ReadDirectly && CanBeShared) {
    if (!C.setClass(Reg, classIn(Bank::Vgpr, R, Reg)) ||
        !moveConstant(R, C, P, Bits))
      return;
    for (Point Copy : Copies) {
      if (!C.rename(R.at(Copy).getOperand(0).getReg(), Reg))
        return;
      C.erase(Copy);
    }
  } else if (!all_of(Copies,
                     [&](Point At) { return moveConstant(R, C, At, Bits); })) {
    return;
  }
  C.commit("keep this constant in a VGPR, which a user needs");
}

/// An SGPR that takes a constant from a VGPR gets its own move.
static void moveScalarReader(Rewriter &R, Point P) {
  const MachineInstr *MI = R.order().at(P);
  if (!MI ||
      !(MI->isCopy() || MI->getOpcode() == commonOpcodes().ReadFirstLane) ||
      !hasOnlyDeclaredOperands(*MI) || R.order().blockAt(P).CutOff)
    return;
  const MachineOperand &Result = MI->getOperand(0), &Source = MI->getOperand(1);
  if (R.bankOf(Result) != Bank::Scalar || !isVector(R.bankOf(Source)) ||
      !Source.getReg().isVirtual() ||
      R.defs().wordsOf(Result).Count != R.defs().wordsOf(Source).Count)
    return;
  Change C(R, P);
  // With no lane active it reads lane 0, so ask about all lanes.
  if (std::optional<uint64_t> Bits = R.values().constant(Source, {P, {}});
      Bits && moveConstant(R, C, P, *Bits))
    C.commit("keep this constant in an SGPR, which a user needs");
}

static void finish(Rewriter &R) {
  for (Point P : seq(R.order().numPoints()))
    moveScalarReader(R, P);
  for (Bank From : {Bank::Vgpr, Bank::Scalar}) {
    DenseSet<Register> Seen;
    for (Point P : seq(R.order().numPoints())) {
      std::optional<uint64_t> Bits = movedConstant(R, P);
      if (!Bits || R.bankOf(R.at(P).getOperand(0)) != From)
        continue;
      Register Reg = R.at(P).getOperand(0).getReg();
      if (From == Bank::Vgpr && Seen.insert(Reg).second)
        moveToScalar(R, P, Reg);
      else if (From == Bank::Scalar && R.defs().isAssignedOnce(Reg))
        moveToVector(R, P, Reg, *Bits);
    }
  }
}

extern const RewritePass ImmBank = {
    {"imm-bank", "Put each constant in the register bank that suits it",
     R"(A constant goes in a VGPR only if some user needs one even after commuting, and
no user needs an SGPR or has an unknown class. Otherwise it goes in an SGPR,
with its users commuted as needed and the constant-bus limit respected.
Allocated registers keep their bank.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:vgpr_32 = V_MOV_B32_e32 1000, implicit $exec
%2:vgpr_32 = V_ADD_U32_e32 %0, %1, implicit $exec
%3:sreg_32 = S_MOV_B32 2000
%4:vgpr_32 = COPY %3
DS_WRITE_B32_gfx9 %2, %4, 0, 0, implicit $exec
S_ENDPGM 0
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = S_MOV_B32 1000
%2:vgpr_32 = V_ADD_U32_e32 %1, %0, implicit $exec
%4:vgpr_32 = V_MOV_B32_e32 2000, implicit $exec
DS_WRITE_B32_gfx9 %2, %4, 0, 0, implicit $exec
S_ENDPGM 0
)"},
    nullptr,
    finish};

} // namespace mirfix
