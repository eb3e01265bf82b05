#include "tool/pipeline/Renaming.h"

#include "tool/mir/write/Fields.h"
#include "tool/syntax/Registers.h"

namespace mirfix {

std::vector<Statement> codeStatements(StringRef Body) {
  std::vector<Statement> Statements = splitStatements(Body);
  erase_if(Statements, [](const Statement &S) {
    return !is_contained(
        {Statement::Label, Statement::Instruction, Statement::BundleEnd},
        S.Kind);
  });
  return Statements;
}

static StringRef textOf(const FunctionText &Function, StringRef Key) {
  const Field *Found = Function.field(Key);
  return Found ? Found->Text : "";
}

Renaming::Renaming(const FunctionText &Own, const FunctionText &Printed,
                   const FunctionText &Changed) {
  for (auto [Kind, Key] : NumberedLists)
    if (textOf(Printed, Key) != textOf(Changed, Key))
      Relisted.push_back(Kind);

  RegisterOrder Order;
  auto Mention = [&](const RegisterMention &M) { Order.mention(M.Id); };
  forEachListedMention(Own, Mention);
  forEachLaterMention(Own, Mention);
  for (unsigned Index = 0; Index < Order.size(); ++Index)
    add(Reference::VirtualRegister, utostr(Index), Order.name(Index));

  for (auto [Mine, Theirs] :
       zip_equal(codeStatements(Own.Body), codeStatements(Printed.Body)))
    if (Mine.Kind == Statement::Label)
      add(Reference::Block, labelId(Theirs.Text), labelId(Mine.Text));
    else
      learn(Mine.Text, Theirs.Text, forEachReference);
  learn(textOf(Own, "stack"), textOf(Printed, "stack"), forEachYamlReference);
}

void Renaming::add(Reference::KindType Kind, StringRef Printed, StringRef Own) {
  OwnIds[{Kind, Printed.str()}] = Own;
  ++Count[Kind];
  if (std::optional<unsigned> Number = decimalValue(Own))
    Free[Kind] = std::max(Free[Kind], *Number + uint64_t(1));
}

/// The two texts say the same, so they refer to the same things in turn.
void Renaming::learn(StringRef Own, StringRef Printed, Scanner Scan) {
  std::map<Reference::KindType, SmallVector<StringRef>> Mine, Theirs;
  Scan(Own, [&](Reference R) { Mine[R.Kind].push_back(R.Id); });
  Scan(Printed, [&](Reference R) { Theirs[R.Kind].push_back(R.Id); });
  for (Reference::KindType Kind :
       {Reference::Stack, Reference::FixedStack, Reference::Constant,
        Reference::JumpTable, Reference::Metadata}) {
    if (Mine[Kind].size() != Theirs[Kind].size())
      continue;
    for (auto [My, Their] : zip_equal(Mine[Kind], Theirs[Kind]))
      if (!is_contained(Relisted, Kind))
        OwnIds[{Kind, Their.str()}] = My;
      else if (My != Their)
        Outdated.emplace(Kind, My);
  }
}

std::string Renaming::id(Reference::KindType Kind, StringRef Printed) const {
  std::optional<unsigned> Number = decimalValue(Printed);
  if (!Number)
    return Printed.str();
  if (auto Found = OwnIds.find({Kind, Printed.str()}); Found != OwnIds.end())
    return Found->second;
  if (Kind == Reference::Metadata)
    return Unknown.str();
  if (!Count.contains(Kind) || !Free.contains(Kind))
    return Printed.str();
  return utostr(Free.at(Kind) + *Number -
                std::min<uint64_t>(*Number, Count.at(Kind)));
}

std::string Renaming::rename(StringRef Text, Scanner Scan) const {
  EditList Edits;
  Scan(Text, [&](Reference R) {
    Edits.push_back(replaceIn(Text, R.Id, id(R.Kind, R.Id)));
  });
  // Metadata that llc has no number for is an address, new in each run.
  for (StringRef Rest = Text; Rest.contains("<0x");) {
    Rest = Rest.substr(Rest.find("<0x"));
    StringRef Address = Rest.take_front(Rest.find('>')).drop_front();
    Edits.push_back(replaceIn(Text, Address, Unknown.trim("<>").str()));
    Rest = Rest.drop_front();
  }
  sortEdits(Edits);
  return applyEdits(Text, Edits);
}

std::string Renaming::inBody(StringRef Text) const {
  return rename(Text, forEachReference);
}

std::string Renaming::inFields(StringRef Text) const {
  return rename(Text, forEachYamlReference);
}

std::string Renaming::inLabel(StringRef Text) const {
  StringRef Number = labelId(Text);
  return applyEdits(Text,
                    replaceIn(Text, Number, id(Reference::Block, Number)));
}

bool Renaming::isOutdated(StringRef Own) const {
  bool Found = false;
  forEachReference(
      Own, [&](Reference R) { Found |= Outdated.contains(Id(R.Kind, R.Id)); });
  return Found;
}

} // namespace mirfix
