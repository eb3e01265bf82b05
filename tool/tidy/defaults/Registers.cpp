// Finds the `registers:` entries that say nothing: the body states the same
// class, or nothing mentions the register at all.

#include "tool/syntax/BodyText.h"
#include "tool/syntax/Erase.h"
#include "tool/tidy/defaults/Defaults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {
namespace {

struct Mention {
  /// How many other registers are mentioned before this one.
  unsigned Rank = 0;
  /// The class or bank after the colon, if an operand has one.
  StringRef Class;
};

/// By the register's number or name.
using Mentions = DenseMap<StringRef, Mention>;

} // namespace

bool usesVirtualRegisters(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    return !MRI.reg_empty(Register::index2VirtReg(Index));
  });
}

/// The class in what follows a register, as in `.sub0:vreg_64`.
static StringRef classAfter(StringRef Rest) {
  auto InName = [](char C) { return isAlnum(C) || C == '_'; };
  if (Rest.consume_front("."))
    Rest = Rest.drop_while(InName);
  return Rest.consume_front(":") ? Rest.take_while(InName) : StringRef();
}

/// The mentions other than the entries' own. Unless there are hints, they are
/// in the order of LLVM's parser.
static Mentions findMentions(const FunctionText &Function,
                             ArrayRef<StringRef> Entries) {
  Mentions Found(Entries.size());
  auto Scan = [&](StringRef Text) {
    forEachReference(Text, [&](Reference Ref) {
      if (Ref.Kind != Reference::VirtualRegister)
        return;
      Mention &M =
          Found.try_emplace(Ref.Id, Mention{Found.size()}).first->second;
      if (M.Class.empty())
        M.Class = classAfter(between(Ref.Text.end(), Text.end()));
    });
  };
  if (const Field *LiveIns = Function.field("liveins"))
    for (StringRef Entry : splitEntries(*LiveIns))
      Scan(entryValue(Entry, "virtual-reg"));
  Scan(Function.Body);

  // A hint counts only if its own entry stays.
  DenseMap<StringRef, StringRef> Hints;
  for (StringRef Entry : Entries)
    if (Entry.contains('%'))
      Hints[entryValue(Entry, "id")] = entryValue(Entry, "preferred-register");
  for (StringRef Id : to_vector(Hints.keys()))
    while (Found.contains(Id) && !Hints.lookup(Id).empty()) {
      StringRef Hint = std::exchange(Hints[Id], "");
      Scan(Hint);
      Id = Hint.drop_front();
    }
  return Found;
}

/// Whether the entry has neither a preferred register nor flags.
static bool statesOnlyClass(StringRef Entry) {
  return !Entry.contains('%') && !Entry.contains('$') &&
         findText(Entry, "WWM_REG") == StringRef::npos;
}

/// LLVM numbers the listed registers first, and the others as it meets them.
/// So only a tail of the list can go, and only if it is in the order of
/// meeting.
static void keepNumbering(ArrayRef<StringRef> Entries, Mentions Unlisted,
                          MutableArrayRef<bool> Goes) {
  SmallVector<unsigned> Ranks;
  for (StringRef Entry : Entries) {
    StringRef Id = entryValue(Entry, "id");
    Ranks.push_back(Unlisted.contains(Id) ? Unlisted[Id].Rank : UINT_MAX);
    Unlisted.erase(Id);
  }
  unsigned Bound = UINT_MAX;
  for (const auto &[Id, M] : Unlisted)
    Bound = std::min(Bound, M.Rank);
  if (any_of(Entries, [](StringRef Entry) { return Entry.contains('%'); }))
    Bound = 0;
  for (size_t I : reverse(seq(Entries.size()))) {
    Goes[I] = Goes[I] && Ranks[I] < Bound;
    Bound = Goes[I] ? Ranks[I] : 0;
  }
}

void findDefaultRegisters(DefaultsSearch &Search) {
  const FunctionText &Function = Search.Function.Text;
  const Field *List = Function.field("registers");
  if (!List || Function.Body.empty())
    return;
  std::vector<StringRef> Entries = splitEntries(*List);
  if (Entries.empty())
    return;

  // Without its last register, a function would be read as already allocated.
  bool UnusedMayGo =
      usesVirtualRegisters(Search.Function.MF) || Function.field("noVRegs");
  Mentions Mentioned = findMentions(Function, Entries);
  SmallVector<bool> Goes;
  for (StringRef Entry : Entries) {
    auto M = Mentioned.find(entryValue(Entry, "id"));
    Goes.push_back(M == Mentioned.end()
                       ? UnusedMayGo
                       : M->second.Class == entryValue(Entry, "class") &&
                             statesOnlyClass(Entry));
  }
  if (Search.Keep != Preserve::Meaning)
    keepNumbering(Entries, std::move(Mentioned), Goes);

  EditList Edits;
  if (!is_contained(Goes, false)) {
    Edits.push_back(eraseYaml(Search.File, List->Text));
  } else {
    bool InBrackets = List->Text.split(':').second.ltrim().starts_with("[");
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
