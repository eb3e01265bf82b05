// After IR has been translated, llc reads a memory operand's IR value for these
// purposes:
//
// - GlobalISel asks whether the address is uniform, to choose a scalar load.
// - Its legaliser keeps the base alignment of a split access only with a value.
// - si-load-store-opt asks alias analysis whether it may move one access past
//   another, to merge it with a third.
// - The schedulers and si-insert-waitcnts ask the same question.
//
// The last changes only the order of instructions and the waits between them.

#include "tool/tidy/ir/MemoryNeeds.h"

#include "tool/tidy/defaults/Defaults.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

bool isUniformByValue(const MachineInstr &MI, const MachineMemOperand &Access) {
  const Value *Address = Access.getValue();
  if (!MI.isPreISelOpcode() || !Address || Access.isStore())
    return false;
  if (Access.getAddrSpace() == AMDGPUAS::CONSTANT_ADDRESS_32BIT)
    return true;
  if (!AMDGPU::isFlatGlobalAddrSpace(Access.getAddrSpace()))
    return false;
  if (const auto *Computed = dyn_cast<Instruction>(Address))
    return Computed->hasMetadata("amdgpu.uniform");
  if (const auto *Passed = dyn_cast<Argument>(Address))
    return Passed->getParent()->hasKernelCallingConv() ||
           Passed->hasInRegAttr() || Passed->hasByValAttr();
  return true;
}

static bool decidesSelection(const MachineInstr &MI) {
  return MI.isPreISelOpcode() &&
         any_of(MI.memoperands(), [&](const MachineMemOperand *Access) {
           // An invariant load can say that it is uniform without the IR.
           return (isUniformByValue(MI, *Access) && !Access->isInvariant()) ||
                  (Access->getValue() && Access->getOffset() != 0) ||
                  // G_MEMCPY becomes loads and stores that alternate.
                  (Access->getValue() && MI.getNumMemOperands() > 1);
         });
}

/// Whether two accesses that might be merged have one between them that only
/// alias analysis can show to be harmless.
static bool decidesMerging(const MachineBasicBlock &MBB) {
  // Only accesses that agree in all of these can be merged.
  using Kind = std::tuple<unsigned, unsigned, const Value *>;
  struct Seen {
    const MachineInstr *MI = nullptr;
    unsigned Accesses = 0, Stores = 0;
    bool HasPredecessor = false;
    /// Whether the machine code alone shows that this store does not overlap
    /// the one before it.
    bool IsDisjoint = true;
  };
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  SmallDenseMap<Kind, Seen> Latest;
  unsigned Accesses = 0, Stores = 0;
  for (const MachineInstr &MI : MBB) {
    // These are gone before anything is merged.
    if (TII.getName(MI.getOpcode()) == "SI_INIT_M0")
      continue;
    // Nothing is merged across these.
    if (MI.hasOrderedMemoryRef() || MI.hasUnmodeledSideEffects()) {
      Latest.clear();
      continue;
    }
    if (!MI.mayLoadOrStore())
      continue;
    const MachineMemOperand &Access = *MI.memoperands().front();
    // LDS variables and stack objects share one base register.
    const Value *Object =
        Access.getValue() &&
                AMDGPU::isFlatGlobalAddrSpace(Access.getAddrSpace())
            ? getUnderlyingObject(Access.getValue(), /*MaxLookup=*/0)
            : nullptr;
    bool IsStore = MI.mayStore();
    Seen &Last = Latest[{IsStore, Access.getAddrSpace(), Object}];
    bool IsDisjoint = true;
    if (Last.MI) {
      if (IsStore ? Last.Accesses != Accesses : Last.Stores != Stores)
        return true;
      IsDisjoint =
          !IsStore || TII.areMemAccessesTriviallyDisjoint(*Last.MI, MI);
      // Of three stores in a row, the outer two may be merged.
      if (IsStore && Last.HasPredecessor && !(IsDisjoint && Last.IsDisjoint))
        return true;
    }
    Last = {&MI, ++Accesses, Stores += IsStore, Last.MI != nullptr, IsDisjoint};
  }
  return false;
}

bool needsMemoryValues(const MachineFunction &MF) {
  // si-load-store-opt runs on SSA form.
  bool MayBeMerged = MF.getRegInfo().isSSA() && usesVirtualRegisters(MF);
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB, decidesSelection) ||
           (MayBeMerged && decidesMerging(MBB));
  });
}

} // namespace mirfix
