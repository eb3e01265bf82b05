#include "tool/interpreter/StackFrame.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "passes/isa/Roles.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/Instructions.h"

namespace mirfix {

uint32_t StackFrame::growth() const {
  bool IsRealigned = Alignment > StackAlignment && !IsBottom;
  return Grows ? alignTo(Size, StackAlignment) + (IsRealigned ? Alignment : 0)
               : 0;
}

void StackFrame::sortObjects() {
  Sorted.clear();
  for (auto [Index, Object] : enumerate(Objects))
    if (!Object.IsInternal)
      Sorted.push_back(Index);
  stable_sort(Sorted, [&](unsigned A, unsigned B) {
    return Objects[A].Offset < Objects[B].Offset;
  });
  // A layout that was written by hand may put one object inside another.
  Sorted.erase(unique(Sorted,
                      [&](unsigned Outer, unsigned Inner) {
                        const StackObject &Object = Objects[Inner];
                        return Objects[Outer].contains(Object.Offset +
                                                       Object.Size - 1);
                      }),
               Sorted.end());
}

const StackObject *StackFrame::find(uint32_t Offset) const {
  auto Next = partition_point(
      Sorted, [&](unsigned Index) { return Objects[Index].Offset <= Offset; });
  return Next != Sorted.begin() && Objects[Next[-1]].contains(Offset)
             ? &Objects[Next[-1]]
             : nullptr;
}

static bool isAddressOfAccess(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (MI.isPreISelOpcode())
    return MI.mayLoadOrStore() && !MI.isCall() && MO.getOperandNo() == 1;
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  return Form && Form->Does != MemoryForm::Atomic &&
         (Form->Does == MemoryForm::Load ||
          MO.getOperandNo() != unsigned(Form->hasAddressFirst()));
}

/// Follows an address through whatever computes another from it. Visited has
/// the registers that are known to keep it to themselves.
static bool letsEscape(const MachineOperand &Address,
                       DenseSet<Register> &Visited) {
  const MachineRegisterInfo &MRI = Address.getParent()->getMF()->getRegInfo();
  for (SmallVector<const MachineOperand *> Work = {&Address}; !Work.empty();) {
    const MachineOperand &Use = *Work.pop_back_val();
    const MachineInstr &MI = *Use.getParent();
    if (MI.isLifetimeMarker() || MI.isDebugInstr() || isAddressOfAccess(Use))
      continue;
    if (MI.mayLoadOrStore() || MI.hasUnmodeledSideEffects() || MI.isCall() ||
        MI.isInlineAsm() || !MI.getNumExplicitDefs() ||
        !MI.getOperand(0).getReg().isVirtual()) {
      Visited.clear();
      return true;
    }
    if (Register Result = MI.getOperand(0).getReg();
        Visited.insert(Result).second)
      append_range(Work, make_pointer_range(MRI.use_nodbg_operands(Result)));
  }
  return false;
}

/// In the order of prologepilog. Code may already rely on the distances that
/// localstackalloc chose.
static void layOut(const MachineFrameInfo &Info, StackFrame &Frame) {
  uint64_t Size = Frame.ArgumentBytes;

  uint64_t Block = alignTo(Size, Info.getMaxAlign());
  BitVector IsPinned(Frame.Objects.size());
  for (int I = 0; I < Info.getLocalFrameObjectCount(); ++I) {
    auto [Index, Offset] = Info.getLocalFrameObjectMap(I);
    IsPinned.set(Index);
    Frame.Objects[Index].Offset = Block + Offset;
    Size = std::max(Size, Block + Offset + Frame.Objects[Index].Size);
  }
  for (auto [Index, Object] : enumerate(Frame.Objects))
    if (Object.Size && !IsPinned[Index]) {
      Object.Offset = alignTo(Size, Info.getObjectAlign(Index));
      Size = Object.Offset + Object.Size;
    }
  Frame.Size = Size;
}

StackFrame describeFrame(const MachineFunction &MF, bool IsEntry) {
  const MachineFrameInfo &Info = MF.getFrameInfo();
  StackFrame Frame{.Alignment = uint32_t(Info.getMaxAlign().value()),
                   .IsBottom = IsEntry,
                   .Grows = Info.hasVarSizedObjects(),
                   .IsDynamic = Info.hasVarSizedObjects()};
  if (MF.getFunction().hasFnAttribute("no-realign-stack"))
    Frame.Alignment = std::min(Frame.Alignment, StackFrame::StackAlignment);
  for (int Index = Info.getObjectIndexBegin(); Index < 0; ++Index)
    Frame.ArgumentBytes =
        std::max<int64_t>(Frame.ArgumentBytes, Info.getObjectOffset(Index) +
                                                   Info.getObjectSize(Index));
  Frame.Objects.resize(Info.getObjectIndexEnd(), {.Escapes = false});

  bool IsAbstract = false;
  DenseSet<Register> Visited;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      Frame.Grows |= MI.getDesc().isCall() && !MI.getDesc().isReturn();
      IsAbstract |= traitsOf(MI).Steers == Control::AdjustStack;
      if (Info.hasStackObjects() && !MI.isDebugInstr())
        for (const MachineOperand &MO : MI.operands()) {
          IsAbstract |= MO.isFI();
          if (!MO.isFI() || MO.getIndex() < 0 || MI.isLifetimeMarker())
            continue;
          StackObject &Object = Frame.Objects[MO.getIndex()];
          Object.IsNamed = true;
          Object.Escapes = Object.Escapes || letsEscape(MO, Visited);
        }
    }
  Frame.IsLaidOut =
      !IsAbstract &&
      (Info.getStackSize() ||
       (Info.isMaxCallFrameSizeComputed() && MF.getProperties().hasNoVRegs()));

  for (auto [Index, Object] : enumerate(Frame.Objects)) {
    bool TakesMemory = !Info.isDeadObjectIndex(Index) &&
                       Info.getStackID(Index) == TargetStackID::Default;
    Object.Size = TakesMemory ? Info.getObjectSize(Index) : 0;
    Object.Offset = TakesMemory ? Info.getObjectOffset(Index) : 0;
    if (const AllocaInst *Variable = Info.getObjectAllocation(Index))
      Object.Name = Variable->getName();
    Object.IsInternal = !Object.Size || Info.isSpillSlotObjectIndex(Index);
    Object.Escapes |= Frame.IsLaidOut;
    Object.Identity = Object.IsInternal ? 0 : Index + 1;
  }
  if (Frame.IsLaidOut)
    Frame.Size = Info.getStackSize();
  else
    layOut(Info, Frame);
  Frame.sortObjects();
  return Frame;
}

std::optional<unsigned> stackObjectOf(const MachineFunction &MF,
                                      const MachineMemOperand &Memory,
                                      const Value *Underlying) {
  if (const auto *Slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(
          Memory.getPseudoValue());
      Slot && Slot->getFrameIndex() >= 0)
    return Slot->getFrameIndex();
  const MachineFrameInfo &Info = MF.getFrameInfo();
  if (isa_and_nonnull<AllocaInst>(Underlying))
    for (int Index = 0; Index < Info.getObjectIndexEnd(); ++Index)
      if (Info.getObjectAllocation(Index) == Underlying &&
          !Info.isVariableSizedObjectIndex(Index))
        return Index;
  return std::nullopt;
}

} // namespace mirfix
