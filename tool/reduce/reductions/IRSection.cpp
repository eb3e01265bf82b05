// Removes what drop-ir leaves of the IR section because it could matter. The
// test knows whether it does.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/tidy/Erase.h"
#include "tool/tidy/ir/Inert.h"
#include "tool/tidy/ir/Items.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

static constexpr StringRef EmptyBody = "{ unreachable }";

EditList removeIRSection(const MirFile &File, Oracle &O) {
  if (File.irDocument().empty() || !O.agrees())
    return {};
  return {File.replace(File.irDocument(), "")};
}

EditList removeIRItems(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const IRItem &Item : splitItems(File.ir())) {
    bool IsRequired = any_of(File.functions(), [&](const FunctionText &F) {
      return Item.Name == "@" + F.Name;
    });
    if (Item.Kind != IRItem::Comment && Item.Kind != IRItem::Blank &&
        !IsRequired && O.agrees())
      Edits.push_back(eraseLines(File, Item.Text, {}));
  }
  return Edits;
}

/// From after `define` or `declare` to the end of the parameters.
static StringRef signatureOf(const IRItem &Function) {
  SmallVector<StringRef, 16> Words = splitWords(Function.head());
  auto *Name = find_if(Words, [](StringRef W) { return W.starts_with("@"); });
  auto *Last = std::find_if(Name, Words.end(),
                            [](StringRef W) { return W.ends_with(")"); });
  return Last == Words.end() ? "" : between(Words[1].begin(), Last->end());
}

/// Keeps the calling convention and the name.
static std::string plainSignature(StringRef Signature) {
  std::string Plain;
  for (StringRef Word : splitWords(Signature)) {
    if (Word.starts_with("@"))
      return Plain + "void " + takeToken(Word).str() + "()";
    if (isCallingConvention(Word))
      Plain += (Word + " ").str();
  }
  return Signature.str();
}

/// Goes backwards, so that a line follows its last user out.
static void removeUnusedLines(const MirFile &File, StringRef Body, Oracle &O,
                              EditList &Edits) {
  static constexpr StringRef Effects[] = {"store", "call", "tail", "fence"};
  StringMap<int> Mentions;
  auto Count = [&](StringRef Text, int Step) {
    while (!Text.empty())
      Mentions[takeToken(Text)] += Step;
  };
  Count(Body, 1);

  SmallVector<StringRef> Lines;
  Body.split(Lines, '\n');
  for (StringRef Line : reverse(Lines)) {
    StringRef Rest = Line, First = takeToken(Rest);
    bool IsUnused = First.starts_with("%") && Mentions[First] == 1 &&
                    !any_of(File.functions(), [&](const FunctionText &F) {
                      return F.Body.contains(("%ir." + First.substr(1)).str());
                    });
    if ((IsUnused || is_contained(Effects, First)) && O.agrees()) {
      Count(Line, -1);
      Edits.push_back(eraseLines(File, Line, {}));
    } else if (First == "ret" && Rest.trim() != "void" && O.agrees()) {
      Count(Line, -1);
      Edits.push_back(File.replace(Line.trim(), "unreachable"));
    }
  }
}

EditList simplifyIRFunctions(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const IRItem &Item : splitItems(File.ir())) {
    if (Item.Kind != IRItem::Definition && Item.Kind != IRItem::Declaration)
      continue;
    if (Item.Body.size() > EmptyBody.size()) {
      if (O.agrees())
        Edits.push_back(File.replace(Item.Body, EmptyBody.str()));
      removeUnusedLines(File, Item.Body, O, Edits);
    }
    StringRef Signature = signatureOf(Item);
    if (std::string Plain = plainSignature(Signature);
        Plain != Signature && O.agrees())
      Edits.push_back(File.replace(Signature, std::move(Plain)));
  }
  return Edits;
}

EditList removeIRAttributes(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const IRItem &Item : splitItems(File.ir())) {
    StringRef List;
    if (Item.Kind == IRItem::Attributes)
      List = Item.Text.slice(Item.Text.find('{') + 1, Item.Text.rfind('}'));
    else if (Item.Kind == IRItem::Definition && !signatureOf(Item).empty())
      List = between(signatureOf(Item).end(), Item.head().end());

    const char *Start = List.begin();
    for (StringRef Word : splitWords(List)) {
      if (O.agrees())
        Edits.push_back(File.replace(between(Start, Word.end()), ""));
      Start = Word.end();
    }
  }
  return Edits;
}

} // namespace mirfix
