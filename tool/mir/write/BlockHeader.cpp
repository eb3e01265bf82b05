// Keeps a block's `successors:` and `liveins:` statements true.

#include "tool/mir/Inferred.h"
#include "tool/mir/write/Body.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

using LiveIn = MachineBasicBlock::RegisterMaskPair;

static void keep(Statement::KindType Kind, ArrayRef<StringRef> Statements,
                 NewBody &Body) {
  for (StringRef Text : Statements)
    Body.push_back({Kind, Text});
}

static std::string listStatement(StringRef Keyword,
                                 ArrayRef<std::string> Items) {
  return (Keyword + (Items.empty() ? ":" : ": ") + join(Items, ", ")).str();
}

static bool isEven(ArrayRef<BranchProbability> Probabilities) {
  return all_of(Probabilities, [&](BranchProbability P) {
    return AbsoluteDifference(P.getNumerator(),
                              Probabilities.front().getNumerator()) <= 1;
  });
}

/// Whether the parser would find these successors without being told.
static bool isGuessable(const MachineBasicBlock &MBB, const BlockState &Now) {
  return isEven(Now.Probabilities) &&
         std::ranges::is_permutation(inferredSuccessors(MBB), Now.Successors);
}

static void addSuccessors(const WriteContext &C, const MachineBasicBlock &MBB,
                          BlockState &Now, const BlockState *Then,
                          ArrayRef<StringRef> Old, NewBody &Body) {
  if (!Old.empty() && Now.Successors == Then->Successors &&
      Now.Probabilities == Then->Probabilities)
    return keep(Statement::Successors, Old, Body);
  // A new block lists its successors, as LLVM prints it.
  bool WantsList = !Now.Successors.empty() && (!Then || !Old.empty());
  if (!WantsList && isGuessable(MBB, Now))
    return;

  BranchProbability::normalizeProbabilities(Now.Probabilities.begin(),
                                            Now.Probabilities.end());
  bool WithProbabilities =
      !isEven(Now.Probabilities) || (!Old.empty() && Old.front().contains('('));
  std::vector<std::string> Items;
  for (auto [Successor, Probability] : zip(Now.Successors, Now.Probabilities)) {
    Items.push_back("%bb." + C.Spell.id(*Successor));
    if (WithProbabilities)
      Items.back() += formatv("({0:x8})", Probability.getNumerator());
  }
  Body.push_back({Statement::Successors, Old.empty() ? "" : Old.front(),
                  listStatement("successors", Items)});
}

static void addLiveIns(const WriteContext &C, const BlockState &Now,
                       const BlockState *Then, ArrayRef<StringRef> Old,
                       NewBody &Body) {
  if (Then && Now.LiveIns == Then->LiveIns)
    return keep(Statement::LiveIns, Old, Body);

  const TargetRegisterInfo *TRI = C.MF.getSubtarget().getRegisterInfo();
  StringSet<> Unchanged;
  std::vector<std::string> Added;
  for (const LiveIn &Live : Now.LiveIns) {
    std::string Name = "$" + StringRef(TRI->getName(Live.PhysReg)).lower();
    if (Then && is_contained(Then->LiveIns, Live))
      Unchanged.insert(Name);
    else if (Live.LaneMask.all())
      Added.push_back(Name);
    else
      Added.push_back(
          formatv("{0}:0x{1:X-16}", Name, Live.LaneMask.getAsInteger()));
  }

  for (const StringRef &Text : Old) {
    SmallVector<StringRef, 8> Listed = splitList(Text.split(':').second);
    std::vector<std::string> Items;
    for (StringRef Item : Listed)
      if (Unchanged.contains(Item.split(':').first.rtrim()))
        Items.push_back(Item.str());
    if (&Text == &Old.back())
      append_range(Items, Added);
    if (equal(Items, Listed))
      Body.push_back({Statement::LiveIns, Text});
    else if (!Items.empty())
      Body.push_back(
          {Statement::LiveIns, Text, listStatement("liveins", Items)});
  }
  if (Old.empty() && !Added.empty())
    Body.push_back({Statement::LiveIns, "", listStatement("liveins", Added)});
}

void addBlockHeader(const WriteContext &C, const MachineBasicBlock &MBB,
                    NewBody &Body) {
  static const SourceMap::Block NoText = {};
  const SourceMap::Block *Old = C.Source.find(MBB);
  const BlockState *Then =
      Old ? &C.Before.Blocks[Old - C.Source.blocks().data()] : nullptr;
  Old = Old ? Old : &NoText;
  BlockState Now(MBB);
  size_t First = Body.size();
  addSuccessors(C, MBB, Now, Then, Old->Successors, Body);
  size_t Middle = Body.size();
  addLiveIns(C, Now, Then, Old->LiveIns, Body);
  if (!Old->Successors.empty() && !Old->LiveIns.empty() &&
      Old->LiveIns.front().data() < Old->Successors.front().data())
    std::rotate(Body.begin() + First, Body.begin() + Middle, Body.end());
}

} // namespace mirfix
