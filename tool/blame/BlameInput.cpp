#include "tool/blame/BlameInput.h"

#include "tool/support/Files.h"
#include "tool/syntax/IRText.h"

namespace mirfix {

static bool looksLikeMir(StringRef Text) {
  MirFile File("", Text);
  return !File.irDocument().empty() ||
         any_of(File.functions(), [](const FunctionText &Function) {
           // In IR, `name:` is a label.
           const Field *Name = Function.field("name");
           return Name && !Name->Value.empty() && !Name->Value.starts_with(";");
         });
}

BlameInput::BlameInput(StringRef Path, StringRef Contents) : Path(Path) {
  IsMir = !isBitcodeFile(Contents) && looksLikeMir(Contents);
  Bytes = IsMir ? repairedForLlc(Contents) : withoutByteOrderMark(Contents);
}

StringRef BlameInput::text() const {
  return isBitcodeFile(Bytes) ? StringRef() : StringRef(Bytes);
}

Position BlameInput::positionOf(StringRef Function) const {
  if (!Positions) {
    Positions.emplace();
    MirFile File(Path, text());
    if (IsMir)
      for (const FunctionText &Each : File.functions())
        (*Positions)[Each.Name] = File.positionOf(Each.place());
    else
      for (const IRItem &Item : splitItems(text()))
        if (Item.Kind == IRItem::Definition)
          (*Positions)[Item.Name.substr(1)] = File.positionOf(Item.Text);
  }
  return Positions->lookup(Function);
}

} // namespace mirfix
