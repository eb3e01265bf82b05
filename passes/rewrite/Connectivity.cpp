#include "passes/rewrite/Connectivity.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SetVector.h"

namespace mirfix {

/// The operands of one register, or the points of a function whose edges
/// change, that one rewrite may look at.
constexpr unsigned MaxOperands = 256, MaxPoints = 4096;

namespace {

using BlockSet = SmallPtrSet<const MachineBasicBlock *, 16>;

/// The values of one register, as they will be under a plan.
class ValueGroups {
public:
  /// Reached is null if no edge goes.
  ValueGroups(Register Reg, const Plan &In, const BlockSet *Reached,
              const Analyses &Facts);

  /// The groups with a value that is read.
  unsigned count() const;
  bool hasDeadWrite() const {
    return any_of(Writes, [&](Node Write) { return !Read.contains(Write); });
  }

private:
  /// A value of the whole register: twice the first point that sees it, plus
  /// one for a merge.
  using Node = unsigned;
  static Node nodeOf(const Def &Write) {
    return 2 * Write.From + (Write.Kind == Def::Merge);
  }

  void visit(const MachineInstr &MI);
  bool writes(Point P) const;
  DefId reaching(unsigned Word, Point P) const;
  void read(unsigned Word, Point P, std::optional<Node> &Group);
  bool isReached(const MachineBasicBlock *MBB) const {
    return !Reached || Reached->contains(MBB);
  }

  Register Reg;
  const Plan &In;
  const BlockSet *Reached;
  const Analyses &Facts;
  EquivalenceClasses<Node> Groups;
  SmallVector<Node> Writes;
  SmallDenseSet<Node, 8> Read;
  SmallSetVector<DefId, 8> Merges;
};

} // namespace

ValueGroups::ValueGroups(Register Reg, const Plan &In, const BlockSet *Reached,
                         const Analyses &Facts)
    : Reg(Reg), In(In), Reached(Reached), Facts(Facts) {
  for (const MachineInstr &MI :
       Facts.MF.getRegInfo().reg_nodbg_instructions(Reg))
    visit(MI);
  for (const MachineInstr *MI : In.Replacements.keys())
    visit(*MI);
  for (unsigned Next = 0; Next < Merges.size(); ++Next) {
    const Def &Merge = Facts.Defs[Merges[Next]];
    MachineBasicBlock *To = Facts.Order.blockAt(Merge.From).MBB;
    std::optional<Node> Group = nodeOf(Merge);
    for (Definitions::Input Input : Facts.Defs.inputsOf(Merges[Next]))
      if (Input.From && isReached(Input.From->MBB) &&
          !is_contained(In.Edges, std::pair(Input.From->MBB, To)))
        read(Merge.Word, Input.From->End, Group);
  }
}

bool ValueGroups::writes(Point P) const {
  return !In.Erased.contains(P) &&
         any_of(In.view(*Facts.Order.at(P)).Operands, [&](auto &MO) {
           return MO.isReg() && MO.isDef() && MO.getReg() == Reg;
         });
}

DefId ValueGroups::reaching(unsigned Word, Point P) const {
  const Definitions &Defs = Facts.Defs;
  DefId D = Defs.reaching(Word, P);
  // A word that one block writes has no merges. Its last write comes around.
  if (!D && !Defs.allOf(Word).empty())
    D = Defs.reaching(
        Word, Facts.Order.blockAt(Defs[Defs.allOf(Word).back()].From).End);
  while (D && Defs[D].hasInstruction() && !writes(Defs[D].at()))
    D = Defs.reaching(Word, Defs[D].at());
  return D;
}

/// Adds the value that the word holds at P to the group, or starts one.
void ValueGroups::read(unsigned Word, Point P, std::optional<Node> &Group) {
  DefId D = reaching(Word, P);
  if (!D)
    return;
  Node Held = nodeOf(Facts.Defs[D]);
  if (Facts.Defs[D].Kind == Def::Merge)
    Merges.insert(D);
  Read.insert(Held);
  Group = Group.value_or(Held);
  Groups.unionSets(*Group, Held);
}

void ValueGroups::visit(const MachineInstr &MI) {
  Point P = Facts.Order.pointOf(MI);
  if (P == NoPoint || In.Erased.contains(P) || !isReached(MI.getParent()))
    return;
  std::optional<Node> Group;
  if (writes(P))
    Group = Writes.emplace_back(2 * (P + 1));
  if (any_of(In.view(MI).Operands, [&](const MachineOperand &MO) {
        return MO.isReg() && MO.getReg() == Reg && MO.readsReg();
      }))
    for (unsigned Word : Facts.Defs.wordsOf(Reg).words())
      read(Word, P, Group);
}

unsigned ValueGroups::count() const {
  SmallDenseSet<Node, 4> Leaders;
  for (Node Value : Read)
    Leaders.insert(Groups.getLeaderValue(Value));
  return Leaders.size();
}

static bool disconnects(Register Reg, const Plan &Planned,
                        const BlockSet *Reached, const Analyses &Facts) {
  ValueGroups After(Reg, Planned, Reached, Facts);
  if (After.count() <= 1)
    return false;
  Plan Nothing;
  ValueGroups Before(Reg, Nothing, nullptr, Facts);
  return After.count() > Before.count() ||
         (Before.hasDeadWrite() && !After.hasDeadWrite());
}

static BlockSet findReached(const Plan &Planned, MachineFunction &MF) {
  BlockSet Reached = {&MF.front()};
  SmallVector<MachineBasicBlock *> Work = {&MF.front()};
  while (!Work.empty()) {
    MachineBasicBlock *From = Work.pop_back_val();
    for (MachineBasicBlock *To : From->successors())
      if (!is_contained(Planned.Edges, std::pair(From, To)) &&
          Reached.insert(To).second)
        Work.push_back(To);
  }
  return Reached;
}

static bool hasSeveralWrites(Register Reg, const MachineRegisterInfo &MRI) {
  return Reg.isVirtual() && !MRI.def_empty(Reg) && !MRI.hasOneDef(Reg);
}

static bool mayDisconnectByEdges(const Plan &Planned, const Analyses &Facts) {
  const MachineRegisterInfo &MRI = Facts.MF.getRegInfo();
  if (Facts.Order.numPoints() > MaxPoints)
    return true;
  BlockSet Reached = findReached(Planned, Facts.MF);
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    return hasSeveralWrites(Reg, MRI) &&
           disconnects(Reg, Planned, &Reached, Facts);
  });
}

/// Whether the operand, which is at P, can be what joins two values.
static bool mayJoinValues(const MachineOperand &MO, Point P,
                          const Analyses &Facts) {
  const Definitions &Defs = Facts.Defs;
  return MO.readsReg() &&
         (MO.getParent()->definesRegister(MO.getReg(), nullptr) ||
          any_of(Defs.wordsOf(MO.getReg()).words(), [&](unsigned Word) {
            return !Defs[Defs.reaching(Word, P)].hasInstruction();
          }));
}

bool mayDisconnectValues(const Plan &Planned, const Analyses &Facts) {
  const MachineFunctionProperties &Form = Facts.MF.getProperties();
  if (Form.hasIsSSA() || Form.hasNoVRegs() || !Form.hasNoPHIs())
    return false;
  // Blocks that are removed were cut off by an earlier change.
  if (!Planned.Edges.empty() && Planned.Blocks.empty())
    return mayDisconnectByEdges(Planned, Facts);

  const MachineRegisterInfo &MRI = Facts.MF.getRegInfo();
  SmallDenseSet<Register, 4> Seen;
  auto DisconnectsAt = [&](Point P) {
    return any_of(Facts.Order.at(P)->operands(), [&](const MachineOperand &MO) {
      if (!MO.isReg() || !hasSeveralWrites(MO.getReg(), MRI))
        return false;
      if (!hasNItemsOrLess(MRI.reg_nodbg_operands(MO.getReg()), MaxOperands))
        return mayJoinValues(MO, P, Facts);
      return Seen.insert(MO.getReg()).second &&
             disconnects(MO.getReg(), Planned, nullptr, Facts);
    });
  };
  return any_of(Planned.Erased, DisconnectsAt) ||
         any_of(Planned.Replacements.values(),
                [&](const auto &Step) { return DisconnectsAt(Step.At); });
}

} // namespace mirfix
