#include "passes/isa/GenericRoles.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {

static bool hasGenericName(unsigned Opcode) {
  return opcodeTable().getName(Opcode).starts_with("G_");
}

bool isGeneric(const MachineInstr &MI) {
  return remembered<hasGenericName>(MI.getOpcode());
}

Intrinsic::ID intrinsicOf(const MachineInstr &MI) {
  const auto *Call = dyn_cast<GIntrinsic>(&MI);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

unsigned firstArgumentOf(const MachineInstr &MI) {
  return MI.getNumExplicitDefs() + isa<GIntrinsic>(MI);
}

Control steeringOf(const MachineInstr &MI) {
  switch (intrinsicOf(MI)) {
  case Intrinsic::amdgcn_if:
    return Control::If;
  case Intrinsic::amdgcn_else:
    return Control::Else;
  case Intrinsic::amdgcn_if_break:
    return Control::IfBreak;
  case Intrinsic::amdgcn_loop:
    return Control::Loop;
  case Intrinsic::amdgcn_end_cf:
    return Control::EndCf;
  case Intrinsic::amdgcn_kill:
    return Control::KillMask;
  case Intrinsic::amdgcn_wqm_demote:
    return Control::Demote;
  default:
    return traitsOf(MI).Steers;
  }
}

Role roleOf(const MachineInstr &MI) {
  using namespace Intrinsic;
  switch (intrinsicOf(MI)) {
  case amdgcn_wwm:
  case amdgcn_strict_wwm:
    return Role::StrictWholeWave;
  case amdgcn_strict_wqm:
    return Role::StrictWholeQuads;
  case amdgcn_softwqm:
    return Role::SoftWholeQuads;
  case amdgcn_wqm:
    return Role::WholeQuads;
  case amdgcn_set_inactive:
  case amdgcn_set_inactive_chain_arg:
    return Role::SetInactive;
  case amdgcn_ps_live:
  case amdgcn_live_mask:
    return Role::LiveMask;
  default:
    return roleOf(MI.getOpcode());
  }
}

std::string opcodeNameFor(const MachineInstr &MI) {
  if (!intrinsicOf(MI))
    return opcodeStem(MI.getOpcode()).str();
  StringRef Name = Intrinsic::getBaseName(intrinsicOf(MI));
  if (!Name.consume_front("llvm.amdgcn."))
    return "";
  std::string Stem = "V_" + Name.upper();
  replace(Stem, '.', '_');
  return Stem;
}

static GenericRole findGenericRole(unsigned Opcode) {
  return StringSwitch<GenericRole>(opcodeTable().getName(Opcode))
      .Case("G_AMDGPU_COPY_SCC_VCC", GenericRole::AnyLane)
      .Case("G_AMDGPU_COPY_VCC_SCC", GenericRole::Broadcast)
      .Case("G_AMDGPU_READANYLANE", GenericRole::ReadAnyLane)
      .Case("G_AMDGPU_WAVE_ADDRESS", GenericRole::WaveAddress)
      .Case("G_AMDGPU_ATOMIC_CMPXCHG", GenericRole::CompareSwap)
      .Default(GenericRole::None);
}

GenericRole genericRoleOf(unsigned Opcode) {
  return remembered<findGenericRole>(Opcode);
}

std::optional<HalfLoad> halfLoadOf(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  if (!Name.consume_front("G_AMDGPU_LOAD_D16_"))
    return std::nullopt;
  return HalfLoad{Name.starts_with("HI"), Name.ends_with("I8")};
}

} // namespace mirfix
