// Removes instructions in two steps. The first puts one stand-in, such as
//
//   S_NOP 0, implicit %1, implicit-def %3
//
// in the place of each stretch that goes. The instructions that stay then still
// have inputs that are defined and results that are used, so a test that needs
// one of them does not also need the whole chain from the function's arguments
// to its return. The second step deletes outright, and uses become `undef`.

#include "passes/PassTable.h"
#include "passes/isa/Gpu.h"
#include "passes/isa/Names.h"
#include "passes/isa/Opcodes.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {
namespace {

/// Virtual registers, and physical ones by their units.
class RegisterSet {
public:
  void insert(Register Reg) { Keys.insert_range(keysOf(Reg)); }
  bool overlaps(Register Reg) const {
    return any_of(keysOf(Reg), [&](unsigned K) { return Keys.contains(K); });
  }

private:
  static SmallVector<unsigned> keysOf(Register Reg) {
    if (Reg.isVirtual())
      return {Reg.id()};
    SmallVector<unsigned> Units;
    for (MCRegUnit Unit : registerTable().regunits(Reg))
      Units.push_back(static_cast<unsigned>(Unit));
    return Units;
  }

  DenseSet<unsigned> Keys;
};

/// The register operands through which a value passes to or from others.
SmallVector<const MachineOperand *> valueOperands(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  SmallVector<const MachineOperand *> Found;
  for (const MachineOperand &MO : const_mi_bundle_ops(MI)) {
    if (!MO.isReg() || !MO.getReg() || MO.isDebug() ||
        (MO.getReg().isPhysical() && MRI.isReserved(MO.getReg())))
      continue;
    if (MO.isDef() ? !MO.isDead() : MO.readsReg())
      Found.push_back(&MO);
  }
  return Found;
}

/// What the instructions that stay read and write.
struct Survivors {
  RegisterSet Read, Written;

  void add(const MachineInstr &MI) {
    for (const MachineOperand *MO : valueOperands(MI))
      (MO->isDef() ? Written : Read).insert(MO->getReg());
  }
};

/// The values that pass between one stretch and the survivors.
class StandIn {
public:
  void absorb(const MachineInstr &MI, const Survivors &Others);
  /// Also starts a new stretch.
  void emit(MachineBasicBlock &MBB, MachineBasicBlock::iterator Where);

private:
  /// A register and a subregister index, with the operand's flags.
  SmallMapVector<std::pair<Register, unsigned>, unsigned, 4> Defs, Uses;
  RegisterSet Written;
};

void StandIn::absorb(const MachineInstr &MI, const Survivors &Others) {
  SmallVector<const MachineOperand *> Operands = valueOperands(MI);
  // A PHI's inputs are not available in its own block.
  for (const MachineOperand *MO : Operands)
    if (MO->isUse() && !MI.isPHI() && Others.Written.overlaps(MO->getReg()) &&
        !Written.overlaps(MO->getReg()))
      Uses.insert({{MO->getReg(), MO->getSubReg()}, RegState::Implicit});
  for (const MachineOperand *MO : Operands) {
    if (!MO->isDef())
      continue;
    Written.insert(MO->getReg());
    if (Others.Read.overlaps(MO->getReg()))
      Defs.insert({{MO->getReg(), MO->getSubReg()},
                   RegState::ImplicitDefine | getUndefRegState(MO->isUndef())});
  }
}

void StandIn::emit(MachineBasicBlock &MBB, MachineBasicBlock::iterator Where) {
  // GlobalISel's passes expect each value to come from a generic instruction.
  Defs.remove_if([&](const auto &Def) {
    Register Reg = Def.first.first;
    if (!isGeneric(Reg, MBB.getParent()->getRegInfo()))
      return false;
    insertBefore(MBB, Where, TargetOpcode::G_IMPLICIT_DEF).addDef(Reg);
    return true;
  });
  // The register allocator must fit all of an instruction's operands at once.
  constexpr unsigned MostValues = 8;
  MachineInstrBuilder New;
  unsigned Count = 0;
  for (const auto *Operands : {&Uses, &Defs}) {
    for (auto [Part, Flags] : *Operands) {
      if (Count++ % MostValues == 0)
        New = insertBefore(MBB, Where, commonOpcodes().Nop).addImm(0);
      New.addReg(Part.first, Flags, Part.second);
    }
  }
  *this = StandIn();
}

} // namespace

void cutInstructions(MachineFunction &MF, Oracle &O) {
  SmallPtrSet<const MachineInstr *, 32> Gone;
  for (MachineInstr *MI : O.choose(instructionsWhere(MF, [](const auto &MI) {
         return !MI.isInsideBundle() && !MI.isTerminator() && !isStandIn(MI);
       }))) {
    // Stand-ins just before it become part of the stretch.
    do
      Gone.insert(std::exchange(MI, MI->getPrevNode()));
    while (MI && isStandIn(*MI));
  }

  Survivors Others;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (!Gone.contains(&MI))
        Others.add(MI);

  for (MachineBasicBlock &MBB : MF) {
    StandIn Stretch;
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (Gone.contains(&MI)) {
        Stretch.absorb(MI, Others);
        discard(MI);
      } else if (!MI.isPHI()) {
        Stretch.emit(MBB, MI);
      }
    }
    Stretch.emit(MBB, MBB.end());
  }
}

/// Goes backwards, so that a definition can follow its last use out.
static void deleteWhere(MachineFunction &MF, Oracle &O,
                        function_ref<bool(const MachineInstr &)> Wanted) {
  InstrList Candidates = instructionsWhere(MF, Wanted);
  std::reverse(Candidates.begin(), Candidates.end());
  for (MachineInstr *MI : O.choose(Candidates)) {
    MachineBasicBlock &MBB = *MI->getParent();
    bool EndsBlock = MI->isTerminator();
    discard(*MI);
    if (EndsBlock)
      updateSuccessors(MBB);
  }
}

void deleteStandIns(MachineFunction &MF, Oracle &O) {
  deleteWhere(MF, O, isStandIn);
}

void deleteInstructions(MachineFunction &MF, Oracle &O) {
  deleteWhere(MF, O, std::not_fn(isStandIn));
}

void openBundles(MachineFunction &MF, Oracle &O) {
  for (MachineInstr *Head : O.choose(instructionsWhere(MF, [](const auto &MI) {
         return MI.isBundledWithSucc() && !MI.isInsideBundle();
       }))) {
    for (MachineOperand &MO : mi_bundle_ops(*Head))
      if (MO.isReg())
        MO.setIsInternalRead(false);
    for (MachineInstr *MI = Head; MI->isBundledWithSucc();
         MI = MI->getNextNode())
      MI->unbundleFromSucc();
    if (Head->isBundle())
      discard(*Head);
  }
}

void runCleanupPasses(MachineFunction &MF, Oracle &O) {
  if (!Gpu(MF.getSubtarget()).canRewrite())
    return;
  Gate Open;
  for (const RewritePass *Pass : rewritePasses())
    if (!Pass->isCleanup() && O.agrees())
      runPasses(MF, Pass, Open);
}

} // namespace mirfix
