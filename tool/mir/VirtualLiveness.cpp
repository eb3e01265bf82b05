#include "tool/mir/VirtualLiveness.h"

#include "tool/mir/Shortcuts.h"

#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {
namespace {

/// The verifier's rule: on every path to a read, the register is defined and
/// then not killed.
class LivenessCheck {
public:
  explicit LivenessCheck(MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), Latest(MRI.getNumVirtRegs()),
        Marks(MF.getNumBlockIDs()) {}

  bool passes();

  std::vector<MachineOperand *> Reads, Definitions;

private:
  /// What one block does to one register.
  struct Fact {
    const MachineBasicBlock *Block;
    /// The register's fact in an earlier block.
    Fact *Previous;
    bool NeedsIn = false, NeedsOut = false, Kills = false, LeavesLive = false;
  };
  /// A block's fact about the register being followed.
  struct Mark {
    unsigned Reg = ~0U;
    bool Kills = false, LeavesLive = false, Visited = false;
  };

  Fact &addFact(Register Reg, const MachineBasicBlock *MBB);
  Fact &fact(Register Reg, const MachineBasicBlock *MBB);
  bool scanBundle(MachineInstr &Head);
  bool isDominated(const Fact *Facts, const MachineDominatorTree &Tree) const;
  bool follow(unsigned Index);

  MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  BumpPtrAllocator Storage;
  std::vector<Fact *> Latest;
  std::vector<std::pair<Register, const MachineBasicBlock *>> PhiInputs;
  std::vector<Mark> Marks;
};

} // namespace

LivenessCheck::Fact &LivenessCheck::addFact(Register Reg,
                                            const MachineBasicBlock *MBB) {
  Fact *&Last = Latest[Reg.virtRegIndex()];
  return *(Last = new (Storage) Fact{MBB, Last});
}

LivenessCheck::Fact &LivenessCheck::fact(Register Reg,
                                         const MachineBasicBlock *MBB) {
  Fact *Last = Latest[Reg.virtRegIndex()];
  return Last && Last->Block == MBB ? *Last : addFact(Reg, MBB);
}

bool LivenessCheck::scanBundle(MachineInstr &Head) {
  size_t FirstRead = Reads.size(), FirstDefinition = Definitions.size();
  const MachineBasicBlock *MBB = Head.getParent();
  SmallVector<Register, 4> Dead;
  for (MachineOperand &Op : mi_bundle_ops(Head)) {
    if (!Op.isReg() || !Op.getReg().isVirtual() || Op.isDebug())
      continue;
    Register Reg = Op.getReg();
    if (Op.isDead())
      Dead.push_back(Reg);
    else if (Op.isDef())
      Definitions.push_back(&Op);
    if (!Op.readsReg())
      continue;
    Reads.push_back(&Op);
    Fact &Here = fact(Reg, MBB);
    // A generic register may not be `undef`, so it cannot be hidden.
    if (!MRI.getRegClassOrNull(Reg) || MRI.def_empty(Reg) ||
        (Here.Kills && !Here.LeavesLive))
      return false;
    if (!Head.isPHI()) {
      Here.NeedsIn |= !Here.LeavesLive;
      continue;
    }
    unsigned Next = Op.getOperandNo() + 1;
    if (Next == Head.getNumOperands() || !Head.getOperand(Next).isMBB())
      return false;
    PhiInputs.emplace_back(Reg, Head.getOperand(Next).getMBB());
  }
  for (const MachineOperand *Op : drop_begin(Reads, FirstRead))
    if (Op->isKill()) {
      fact(Op->getReg(), MBB).Kills = true;
      Dead.push_back(Op->getReg());
    }
  for (Register Reg : Dead)
    fact(Reg, MBB).LeavesLive = false;
  for (const MachineOperand *Op : drop_begin(Definitions, FirstDefinition))
    fact(Op->getReg(), MBB).LeavesLive = true;
  return true;
}

/// The quick case: nothing kills the register, and one definition dominates
/// every block that needs it.
bool LivenessCheck::isDominated(const Fact *Facts,
                                const MachineDominatorTree &Tree) const {
  const MachineBasicBlock *Home = nullptr;
  for (const Fact *F = Facts; F; F = F->Previous) {
    if (F->Kills)
      return false;
    Home = F->LeavesLive ? F->Block : Home;
  }
  for (const Fact *F = Facts; F; F = F->Previous)
    if (!Home || (F->NeedsIn && !Tree.properlyDominates(Home, F->Block)) ||
        (F->NeedsOut && !Tree.dominates(Home, F->Block)))
      return false;
  return true;
}

/// Walks back from each read until it meets a definition.
bool LivenessCheck::follow(unsigned Index) {
  auto MarkOf = [&](const MachineBasicBlock *MBB) -> Mark & {
    Mark &Own = Marks[MBB->getNumber()];
    return Own.Reg == Index ? Own : Own = {Index};
  };
  SmallVector<const MachineBasicBlock *> NeedOut;
  for (const Fact *F = Latest[Index]; F; F = F->Previous) {
    MarkOf(F->Block).Kills |= F->Kills;
    MarkOf(F->Block).LeavesLive |= F->LeavesLive;
    if (F->NeedsIn)
      append_range(NeedOut, F->Block->predecessors());
    if (F->NeedsOut)
      NeedOut.push_back(F->Block);
  }
  while (!NeedOut.empty()) {
    const MachineBasicBlock *MBB = NeedOut.pop_back_val();
    Mark &Own = MarkOf(MBB);
    if (Own.LeavesLive || std::exchange(Own.Visited, true))
      continue;
    if (Own.Kills || MBB->isEntryBlock())
      return false;
    append_range(NeedOut, MBB->predecessors());
  }
  return true;
}

bool LivenessCheck::passes() {
  auto IsOwn = [&](const MachineBasicBlock *MBB) {
    return MBB->getNumber() >= 0 &&
           MF.getBlockNumbered(MBB->getNumber()) == MBB;
  };
  for (MachineBasicBlock &MBB : MF) {
    if (!all_of(MBB.predecessors(), IsOwn) || !all_of(MBB.successors(), IsOwn))
      return false;
    for (MachineInstr &Head : MBB)
      if (!scanBundle(Head))
        return false;
  }
  for (auto [Reg, Predecessor] : PhiInputs) {
    if (!IsOwn(Predecessor))
      return false;
    addFact(Reg, Predecessor).NeedsOut = true;
  }
  MachineDominatorTree Tree(MF);
  Tree.updateDFSNumbers();
  for (auto [Index, Facts] : enumerate(Latest))
    if (!isDominated(Facts, Tree) && !follow(Index))
      return false;
  return true;
}

HiddenVirtualLiveness::HiddenVirtualLiveness(MachineFunction &MF) {
  constexpr size_t CheapEnough = 1 << 20;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (!shortcutSettings().QuickLiveness || !MRI.tracksLiveness() ||
      size_t(MF.getNumBlockIDs()) * MRI.getNumVirtRegs() < CheapEnough)
    return;
  LivenessCheck Check(MF);
  if (!Check.passes())
    return;
  Reads = std::move(Check.Reads);
  Definitions = std::move(Check.Definitions);
  for (MachineOperand *Op : Reads)
    Op->setIsUndef(true);
  for (MachineOperand *Op : Definitions)
    Op->setIsDead(true);
}

HiddenVirtualLiveness::~HiddenVirtualLiveness() {
  for (MachineOperand *Op : Reads)
    Op->setIsUndef(false);
  for (MachineOperand *Op : Definitions)
    Op->setIsDead(false);
}

} // namespace mirfix
