// Removes a function's YAML fields, then the members and entries of those that
// are left, such as stack objects, then the members of those.

#include "tool/mir/BodyText.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/tidy/Erase.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {

static void forEachOptionalField(const MirFile &File,
                                 function_ref<void(const Field &)> Visit) {
  for (const FunctionText &Function : File.functions())
    for (const Field &F : Function.Fields)
      if (F.Key != "name" && F.Key != "body")
        Visit(F);
}

/// The last member goes with its mapping, one level up.
static void removeMembers(const MirFile &File, const Mapping &Map, Oracle &O,
                          EditList &Edits) {
  static constexpr StringRef Required[] = {"id", "class", "reg", "size"};
  SmallVector<StringRef> Keys;
  for (const Field &Member : Map.members())
    if (Map.members().size() > 1 && !is_contained(Required, Member.Key))
      Keys.push_back(Member.Key);
  Keys = O.choose(Keys);
  if (Keys.size() < Map.members().size())
    Map.erase(
        File, [&](const Field &F) { return is_contained(Keys, F.Key); }, Edits);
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
  else if (List.Value.starts_with("["))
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
    StringMap<StringRef> Classes;
    for (StringRef Entry : splitEntries(*List))
      Classes[entryValue(Entry, "id")] = entryValue(Entry, "class");
    forEachReference(Function.Body, [&](Reference Ref) {
      if (Ref.Kind != Reference::VirtualRegister)
        return;
      StringRef Class = std::exchange(Classes[Ref.Id], "");
      StringRef After =
          between(Ref.Text.end(), Function.Body.end()).drop_while([](char C) {
            return isAlnum(C) || C == '_' || C == '.';
          });
      if (!Class.empty() && !After.starts_with(":"))
        Edits.push_back(File.replace(After.take_front(0), ":" + Class.str()));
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
    if (splitEntries(F).empty())
      removeMembers(File, Mapping::valueOf(F), O, Edits);
    else
      removeEntries(File, F, O, Edits);
  });
  return Edits;
}

EditList removeInnermostFields(const MirFile &File, Oracle &O) {
  EditList Edits;
  forEachOptionalField(File, [&](const Field &F) {
    std::vector<StringRef> Entries = splitEntries(F);
    for (StringRef Entry : Entries)
      removeMembers(File, Mapping::ofEntry(Entry), O, Edits);
    if (!Entries.empty())
      return;
    Mapping Outer = Mapping::valueOf(F);
    for (const Field &Member : Outer.members())
      if (splitEntries(Member).empty())
        removeMembers(File, Mapping::valueOf(Member), O, Edits);
  });
  return Edits;
}

} // namespace mirfix
