#include "tool/syntax/Registers.h"

namespace mirfix {

static void visitYaml(StringRef Text, StringRef Entry, MentionVisitor Visit) {
  if (Text.contains('%'))
    forEachYamlReference(Text, [&](Reference Ref) {
      if (Ref.Kind == Reference::VirtualRegister)
        Visit({RegisterId::inOperand(Ref.Id), Entry});
    });
}

void forEachListedMention(const FunctionText &Function, MentionVisitor Visit) {
  const Field *List = Function.field("registers");
  if (!List)
    return;
  for (StringRef Entry : splitEntries(*List)) {
    StringRef Id = entryValue(Entry, "id");
    Visit({{Id, yamlNumber(Id)}, Entry, /*Declares=*/true});
    visitYaml(Entry, Entry, Visit);
  }
}

void forEachLaterMention(const FunctionText &Function, MentionVisitor Visit) {
  if (const Field *LiveIns = Function.field("liveins"))
    visitYaml(LiveIns->Text, "", Visit);
  forEachReference(Function.Body, [&](Reference Ref) {
    if (Ref.Kind == Reference::VirtualRegister)
      Visit({RegisterId::inOperand(Ref.Id), "", /*Declares=*/false,
             between(Ref.Text.end(), Function.Body.end())});
  });
  if (const Field *Info = Function.field("machineFunctionInfo"))
    visitYaml(Info->Text, "", Visit);
}

void RegisterOrder::reserve(unsigned Count) {
  Names.reserve(Count);
  ByNumber.reserve(Count);
}

unsigned RegisterOrder::mention(RegisterId Id) {
  unsigned Index = Id.Number
                       ? ByNumber.try_emplace(*Id.Number, size()).first->second
                       : ByName.try_emplace(Id.Text, size()).first->second;
  if (Index < size())
    return Index;
  bool IsDecimal = Id.Text.size() == 1 || !Id.Text.starts_with("0");
  Names.push_back(Id.Number && !IsDecimal
                      ? StringRef(Respelled.emplace_front(utostr(*Id.Number)))
                      : Id.Text);
  return Index;
}

std::optional<unsigned> RegisterOrder::find(RegisterId Id) const {
  auto In = [](const auto &Map, auto Key) -> std::optional<unsigned> {
    auto Found = Map.find(Key);
    return Found == Map.end() ? std::nullopt : std::optional(Found->second);
  };
  return Id.Number ? In(ByNumber, *Id.Number) : In(ByName, Id.Text);
}

} // namespace mirfix
