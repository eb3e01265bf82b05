#include "tool/mir/ShortcutRun.h"

#include "tool/mir/Shortcuts.h"
#include "tool/support/Diagnostic.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRPrinter.h"

namespace mirfix {

/// All that a run gave, as text.
static std::string printOutcome(Expected<ParserRun::Pointer> Run) {
  if (!Run)
    return toString(Run.takeError());
  std::string Text;
  raw_string_ostream OS(Text);
  for (Function &F : (*Run)->module())
    if (MachineFunction *MF = (*Run)->find(F.getName()))
      printMIR(OS, (*Run)->moduleInfo(), *MF);
  // `machineMetadataNodes` is printed in the order of the nodes' addresses.
  SmallVector<StringRef> Lines(split(Text, '\n'));
  auto IsNode = [](StringRef Line) { return Line.starts_with("  - '!"); };
  for (auto *Begin = Lines.begin(); Begin != Lines.end();) {
    auto *End = std::find_if_not(Begin, Lines.end(), IsNode);
    sort(Begin, End);
    Begin = std::find_if(End, Lines.end(), IsNode);
  }
  Text = join(Lines, "\n");
  // Metadata that has no number is printed as its address, whose length also
  // decides where a YAML line is broken.
  std::string Kept;
  for (StringRef Rest = Text; !Rest.empty();) {
    take<isSpace>(Rest);
    if (Rest.consume_front("<0x"))
      take<isHexDigit>(Rest);
    Kept += Rest.take_front();
    Rest = Rest.substr(1);
  }
  return Kept;
}

static Error checkShortcuts(const MirFile &File, const GpuTarget &Target,
                            const ParserInput &Input) {
  auto Run = [&](ParserRun::Shortcuts Taken) {
    return ParserRun::run(File, Target, Input, Taken);
  };
  Expected<ParserRun::Pointer> Plain = Run(ParserRun::None),
                               Quick = Run(ParserRun::All);
  if (!Plain && !Quick) {
    consumeError(Quick.takeError());
    Quick = Run(ParserRun::KeepingMessages);
  }
  if (printOutcome(std::move(Plain)) == printOutcome(std::move(Quick)))
    return Error::success();
  return errorIn(File.path(), "the shortcuts change what LLVM's parser reads");
}

static ParserInput narrowed(const MirFile &File, ParserInput Input,
                            unsigned Index) {
  Input.Only = {Index};
  append_range(Input.Edits, keepOnly(File, Index));
  dropCoveredEdits(Input.Edits);
  return Input;
}

Expected<ParserRun::Pointer> runParserWithShortcuts(const MirFile &File,
                                                    const GpuTarget &Target,
                                                    const ParserInput &Input) {
  if (!shortcutSettings().Parser)
    return ParserRun::run(File, Target, Input, ParserRun::None);
  if (shortcutSettings().Check)
    if (Error E = checkShortcuts(File, Target, Input))
      return E;
  std::optional<unsigned> Reached;
  Expected<ParserRun::Pointer> Run =
      ParserRun::run(File, Target, Input, ParserRun::All, &Reached);
  if (Run)
    return Run;
  consumeError(Run.takeError());
  // The message must come from the whole text of the function at fault. Those
  // before it need not be read again.
  if (Reached && *Reached != Input.Only.front() && !mayNeedEachOther(File))
    if (Error E = ParserRun::run(File, Target, narrowed(File, Input, *Reached),
                                 ParserRun::KeepingMessages)
                      .takeError())
      return E;
  return ParserRun::run(File, Target, Input, ParserRun::KeepingMessages);
}

} // namespace mirfix
