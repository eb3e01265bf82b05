#include "tool/interpreter/RegisterKinds.h"

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Registers.h"

#include "llvm/CodeGen/RegisterBank.h"

namespace mirfix {
namespace {

using enum RegisterKind;

RegisterKind declaredKind(Register Reg, const MachineRegisterInfo &MRI) {
  bool IsTruth = MRI.getType(Reg) == LLT::scalar(1);
  if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg)) {
    if (Class->getNumRegs() == 0)
      return LaneBits;
    return bankOf(*Class) != Bank::Scalar ? Vector
           : IsTruth                      ? Condition
                                          : Scalar;
  }
  const RegisterBank *Generic = MRI.getRegBankOrNull(Reg);
  StringRef Name = Generic ? Generic->getName() : "";
  return Name == "VCC" ? Condition : Name == "SGPR" ? Scalar : Vector;
}

bool isConstant(const MachineInstr &MI) {
  using namespace TargetOpcode;
  return is_contained<unsigned>(
      {G_CONSTANT, G_FCONSTANT, G_IMPLICIT_DEF, G_FRAME_INDEX, G_GLOBAL_VALUE},
      MI.getOpcode());
}

/// The masks that the control-flow intrinsics pass on are read while no lane is
/// active, so they and the PHIs that carry them belong to the wave.
void findScalarsWithoutBank(const MachineFunction &MF,
                            std::vector<RegisterKind> &Kinds) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<const MachineInstr *> Work;
  auto MakeScalar = [&](const MachineOperand &MO) {
    if (!MO.isReg() || !MO.getReg().isVirtual() ||
        !MRI.getRegClassOrRegBank(MO.getReg()).isNull() ||
        std::exchange(Kinds[MO.getReg().virtRegIndex()], Scalar) == Scalar)
      return;
    for (const MachineInstr &Def : MRI.def_instructions(MO.getReg()))
      if (Def.isPHI() || Def.isCopy())
        Work.push_back(&Def);
  };
  auto MakeMasksScalar = [&](const MachineInstr &MI) {
    for (const MachineOperand &MO : MI.explicit_operands())
      if (MO.isReg() && MRI.getType(MO.getReg()) != LLT::scalar(1))
        MakeScalar(MO);
  };
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (isConstant(MI))
        MakeScalar(MI.getOperand(0));
      else if (isStructured(steeringOf(MI)) ||
               (MI.isPHI() &&
                Kinds[MI.getOperand(0).getReg().virtRegIndex()] == Scalar))
        MakeMasksScalar(MI);
  while (!Work.empty())
    MakeMasksScalar(*Work.pop_back_val());
}

/// Whether MI's first result is in each lane a function of that lane's sources.
bool worksLaneByLane(const MachineInstr &MI) {
  const Semantics *S = semanticsOf(MI.getOpcode());
  return S ? !S->IsVector && S->Result != ValueType::None
           : MI.isCopy() || MI.isPHI() || MI.isRegSequence() ||
                 MI.isInsertSubreg();
}

void followVectors(const MachineFunction &MF,
                   std::vector<RegisterKind> &Kinds) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<Register> Work;
  auto Promote = [&](const MachineInstr &User) {
    if (!worksLaneByLane(User))
      return;
    Register Result = User.getOperand(0).getReg();
    if (Result.isVirtual() && Kinds[Result.virtRegIndex()] == Scalar &&
        !MRI.getType(Result).isValid()) {
      Kinds[Result.virtRegIndex()] = Vector;
      Work.push_back(Result);
    }
  };
  auto IsVector = [&](const MachineOperand &MO) {
    return MO.getReg().isVirtual() ? Kinds[MO.getReg().virtRegIndex()] == Vector
                                   : isVector(bankOf(MO.getReg(), MRI));
  };
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (any_of(MI.all_uses(), IsVector))
        Promote(MI);
  while (!Work.empty())
    for (const MachineInstr &User :
         MRI.use_nodbg_instructions(Work.pop_back_val()))
      Promote(User);
}

} // namespace

std::vector<RegisterKind> findRegisterKinds(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  std::vector<RegisterKind> Kinds(MRI.getNumVirtRegs());
  bool AnyWithoutBank = false;
  for (auto [Index, Kind] : enumerate(Kinds)) {
    Register Reg = Register::index2VirtReg(Index);
    Kind = declaredKind(Reg, MRI);
    AnyWithoutBank |=
        MRI.getRegClassOrRegBank(Reg).isNull() && MRI.getType(Reg).isValid();
  }
  if (AnyWithoutBank)
    findScalarsWithoutBank(MF, Kinds);
  if (MRI.isSSA())
    followVectors(MF, Kinds);
  return Kinds;
}

} // namespace mirfix
