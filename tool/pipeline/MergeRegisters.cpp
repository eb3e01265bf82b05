#include "tool/pipeline/MergeRegisters.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static StringMap<StringRef> listedRegisters(const FunctionText &Function) {
  StringMap<StringRef> Entries;
  if (const Field *List = Function.field("registers"))
    for (StringRef Entry : splitEntries(*List))
      Entries[utostr(yamlNumber(entryValue(Entry, "id")).value_or(0))] = Entry;
  return Entries;
}

RegisterListMerger::RegisterListMerger(const FunctionText &Own,
                                       const FunctionText &Printed,
                                       const FunctionText &Changed,
                                       const Renaming &Names) {
  StringMap<StringRef> Mine = listedRegisters(Own),
                       Before = listedRegisters(Printed),
                       After = listedRegisters(Changed);
  std::map<unsigned, StringRef> InOrder;
  for (const StringMap<StringRef> *List : {&Before, &After})
    for (StringRef Id : List->keys())
      InOrder[*decimalValue(Id)] = Id;
  for (StringRef Id : make_second_range(InOrder)) {
    std::string Name = Names.id(Reference::VirtualRegister, Id);
    StringRef Entry = After.lookup(Id), Old = Mine.lookup(Name);
    std::string New =
        "{ id: " + Name + ", " + Names.inFields(Entry.split(',').second.trim());
    bool IsSame = Entry == Before.lookup(Id);
    if (!Old.empty() && !IsSame)
      Removed.push_back(Old);
    if (Entry.empty())
      continue;
    // A class alone can stand in the body.
    if (Old.empty() &&
        (IsSame || (!Entry.contains("WWM_REG") &&
                    entryValue(Entry, "preferred-register").empty()))) {
      SpareEntries[Name] = New;
      continue;
    }
    Stated.insert(Name);
    if (!IsSame)
      Added.push_back(New);
  }
}

void RegisterListMerger::listUnstated(StringRef Line) {
  forEachReference(Line, [&](Reference R) {
    if (R.Kind == Reference::VirtualRegister && SpareEntries.contains(R.Id) &&
        markStated(R.Id))
      Added.push_back(SpareEntries[R.Id]);
  });
}

} // namespace mirfix
