// This only chooses what to show, so it goes by the text: an instruction is
// changed if the other version has none like it, and depends on the nearest
// earlier one that writes a register that it names.

#include "tool/blame/Excerpt.h"

#include "tool/syntax/BodyText.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {
namespace {

struct ListedInstr {
  StringRef Text;
  unsigned Line;
  /// The text, less what a pass may change without changing the meaning.
  std::string Essence;
  SmallVector<StringRef, 4> Writes, Reads;
};

} // namespace

/// `%5`, or each part of `$vgpr0_vgpr1`.
static void addRegisters(StringRef Operand, SmallVectorImpl<StringRef> &To) {
  if (std::optional<Reference> Virtual = findVirtualRegister(Operand))
    To.push_back(Virtual->Text);
  else if (!Operand.starts_with("implicit $exec")) // Nearly all read that.
    leading<isWordChar>(Operand.split('$').second).split(To, '_', -1, false);
}

static std::vector<ListedInstr> listInstructions(const ExcerptSide &Side) {
  std::vector<ListedInstr> List;
  for (const auto &[Kind, Text] : splitStatements(Side.Function.Body)) {
    if (Kind != Statement::Instruction)
      continue;
    InstrText Parts = splitInstruction(Text);
    if (Parts.Opcode.starts_with("DBG_") || Parts.Opcode == "BUNDLE")
      continue;
    ListedInstr &New = List.emplace_back();
    New.Text = Parts.Memory.empty() ? Text : Text.split(" :: ").first;
    New.Line = Side.File.positionOf(Text).Line;
    for (StringRef Word : split(New.Text, ' '))
      if (!is_contained({"killed", "dead", "renamable"}, Word))
        New.Essence += Word;
    for (auto [Index, Operand] : enumerate(Parts.Operands))
      addRegisters(Operand,
                   Index < Parts.NumDefs || Operand.starts_with("implicit-def")
                       ? New.Writes
                       : New.Reads);
  }
  return List;
}

/// The instructions that the event depends on, the nearest first.
static SetVector<size_t> findSources(ArrayRef<ListedInstr> List,
                                     unsigned EventLine) {
  StringMap<std::vector<size_t>> Writers;
  SetVector<size_t> Sources;
  for (auto [Index, Instr] : enumerate(List)) {
    for (StringRef Register : Instr.Writes)
      Writers[Register].push_back(Index);
    if (Instr.Line == EventLine)
      Sources.insert(Index);
  }
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    size_t Reader = Sources[Next];
    for (StringRef Register : List[Reader].Reads) {
      const std::vector<size_t> &All = Writers[Register];
      if (auto Later = lower_bound(All, Reader); Later != All.begin())
        Sources.insert(*std::prev(Later));
      else if (Register.starts_with("%") && !All.empty()) // Around a loop.
        Sources.insert(All.back());
    }
  }
  return Sources;
}

static std::string excerpt(ArrayRef<ListedInstr> Own,
                           ArrayRef<ListedInstr> Other, unsigned EventLine,
                           StringRef Sign) {
  constexpr size_t MostShown = 6;
  StringMap<int> Surplus;
  for (const ListedInstr &Instr : Own)
    ++Surplus[Instr.Essence];
  for (const ListedInstr &Instr : Other)
    --Surplus[Instr.Essence];
  auto IsChanged = [&](size_t I) { return Surplus[Own[I].Essence] > 0; };

  SetVector<size_t> Sources = findSources(Own, EventLine);
  SmallVector<size_t> Shown = to_vector(make_filter_range(Sources, IsChanged));
  if (Shown.empty())
    Shown = to_vector(make_filter_range(seq(Own.size()), IsChanged));
  Shown.truncate(std::min(Shown.size(), MostShown));
  sort(Shown);
  std::string Lines;
  for (size_t Index : Shown)
    Lines += ("  " + Sign + " " + Own[Index].Text + "\n").str();
  return Lines;
}

std::string excerptOf(const ExcerptSide &Before, const ExcerptSide &After) {
  std::vector<ListedInstr> Old = listInstructions(Before),
                           New = listInstructions(After);
  std::string Lines = excerpt(Old, New, Before.EventLine, "-") +
                      excerpt(New, Old, After.EventLine, "+");
  if (!Lines.empty())
    return Lines;
  // The pass only moved instructions, so they all count as changed.
  return excerpt(Old, {}, Before.EventLine, "-") +
         excerpt(New, {}, After.EventLine, "+");
}

} // namespace mirfix
