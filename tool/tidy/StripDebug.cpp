// Removes debug instructions, source locations and the YAML that describes
// variables. The metadata that they leave unused is drop-ir's job.

#include "tool/syntax/BodyText.h"
#include "tool/syntax/Erase.h"
#include "tool/tidy/TidyPasses.h"

namespace mirfix {

static void stripInstruction(TextRewriter &R, StringRef Text) {
  const MirFile &File = R.file();
  InstrText Instr = splitInstruction(Text);
  if (Instr.Opcode.starts_with("DBG_")) {
    // A brace on its line belongs to a bundle, which must stay whole.
    StringRef Line = wholeLines(File.text(), Text);
    StringRef After = between(Text.end(), Line.end()).trim();
    if (Line.ltrim().begin() == Text.begin() &&
        (After.empty() || After.starts_with(";")))
      R.rewrite(Text, "remove the debug instruction",
                {eraseStatement(File, Text)});
    return;
  }

  SmallVector<StringRef> Items(drop_begin(Instr.Operands, Instr.NumDefs));
  append_range(Items, Instr.Extras);
  auto IsDebug = [](StringRef Item) { return Item.starts_with("debug-"); };
  EditList Edits;
  if (!Items.empty() && all_of(Items, IsDebug))
    Edits = {File.replace(between(Instr.Opcode.end(), Items.back().end()), "")};
  else
    eraseItems(File, Items, [&](size_t I) { return IsDebug(Items[I]); }, Edits);
  if (!Edits.empty())
    R.rewrite(Text, "remove the debug location", std::move(Edits));
}

static void stripFields(TextRewriter &R, const FunctionText &Function) {
  const MirFile &File = R.file();
  auto DescribesVariable = [](const Field &Member) {
    return Member.Key.starts_with("debug-info-") &&
           !unquoted(Member.Value).empty();
  };
  for (const Field &F : Function.Fields) {
    EditList Edits;
    if (F.Key == "stack" || F.Key == "fixedStack") {
      for (StringRef Entry : splitEntries(F))
        eraseMembers(File, Mapping::ofEntry(Entry), DescribesVariable, Edits);
    } else if (F.Key == "entry_values" || F.Key == "debugValueSubstitutions") {
      if (!splitEntries(F).empty())
        Edits.push_back(eraseYaml(File, F.Text));
    }
    if (!Edits.empty())
      R.rewrite(F.Key, "remove the debug information", std::move(Edits));
  }
}

static Error stripDebug(TextRewriter &R) {
  for (const FunctionText &Function : R.file().functions()) {
    if (!R.isSelected(Function))
      continue;
    stripFields(R, Function);
    for (const Statement &S : splitStatements(Function.Body))
      if (S.Kind == Statement::Instruction &&
          (S.Text.contains("DBG_") || S.Text.contains("debug-")))
        stripInstruction(R, S.Text);
  }
  return Error::success();
}

const TextPass StripDebugPass = {
    {"strip-debug", "Remove debug instructions and locations",
     R"(Removes DBG_* instructions, debug locations and instruction numbers, and the
variables of stack objects. Run drop-ir after it to remove the metadata too. It
is not part of `tidy`, and it may outdate CHECK lines.
)",
     R"(name: f
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 0, implicit $exec, debug-instr-number 1
    DBG_PHI $vgpr0, 2
    S_ENDPGM 0
)",
     R"(name: f
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 0, implicit $exec
    S_ENDPGM 0
)"},
    stripDebug};

} // namespace mirfix
