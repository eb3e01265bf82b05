// Removes a function's YAML fields, then the members and entries of those that
// are left, such as stack objects, then the members of those.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/syntax/Erase.h"
#include "tool/syntax/Registers.h"

namespace mirfix {

static void forEachOptionalField(const MirFile &File,
                                 function_ref<void(const Field &)> Visit) {
  for (const FunctionText &Function : File.functions())
    for (const Field &F : Function.Fields)
      if (F.Key != "name" && F.Key != "body")
        Visit(F);
}

/// Owner is the field or entry that holds the mapping, and goes with its last
/// member.
static void removeMembers(const MirFile &File, StringRef Owner,
                          const Mapping &Map, Oracle &O, EditList &Edits) {
  static constexpr StringRef Required[] = {"id", "class", "reg", "size"};
  SmallVector<StringRef> Keys;
  for (const Field &Member : Map.Members)
    if (Map.Members.size() > 1 && !is_contained(Required, Member.Key))
      Keys.push_back(Member.Key);
  Keys = O.choose(Keys);
  if (!Keys.empty() && Keys.size() == Map.Members.size())
    Edits.push_back(eraseYaml(File, Owner));
  else
    eraseMembers(
        File, Map, [&](const Field &F) { return is_contained(Keys, F.Key); },
        Edits);
}

static void removeEntries(const MirFile &File, const Field &List, Oracle &O,
                          EditList &Edits) {
  std::vector<StringRef> Entries = splitEntries(List);
  if (Entries.size() < 2)
    return;
  BitVector Chosen(Entries.size());
  for (size_t Index = 0; Index < Entries.size(); ++Index)
    Chosen[Index] = O.agrees();
  if (Chosen.all())
    Edits.push_back(eraseYaml(File, List.Text));
  else if (!Entries.front().ltrim().starts_with("-"))
    eraseItems(File, Entries, [&](size_t I) { return Chosen.test(I); }, Edits);
  else
    for (unsigned Index : Chosen.set_bits())
      Edits.push_back(eraseYaml(File, Entries[Index]));
}

/// Replaces `registers:` with a class after each register's first mention.
EditList inlineRegisterClasses(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const FunctionText &Function : File.functions()) {
    const Field *List = Function.field("registers");
    if (!List || !O.agrees())
      continue;
    Edits.push_back(eraseYaml(File, List->Text));
    RegisterOrder Order;
    DenseMap<unsigned, StringRef> Classes;
    forEachListedMention(Function, [&](const RegisterMention &Mention) {
      if (Mention.Declares)
        Classes[Order.mention(Mention.Id)] = entryValue(Mention.Entry, "class");
    });
    forEachLaterMention(Function, [&](const RegisterMention &Mention) {
      if (Mention.Rest.empty())
        return;
      StringRef Class = std::exchange(Classes[Order.mention(Mention.Id)], "");
      StringRef Stated = RegisterSuffixes(Mention.Rest).Class;
      if (!Class.empty() && Stated.empty())
        Edits.push_back(File.replace(Stated, ":" + Class.str()));
    });
  }
  return Edits;
}

EditList removeFields(const MirFile &File, Oracle &O) {
  EditList Edits;
  forEachOptionalField(File, [&](const Field &F) {
    if (O.agrees())
      Edits.push_back(eraseYaml(File, F.Text));
  });
  return Edits;
}

EditList removeNestedFields(const MirFile &File, Oracle &O) {
  EditList Edits;
  forEachOptionalField(File, [&](const Field &F) {
    if (F.isList())
      removeEntries(File, F, O, Edits);
    else
      removeMembers(File, F.Text, Mapping::valueOf(F), O, Edits);
  });
  return Edits;
}

EditList removeInnermostFields(const MirFile &File, Oracle &O) {
  EditList Edits;
  forEachOptionalField(File, [&](const Field &F) {
    if (F.isList()) {
      for (StringRef Entry : splitEntries(F))
        removeMembers(File, Entry, Mapping::ofEntry(Entry), O, Edits);
      return;
    }
    Mapping Outer = Mapping::valueOf(F);
    for (const Field &Member : Outer.Members)
      if (!Member.isList())
        removeMembers(File, Member.Text, Mapping::valueOf(Member), O, Edits);
  });
  return Edits;
}

} // namespace mirfix
