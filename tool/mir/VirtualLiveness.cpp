#include "tool/mir/VirtualLiveness.h"

#include "tool/mir/Shortcuts.h"

#include "llvm/ADT/PostOrderIterator.h"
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
        Marks(MF.getNumBlockIDs()), Doubtful(MRI.getNumVirtRegs()) {}

  BitVector findDoubtful();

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
  /// These two return false if the function is malformed.
  bool scanBundle(MachineInstr &Head);
  bool scanBlocks();
  void rankBlocks();
  unsigned rankOf(const MachineBasicBlock *MBB) const {
    return Ranks[MBB->getNumber()];
  }
  unsigned findSafeRanks(const Fact *Facts,
                         const MachineDominatorTree &Tree) const;
  bool follow(unsigned Index, unsigned SafeBelow);

  MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  BumpPtrAllocator Storage;
  std::vector<Fact *> Latest;
  std::vector<std::pair<Register, const MachineBasicBlock *>> PhiInputs;
  std::vector<Mark> Marks;
  BitVector Doubtful;
  /// By block number, its place in reverse post-order. That counts from 1, and
  /// is 0 if it can't be reached.
  std::vector<unsigned> Ranks;
  /// By rank, the latest rank before it to which an edge leads back from there
  /// or later.
  std::vector<unsigned> LoopsBackTo;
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
    if (MRI.def_empty(Reg) || (Here.Kills && !Here.LeavesLive))
      Doubtful.set(Reg.virtRegIndex());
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

void LivenessCheck::rankBlocks() {
  ReversePostOrderTraversal<const MachineFunction *> Blocks(&MF);
  Ranks.resize(MF.getNumBlockIDs());
  for (auto [Index, MBB] : enumerate(Blocks))
    Ranks[MBB->getNumber()] = Index + 1;
  // The blocks so far that have a predecessor to come, and its rank.
  SmallVector<std::pair<unsigned, unsigned>> Open = {{0, ~0U}};
  LoopsBackTo = {0};
  for (const MachineBasicBlock *MBB : Blocks) {
    while (Open.back().second < rankOf(MBB))
      Open.pop_back();
    LoopsBackTo.push_back(Open.back().first);
    unsigned Last = 0;
    for (const MachineBasicBlock *From : MBB->predecessors())
      Last = std::max(Last, rankOf(From));
    Open.emplace_back(rankOf(MBB), Last);
  }
}

/// If one definition dominates every block that needs the register, only a kill
/// can be at fault. Returns the rank below which no path from a kill gets
/// without passing that definition, or 0.
unsigned LivenessCheck::findSafeRanks(const Fact *Facts,
                                      const MachineDominatorTree &Tree) const {
  const MachineBasicBlock *Home = nullptr;
  unsigned FirstKill = ~0U;
  for (const Fact *F = Facts; F; F = F->Previous)
    if (F->LeavesLive)
      Home = F->Block;
    else if (F->Kills)
      FirstKill = std::min(FirstKill, rankOf(F->Block));
  for (const Fact *F = Facts; F; F = F->Previous)
    if (!Home || (F->NeedsIn && !Tree.properlyDominates(Home, F->Block)) ||
        (F->NeedsOut && !Tree.dominates(Home, F->Block)))
      return 0;
  return FirstKill == ~0U || LoopsBackTo[FirstKill] <= rankOf(Home) ? FirstKill
                                                                    : 0;
}

/// Walks back from each read until it meets a definition or a safe block.
bool LivenessCheck::follow(unsigned Index, unsigned SafeBelow) {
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
    if (Own.LeavesLive || rankOf(MBB) < SafeBelow ||
        std::exchange(Own.Visited, true))
      continue;
    if (Own.Kills || MBB->isEntryBlock())
      return false;
    append_range(NeedOut, MBB->predecessors());
  }
  return true;
}

bool LivenessCheck::scanBlocks() {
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
  return true;
}

BitVector LivenessCheck::findDoubtful() {
  if (!scanBlocks())
    return Doubtful.set();
  MachineDominatorTree Tree(MF);
  Tree.updateDFSNumbers();
  rankBlocks();
  for (auto [Index, Facts] : enumerate(Latest))
    if (!Doubtful[Index])
      if (unsigned SafeBelow = findSafeRanks(Facts, Tree); SafeBelow != ~0U)
        Doubtful[Index] = !follow(Index, SafeBelow);
  return Doubtful;
}

BitVector findDoubtfulRegisters(MachineFunction &MF) {
  return LivenessCheck(MF).findDoubtful();
}

HiddenVirtualLiveness::HiddenVirtualLiveness(MachineFunction &MF) {
  constexpr size_t CheapEnough = 1 << 20;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (!shortcutSettings().QuickLiveness || !MRI.tracksLiveness() ||
      size_t(MF.getNumBlockIDs()) * MRI.getNumVirtRegs() < CheapEnough)
    return;
  LivenessCheck Check(MF);
  BitVector Doubtful = Check.findDoubtful();
  // A generic register may not be `undef`.
  auto CanHide = [&](const MachineOperand *Op) {
    return !Doubtful[Op->getReg().virtRegIndex()] &&
           MRI.getRegClassOrNull(Op->getReg());
  };
  copy_if(Check.Reads, std::back_inserter(Reads), CanHide);
  copy_if(Check.Definitions, std::back_inserter(Definitions), CanHide);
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
