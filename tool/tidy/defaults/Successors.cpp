// Finds the successor lists that follow from a block's branches, and the branch
// probabilities that are even.

#include "tool/mir/Inferred.h"
#include "tool/mir/SourceMap.h"
#include "tool/syntax/Erase.h"
#include "tool/tidy/defaults/Defaults.h"

namespace mirfix {

/// Whether the probabilities are what the parser makes of giving Each to every
/// successor. An unknown and a zero share are rounded differently.
static bool hasEvenProbabilities(const MachineBasicBlock &MBB,
                                 BranchProbability Each) {
  SmallVector<BranchProbability, 4> Even(MBB.succ_size(), Each);
  BranchProbability::normalizeProbabilities(Even.begin(), Even.end());
  return all_of(seq(MBB.succ_size()), [&](unsigned I) {
    return MBB.getSuccProbability(MBB.succ_begin() + I) == Even[I];
  });
}

static EditList eraseList(const MirFile &File, const SourceMap::Block &Block) {
  EditList Edits;
  for (StringRef List : Block.Successors)
    Edits.push_back(eraseStatement(File, List));

  // The blank line that set the list apart from the instructions goes with it.
  TextEdit &Last = Edits.back();
  StringRef Rest = File.text().substr(Last.end());
  StringRef NextLine = takeLine(Rest);
  bool FollowsLabel = wholeLines(File.text(), Block.Label).end() ==
                      &File.text().data()[Last.Offset];
  if (FollowsLabel && Last.Text.empty() &&
      File.text()[Last.end() - 1] == '\n' && NextLine.trim().empty() &&
      Block.FirstInstr != Block.EndInstr)
    Last.Length += NextLine.size();
  return Edits;
}

static EditList eraseProbabilities(const MirFile &File,
                                   const SourceMap::Block &Block) {
  EditList Edits;
  for (StringRef List : Block.Successors)
    for (StringRef Successor : splitList(List))
      if (Successor.ends_with(")"))
        Edits.push_back(
            File.replace(Successor.substr(Successor.rfind('(')), ""));
  return Edits;
}

void findDefaultSuccessors(DefaultsSearch &Search) {
  if (!Search.Function.Text.Body.contains("successors"))
    return;
  SourceMap Map(Search.File, Search.Function);
  for (const SourceMap::Block &Block : Map.blocks()) {
    if (Block.Successors.empty())
      continue;
    const MachineBasicBlock &MBB = *Block.MBB;
    if (equal(inferredSuccessors(MBB), MBB.successors()) &&
        hasEvenProbabilities(MBB, BranchProbability::getUnknown()))
      Search.add(Block.Successors.front(),
                 "remove the successors, which follow from the branches",
                 eraseList(Search.File, Block));
    else if (hasEvenProbabilities(MBB, BranchProbability::getZero()))
      Search.add(Block.Successors.front(), "remove the even probabilities",
                 eraseProbabilities(Search.File, Block));
  }
}

} // namespace mirfix
