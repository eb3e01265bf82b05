// Finds the `registers:` entries that say nothing: the body states the same
// class, or nothing mentions the register at all.

#include "tool/syntax/Registers.h"
#include "tool/syntax/Erase.h"
#include "tool/syntax/Keys.h"
#include "tool/tidy/defaults/Defaults.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {
namespace {

/// What the text says of one register.
struct RegisterFacts {
  StringRef Entry;
  /// The registers that its entry names.
  SmallVector<unsigned, 1> Hints;
  /// How many others are mentioned before it outside the list, if it is.
  unsigned Rank = UINT_MAX;
  /// Whether it is mentioned there, or is the hint of one that is.
  bool IsUsed = false;
  /// The class or bank after the colon, if an operand has one.
  StringRef Class;
};

} // namespace

bool usesVirtualRegisters(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    return !MRI.reg_empty(Register::index2VirtReg(Index));
  });
}

/// Listed gets the indices of those that have entries, in the list's order.
static std::vector<RegisterFacts> findRegisters(const FunctionText &Function,
                                                std::vector<unsigned> &Listed) {
  RegisterOrder Order;
  std::vector<RegisterFacts> Registers;
  auto IndexOf = [&](const RegisterMention &Mention) {
    unsigned Index = Order.mention(Mention.Id);
    Registers.resize(Order.size());
    return Index;
  };
  forEachListedMention(Function, [&](const RegisterMention &Mention) {
    unsigned Index = IndexOf(Mention);
    if (Mention.Declares) {
      Listed.push_back(Index);
      Registers[Index].Entry = Mention.Entry;
    } else {
      Registers[Listed.back()].Hints.push_back(Index);
    }
  });
  if (Listed.empty())
    return Registers;

  unsigned Rank = 0;
  SmallVector<unsigned> Hinted;
  forEachLaterMention(Function, [&](const RegisterMention &Mention) {
    unsigned Index = IndexOf(Mention);
    RegisterFacts &Own = Registers[Index];
    if (!std::exchange(Own.IsUsed, true)) {
      Own.Rank = Rank++;
      append_range(Hinted, Own.Hints);
    }
    if (Own.Class.empty())
      Own.Class = RegisterSuffixes(Mention.Rest).className();
  });
  while (!Hinted.empty())
    if (RegisterFacts &Own = Registers[Hinted.pop_back_val()];
        !std::exchange(Own.IsUsed, true))
      append_range(Hinted, Own.Hints);
  return Registers;
}

/// Whether the entry has no preferred register, flags or unknown key.
static bool statesOnlyClass(StringRef Entry) {
  return !Entry.contains('%') && !Entry.contains('$') &&
         findText(Entry, "WWM_REG") == StringRef::npos &&
         (Entry.ends_with("'', flags: [  ] }\n") ||
          all_of(Mapping::ofEntry(Entry).Members, isLinkedField));
}

/// LLVM numbers the listed registers first, and the others as it meets them.
/// So only a tail of the list can go, and only if it is in the order of
/// meeting.
static void keepNumbering(ArrayRef<RegisterFacts> Registers,
                          ArrayRef<unsigned> Listed,
                          MutableArrayRef<bool> Goes) {
  unsigned Bound = UINT_MAX;
  for (const RegisterFacts &Own : Registers)
    if (!Own.Hints.empty())
      Bound = 0;
    else if (Own.Entry.empty())
      Bound = std::min(Bound, Own.Rank);
  for (size_t I : reverse(seq(Listed.size()))) {
    unsigned Rank = Registers[Listed[I]].Rank;
    Goes[I] = Goes[I] && Rank < Bound;
    Bound = Goes[I] ? Rank : 0;
  }
}

void findDefaultRegisters(DefaultsSearch &Search) {
  const FunctionText &Function = Search.Function.Text;
  const Field *List = Function.field("registers");
  if (!List || Function.Body.empty())
    return;
  std::vector<unsigned> Listed;
  std::vector<RegisterFacts> Registers = findRegisters(Function, Listed);
  if (Listed.empty())
    return;

  // Without its last register, a function would be read as already allocated.
  bool UnusedMayGo =
      usesVirtualRegisters(Search.Function.MF) || Function.field("noVRegs");
  std::vector<StringRef> Entries;
  SmallVector<bool> Goes;
  for (unsigned Index : Listed) {
    const RegisterFacts &Own = Registers[Index];
    Entries.push_back(Own.Entry);
    Goes.push_back(Own.IsUsed ? Own.Class == entryValue(Own.Entry, "class") &&
                                    statesOnlyClass(Own.Entry)
                              : UnusedMayGo);
  }
  if (Search.Keep != Preserve::Meaning)
    keepNumbering(Registers, Listed, Goes);

  EditList Edits;
  if (!is_contained(Goes, false)) {
    Edits.push_back(eraseYaml(Search.File, List->Text));
  } else {
    bool InBrackets = !Entries.front().ltrim().starts_with("-");
    if (InBrackets && !List->Text.contains('#'))
      eraseItems(
          Search.File, Entries, [&](size_t I) { return Goes[I]; }, Edits);
    for (auto [Entry, Gone] : zip_equal(Entries, Goes))
      if (!Gone)
        eraseEntryDefaults(Search.File, Entry, Edits);
      else if (!InBrackets)
        Edits.push_back(eraseYaml(Search.File, Entry));
  }
  Search.add(List->Key, "remove what the body already says about registers",
             std::move(Edits));
}

} // namespace mirfix
