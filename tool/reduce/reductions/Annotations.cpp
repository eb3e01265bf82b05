// Removes what a body can do without: flags, memory operands and metadata on
// instructions, the attributes and successor lists of blocks, and padding.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/Erase.h"

namespace mirfix {

using Slices = SmallVector<StringRef>;

/// `killed`, `dead` and `renamable`, each with the blank after it.
static Slices optionalRegisterFlags(const InstrText &Instr) {
  static constexpr StringRef Optional[] = {"killed ", "dead ", "renamable "};
  Slices Flags;
  for (StringRef Operand : Instr.Operands)
    for (StringRef Flag : Optional)
      if (size_t At = Operand.find(Flag); At < Operand.find_first_of("%$\"@&"))
        Flags.push_back(Operand.substr(At, Flag.size()));
  return Flags;
}

/// Widens a part of a statement over the separator before it.
static StringRef withSeparator(StringRef Statement, StringRef Part) {
  StringRef Before = between(Statement.begin(), Part.begin());
  return between(Before.rtrim(" \t,:").end(), Part.end());
}

namespace {

/// The changes on offer, each a list of slices to delete. A test tends to need
/// all of one kind or none, so each kind is kept together.
struct Annotations {
  std::vector<Slices> Flags, Extras, Blocks, Memory;

  void addInstruction(StringRef Text);
  void add(const MirFile &File, const Statement &S);
};

} // namespace

void Annotations::addInstruction(StringRef Text) {
  InstrText Instr = splitInstruction(Text);
  if (!Instr.Flags.empty())
    Flags.push_back({between(Instr.Flags.begin(), Instr.Opcode.begin())});
  if (Slices OnRegisters = optionalRegisterFlags(Instr); !OnRegisters.empty())
    Flags.push_back(OnRegisters);
  for (StringRef Extra : Instr.Extras)
    Extras.push_back({withSeparator(Text, Extra)});
  if (!Instr.Memory.empty())
    Memory.push_back({withSeparator(Text, Instr.Memory)});
}

void Annotations::add(const MirFile &File, const Statement &S) {
  if (S.Kind == Statement::Instruction) {
    addInstruction(S.Text);
  } else if (S.Kind == Statement::Successors) {
    Blocks.push_back({wholeLines(File.text(), S.Text)});
  } else if (S.Kind == Statement::Label) {
    if (StringRef Brackets = splitLabel(S.Text).Brackets; !Brackets.empty())
      Blocks.push_back({Brackets});
  }
}

EditList removeAnnotations(const MirFile &File, Oracle &O) {
  Annotations All;
  for (const FunctionText &Function : File.functions())
    for (const Statement &S : splitStatements(Function.Body))
      All.add(File, S);

  EditList Edits;
  for (const auto *Kind : {&All.Flags, &All.Extras, &All.Blocks, &All.Memory})
    for (const Slices &Change : O.choose(*Kind))
      for (StringRef Slice : Change)
        Edits.push_back(File.replace(Slice, ""));
  return Edits;
}

/// Removes llc's padding of fields, and the indent left by an opened bundle.
EditList removePadding(const MirFile &File, Oracle &O) {
  EditList Edits;
  auto Shorten = [&](StringRef Blanks, size_t Wanted) {
    if (Blanks.size() > Wanted && O.agrees())
      Edits.push_back(File.replace(Blanks.drop_front(Wanted), ""));
  };
  for (const FunctionText &Function : File.functions()) {
    for (const Field &F : Function.Fields)
      if (!F.Value.empty())
        Shorten(indentOf(F.Text.split(':').second), 1);
    size_t Indent = 0;
    for (const Statement &S : splitStatements(Function.Body)) {
      StringRef Line = wholeLines(Function.Body, S.Text);
      if (S.Kind == Statement::Label)
        Indent = indentOf(Line).size() + 2;
      else if (S.Kind == Statement::BundleEnd)
        Indent -= 2;
      else if (S.Kind == Statement::Instruction)
        Shorten(indentOf(Line), Indent);
      if (between(S.Text.end(), Line.end()).ltrim().starts_with("{"))
        Indent += 2;
    }
  }
  return Edits;
}

} // namespace mirfix
