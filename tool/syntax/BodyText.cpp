#include "tool/syntax/BodyText.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <array>

namespace mirfix {
namespace {

/// A set of bytes that is quick to search for.
class ByteSet {
public:
  constexpr explicit ByteSet(std::string_view Members) {
    for (char C : Members)
      Contains[static_cast<unsigned char>(C)] = true;
  }

  /// The first member at or after From, or the text's size.
  size_t findIn(StringRef Text, size_t From) const {
    while (From < Text.size() &&
           !Contains[static_cast<unsigned char>(Text.data()[From])])
      ++From;
    return std::min(From, Text.size());
  }

private:
  std::array<bool, 256> Contains = {};
};

} // namespace

static bool isNameChar(char C) {
  return isAlnum(C) || C == '_' || C == '-' || C == '.' || C == '$';
}

/// The index after the "string", `IR value` or /* comment */ that starts at I,
/// or I + 1 if none does. A MIR string holds no quote, not even escaped.
static size_t skipOpaque(StringRef Text, size_t I) {
  if (Text[I] == '"' || Text[I] == '`') {
    size_t End = Text.find_first_of(Text[I] == '"' ? "\"\n" : "`\n", I + 1);
    if (End == StringRef::npos)
      return Text.size();
    return Text[End] == '\n' ? End : End + 1;
  }
  if (!Text.substr(I).starts_with("/*"))
    return I + 1;
  size_t End = Text.find("*/", I + 2);
  return End == StringRef::npos ? Text.size() : End + 2;
}

static size_t statementLength(StringRef Text) {
  static constexpr ByteSet Special("\n;{\"`/");
  size_t I = 0;
  while ((I = Special.findIn(Text, I)) < Text.size() && Text[I] != '\n' &&
         Text[I] != ';' && Text[I] != '{')
    I = skipOpaque(Text, I);
  return I;
}

/// The label that a statement starts with. More may follow on its line.
static StringRef leadingLabel(StringRef Text) {
  static constexpr ByteSet Special(":\"");
  size_t I = 0;
  while ((I = Special.findIn(Text, I)) < Text.size() && Text[I] != ':')
    I = skipOpaque(Text, I);
  return Text.take_front(I + 1);
}

static Statement firstStatement(StringRef Text) {
  if (Text.front() == ';')
    return {Statement::Comment, takeLine(Text).rtrim()};
  if (Text.front() == '}')
    return {Statement::BundleEnd, Text.take_front()};
  Text = Text.take_front(statementLength(Text));
  while (isSpace(Text.back()))
    Text = Text.drop_back();
  if (Text.starts_with("bb."))
    return {Statement::Label, leadingLabel(Text)};
  if (Text.starts_with("successors"))
    return {Statement::Successors, Text};
  if (Text.starts_with("liveins"))
    return {Statement::LiveIns, Text};
  return {Statement::Instruction, Text};
}

std::vector<Statement> splitStatements(StringRef Body) {
  std::vector<Statement> Statements;
  while (true) {
    Body = Body.drop_while([](char C) { return isSpace(C) || C == '{'; });
    if (Body.empty())
      return Statements;
    if (Body.front() == '#') {
      takeLine(Body); // A YAML comment after the last statement.
    } else if (Body.starts_with("/*")) {
      Body = Body.drop_front(skipOpaque(Body, 0));
    } else {
      Statements.push_back(firstStatement(Body));
      Body = Body.drop_front(Statements.back().Text.size());
    }
  }
}

/// The first Wanted outside brackets and quotes, or the text's size.
static size_t findOutside(StringRef Text, StringRef Wanted) {
  static constexpr ByteSet Special("()<>\"`/,=:");
  int Depth = 0;
  size_t I = 0;
  for (; (I = Special.findIn(Text, I)) < Text.size(); I = skipOpaque(Text, I)) {
    if (Text[I] == '(' || Text[I] == '<')
      ++Depth;
    else if (Text[I] == ')' || Text[I] == '>')
      --Depth;
    else if (Depth == 0 && Text[I] == Wanted.front() &&
             Text.substr(I).starts_with(Wanted))
      break;
  }
  return I;
}

static StringRef trimmed(StringRef Text) {
  Text = Text.drop_while(isSpace);
  while (!Text.empty() && isSpace(Text.back()))
    Text = Text.drop_back();
  return Text;
}

SmallVector<StringRef, 8> splitList(StringRef Text) {
  SmallVector<StringRef, 8> Items;
  while (!(Text = trimmed(Text)).empty()) {
    size_t Comma = findOutside(Text, ",");
    Items.push_back(trimmed(Text.take_front(Comma)));
    Text = Text.substr(Comma + 1);
  }
  return Items;
}

static bool isExtra(StringRef Item) {
  return isLower(Item.empty() ? ' ' : Item.front()) &&
         StringSwitch<bool>(Item.take_while(isNameChar))
             .Cases({"debug-location", "debug-instr-number", "mmra",
                     "pcsections", "pre-instr-symbol", "post-instr-symbol",
                     "heap-alloc-marker", "cfi-type", "deactivation-symbol"},
                    true)
             .Default(false);
}

InstrText splitInstruction(StringRef Text) {
  InstrText Parts;
  size_t Colons = findOutside(Text, "::");
  Parts.Memory = trimmed(Text.substr(Colons + 2));
  Text = Text.take_front(Colons);
  if (size_t Equals = findOutside(Text, "="); Equals < Text.size()) {
    Parts.Operands = splitList(Text.take_front(Equals));
    Parts.NumDefs = Parts.Operands.size();
    Text = Text.drop_front(Equals + 1);
  }

  // Flags are in lower case and opcodes start with a capital.
  Text = trimmed(Text);
  const char *FlagsStart = Text.begin();
  while (!Text.empty() && isLower(Text.front()))
    Text = Text.drop_while(isNameChar).drop_while(isSpace);
  Parts.Flags = between(FlagsStart, Text.begin()).rtrim();
  Parts.Opcode = Text.take_while(isNameChar);

  for (StringRef Item : splitList(Text.drop_front(Parts.Opcode.size())))
    if (isExtra(Item))
      Parts.Extras.push_back(Item);
    else
      Parts.Operands.push_back(Item);
  return Parts;
}

/// The plain or quoted name that Text starts with.
static StringRef leadingName(StringRef Text) {
  return Text.starts_with("\"") ? Text.take_front(skipOpaque(Text, 0))
                                : Text.take_while(isNameChar);
}

/// The reference at a sigil. Its Id is empty if there is none.
static Reference leadingReference(StringRef Text) {
  StringRef Rest = Text.drop_front();
  auto Plain = [&](Reference::KindType Kind, StringRef Id) {
    return Reference{Kind, between(Text.begin(), Id.end()), Id};
  };
  auto Numbered = [&](Reference::KindType Kind) {
    Reference Result = Plain(Kind, Rest.take_while(isDigit));
    Rest = Rest.drop_front(Result.Id.size());
    if (Rest.starts_with("."))
      Result.Text = between(Text.begin(), Rest.take_while(isNameChar).end());
    return Result;
  };
  if (Text.front() == '!')
    return Plain(Reference::Metadata, Rest.take_while(isDigit));
  if (Text.front() == '@')
    return Plain(Reference::Global, leadingName(Rest));
  if (!Rest.empty() && isDigit(Rest.front()))
    return Plain(Reference::VirtualRegister, Rest.take_while(isDigit));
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
  return Plain(Reference::VirtualRegister, Rest.take_while([](char C) {
    return isNameChar(C) && C != '.';
  }));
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

StringRef labelId(StringRef Label) {
  return Label.substr(strlen("bb.")).take_while(isDigit);
}

} // namespace mirfix
