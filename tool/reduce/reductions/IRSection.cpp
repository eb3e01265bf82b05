// Removes what drop-ir leaves of the IR section because it could matter. The
// test knows whether it does.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/Erase.h"
#include "tool/syntax/IRText.h"
#include "tool/tidy/ir/Inert.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

static constexpr StringRef EmptyBody = "{ unreachable }";

EditList removeIRSection(const MirFile &File, Oracle &O) {
  if (File.irDocument().empty() || !O.agrees())
    return {};
  return {File.replace(File.irDocument(), "")};
}

static const FunctionText *machineFunctionOf(const MirFile &File,
                                             const IRItem &Item) {
  for (const FunctionText &Function : File.functions())
    if (Item.Name == "@" + Function.Name)
      return &Function;
  return nullptr;
}

EditList removeIRItems(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const IRItem &Item : splitItems(File.ir())) {
    if (Item.Kind != IRItem::Comment && Item.Kind != IRItem::Blank &&
        !machineFunctionOf(File, Item) && O.agrees())
      Edits.push_back(eraseLines(File, Item.Text, {}));
  }
  return Edits;
}

/// Keeps the calling convention and the name.
static std::string plainSignature(StringRef Signature,
                                  StringRef Parameters = "") {
  std::string Plain;
  for (StringRef Word : splitWords(Signature)) {
    if (Word.starts_with("@"))
      return Plain + "void " + takeToken(Word).str() + "(" + Parameters.str() +
             ")";
    if (isCallingConvention(Word))
      Plain += (Word + " ").str();
  }
  return Signature.str();
}

/// Declares each IR value that a memory operand names. One that has only a
/// number gets a name, since the number is its place in the old body.
static std::string parametersFor(const MirFile &File, StringRef Body,
                                 EditList &Edits) {
  MapVector<std::string, std::string, StringMap<unsigned>> Parameters;
  auto Declare = [&](StringRef Operand) {
    StringRef Space = MemoryText(Operand).addressSpace();
    forEachReference(Operand, [&](Reference Ref) {
      if (Ref.Kind != Reference::IRValue)
        return;
      std::string Name = Ref.Id.str();
      if (Ref.number())
        Edits.push_back(File.replace(Ref.Id, Name.insert(0, "v")));
      Parameters[Name] =
          formatv("ptr addrspace({0}) %{1}", Space.empty() ? "0" : Space, Name);
    });
  };
  for (const auto &[Kind, Text] : splitStatements(Body))
    if (Kind == Statement::Instruction)
      for_each(splitList(splitInstruction(Text).Memory), Declare);
  return join(make_second_range(Parameters), ", ");
}

/// An IR body with an empty block for each that a label names.
static std::string blocksFor(StringRef Body) {
  std::string Blocks;
  for (const Statement &S : splitStatements(Body)) {
    if (S.Kind != Statement::Label)
      continue;
    if (StringRef Name = splitLabel(S.Text).Name; Name.consume_front("."))
      Blocks += formatv("\"{0}\": unreachable ", Name);
  }
  return Blocks.empty() ? EmptyBody.str() : "{ " + Blocks + "}";
}

/// Keeps the names that a function takes from its IR, and nothing behind them.
EditList hollowIRFunctions(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const IRItem &Item : splitItems(File.ir())) {
    const auto *Function = machineFunctionOf(File, Item);
    if (!Function || !Item.Body.contains('\n') || !O.agrees())
      continue;
    StringRef Signature = Item.signature();
    std::string Parameters = parametersFor(File, Function->Body, Edits);
    Edits.push_back(
        File.replace(Signature, plainSignature(Signature, Parameters)));
    Edits.push_back(File.replace(Item.Body, blocksFor(Function->Body)));
  }
  return Edits;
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
    StringRef Signature = Item.signature();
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
    else if ((Item.Kind == IRItem::Definition ||
              Item.Kind == IRItem::Declaration) &&
             !Item.signature().empty())
      List = between(Item.signature().end(), Item.head().end());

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
