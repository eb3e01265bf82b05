// Removes what a body can do without: flags, memory operands and metadata on
// instructions, and the attributes and successor lists of blocks.

#include "tool/mir/BodyText.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/tidy/Erase.h"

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

/// Each element is one change.
static SmallVector<Slices> instructionAnnotations(StringRef Text) {
  InstrText Instr = splitInstruction(Text);
  SmallVector<Slices> Changes;
  if (!Instr.Flags.empty())
    Changes.push_back({between(Instr.Flags.begin(), Instr.Opcode.begin())});
  if (Slices Flags = optionalRegisterFlags(Instr); !Flags.empty())
    Changes.push_back(Flags);
  for (StringRef Extra : Instr.Extras)
    Changes.push_back({withSeparator(Text, Extra)});
  if (!Instr.Memory.empty())
    Changes.push_back({withSeparator(Text, Instr.Memory)});
  return Changes;
}

static SmallVector<Slices> annotations(const MirFile &File,
                                       const Statement &S) {
  if (S.Kind == Statement::Instruction)
    return instructionAnnotations(S.Text);
  if (S.Kind == Statement::Successors)
    return {{wholeLines(File.text(), S.Text)}};
  if (S.Kind == Statement::Label && S.Text.ends_with("):"))
    return {
        {withSeparator(S.Text, S.Text.drop_back().substr(S.Text.find('(')))}};
  return {};
}

EditList removeAnnotations(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const FunctionText &Function : File.functions())
    for (const Statement &S : splitStatements(Function.Body))
      for (const Slices &Change : O.choose(annotations(File, S)))
        for (StringRef Slice : Change)
          Edits.push_back(File.replace(Slice, ""));
  return Edits;
}

} // namespace mirfix
