#include "tool/syntax/BodyText.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {

static size_t statementLength(StringRef Text) {
  static constexpr ByteSet Special("\n;{\"`/");
  return findInCode(Text, Special);
}

/// The label that a statement starts with. More may follow on its line.
static StringRef leadingLabel(StringRef Text) {
  static constexpr ByteSet Special(":\"/");
  return Text.take_front(findInCode(Text, Special) + 1);
}

static Statement firstStatement(StringRef Text) {
  if (Text.front() == ';')
    return {Statement::Comment, takeLine(Text).rtrim()};
  if (Text.front() == '}')
    return {Statement::BundleEnd, Text.take_front()};
  Text = trimmed(Text.take_front(statementLength(Text)));
  assert(!Text.empty() && "the caller would make no progress");
  if (Text.starts_with("bb."))
    return {Statement::Label, leadingLabel(Text)};
  if (Text.starts_with("successors"))
    return {Statement::Successors, Text};
  if (Text.starts_with("liveins"))
    return {Statement::LiveIns, Text};
  return {Statement::Instruction, Text};
}

static bool isBetweenStatements(char C) { return isSpace(C) || C == '{'; }

std::vector<Statement> splitStatements(StringRef Body) {
  std::vector<Statement> Statements;
  while (true) {
    take<isBetweenStatements>(Body);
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
         StringSwitch<bool>(leading<isNameChar>(Item))
             .Cases({"debug-location", "debug-instr-number", "mmra",
                     "pcsections", "pre-instr-symbol", "post-instr-symbol",
                     "heap-alloc-marker", "cfi-type", "deactivation-symbol"},
                    true)
             .Default(false);
}

/// Flags are in lower case and opcodes start with a capital.
static void skipFlags(StringRef &Text) {
  for (take<isSpace>(Text); !Text.empty(); take<isSpace>(Text)) {
    if (isLower(Text.front()))
      take<isNameChar>(Text);
    else if (Text.starts_with("/*"))
      Text = Text.drop_front(skipOpaque(Text, 0));
    else
      break;
  }
}

bool isImplicitOperand(StringRef Operand) {
  return Operand.take_while([](char C) { return isLower(C) || C == ' '; })
      .contains("implicit");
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

  take<isSpace>(Text);
  const char *FlagsStart = Text.begin();
  skipFlags(Text);
  Parts.Flags = between(FlagsStart, Text.begin()).rtrim();
  Parts.Opcode = leading<isNameChar>(Text);

  for (StringRef Item : splitList(Text.drop_front(Parts.Opcode.size())))
    if (isExtra(Item))
      Parts.Extras.push_back(Item);
    else
      Parts.Operands.push_back(Item);
  return Parts;
}

StringRef findOpcodeName(StringRef Instruction) {
  skipFlags(Instruction);
  if (Instruction.starts_with("%") || Instruction.starts_with("$") ||
      Instruction.starts_with("_")) {
    static constexpr ByteSet Special("=/");
    Instruction = Instruction.substr(findInCode(Instruction, Special) + 1);
    skipFlags(Instruction);
  }
  return leading<isNameChar>(Instruction);
}

LabelText splitLabel(StringRef Label) {
  assert(Label.starts_with("bb."));
  StringRef Rest = Label.drop_front(strlen("bb."));
  LabelText Parts = {take<isDigit>(Rest)};
  Rest = Rest.rtrim(": \t");
  size_t NameSize = Rest.starts_with(".") ? Rest.find_first_of(" \t(") : 0;
  Parts.Name = Rest.take_front(NameSize);
  Parts.Brackets = Rest.substr(NameSize);
  Parts.Attributes = splitList(Parts.Brackets.trim("() \t"));
  return Parts;
}

MemoryText::MemoryText(StringRef Operand)
    : Items(splitList(Operand.substr(1, Operand.size() - 2))) {
  if (Items.empty())
    return;
  StringRef Access = Items.front();
  size_t Open = Access.find('`');
  if (Open != StringRef::npos) {
    StringRef Constant = Access.slice(Open, Access.rfind('`') + 1);
    if (Constant.find_first_of("@%") != StringRef::npos)
      Value = Constant;
    return;
  }
  if (!Access.contains("call-entry"))
    forEachReference(Access, [&](Reference Ref) {
      if (Ref.Kind == Reference::IRValue || Ref.Kind == Reference::Global)
        Value = Ref.Text;
    });
}

StringRef MemoryText::addressSpace() const {
  for (StringRef Item : Items)
    if (Item.consume_front("addrspace"))
      return trimmed(Item);
  return "";
}

} // namespace mirfix
