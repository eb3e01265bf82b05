#include "tool/syntax/References.h"

#include "tool/syntax/Yaml.h"

namespace mirfix {

static bool isRegisterChar(char C) { return isNameChar(C) && C != '.'; }

/// The reference at a sigil. Its Id is empty if there is none.
static Reference leadingReference(StringRef Text) {
  StringRef Rest = Text.drop_front();
  auto Plain = [&](Reference::KindType Kind, StringRef Id) {
    return Reference{Kind, between(Text.begin(), Id.end()), Id};
  };
  auto Numbered = [&](Reference::KindType Kind) {
    Reference Result = Plain(Kind, leading<isDigit>(Rest));
    Rest = Rest.drop_front(Result.Id.size());
    if (Rest.starts_with("."))
      Result.Text = between(Text.begin(), leading<isNameChar>(Rest).end());
    return Result;
  };
  if (Text.front() == '!')
    return Plain(Reference::Metadata, leading<isDigit>(Rest));
  if (Text.front() == '@')
    return Plain(Reference::Global, leadingName(Rest));
  if (!Rest.empty() && isDigit(Rest.front()))
    return Plain(Reference::VirtualRegister, leading<isDigit>(Rest));
  if (Rest.consume_front("bb."))
    return Numbered(Reference::Block);
  if (Rest.consume_front("stack."))
    return Numbered(Reference::Stack);
  if (Rest.consume_front("fixed-stack."))
    return Numbered(Reference::FixedStack);
  if (Rest.consume_front("const."))
    return Numbered(Reference::Constant);
  if (Rest.consume_front("jump-table."))
    return Numbered(Reference::JumpTable);
  if (Rest.consume_front("ir."))
    return Plain(Reference::IRValue, leadingName(Rest));
  if (Rest.consume_front("ir-block."))
    return Plain(Reference::IRBlock, leadingName(Rest));
  if (Rest.starts_with("subreg."))
    return {};
  return Plain(Reference::VirtualRegister, leading<isRegisterChar>(Rest));
}

void forEachReference(StringRef Text, function_ref<void(Reference)> Visit) {
  static constexpr ByteSet Special("%!@;\"/`");
  size_t ConstantEnd = 0;
  for (size_t I = 0; (I = Special.findIn(Text, I)) < Text.size();) {
    if (Text[I] == '`') {
      ConstantEnd = I < ConstantEnd ? 0 : skipOpaque(Text, I);
      ++I;
    } else if (Text[I] == '%' && I < ConstantEnd) {
      StringRef Name = leadingName(Text.substr(I + 1));
      Visit({Reference::IRType, Text.substr(I, Name.size() + 1), Name});
      I += Name.size() + 1;
    } else if (Text[I] == ';') {
      I = Text.find('\n', I);
    } else if (Text[I] == '"' || Text[I] == '/') {
      I = skipOpaque(Text, I);
    } else if (Reference Found = leadingReference(Text.substr(I));
               !Found.Id.empty()) {
      Visit(Found);
      I += Found.Text.size();
    } else {
      ++I;
    }
  }
}

void forEachYamlReference(StringRef Text, function_ref<void(Reference)> Visit) {
  forEachUnquotedPart(Text,
                      [&](StringRef Part) { forEachReference(Part, Visit); });
}

RegisterSuffixes::RegisterSuffixes(StringRef Rest) {
  // Blanks may stand between any two tokens.
  auto Take = [&](char Lead, auto SkipContent) {
    StringRef After = Rest.drop_front(indentOf(Rest).size());
    if (!After.starts_with(Lead) || After.starts_with("::") ||
        After.starts_with("(tied-def"))
      return Rest.take_front(0);
    After = After.drop_front();
    After = After.drop_front(indentOf(After).size());
    SkipContent(After);
    return between(std::exchange(Rest, After).begin(), After.begin());
  };
  Subregister = Take('.', take<isWordChar>);
  Class = Take(':', take<isWordChar>);
  Type = Take(
      '(', [](StringRef &After) { After = After.substr(After.find(')') + 1); });
}

std::optional<Reference> findVirtualRegister(StringRef Operand) {
  std::optional<Reference> Found;
  forEachReference(Operand, [&](Reference Ref) {
    if (!Found && Ref.Kind == Reference::VirtualRegister)
      Found = Ref;
  });
  return Found;
}

} // namespace mirfix
