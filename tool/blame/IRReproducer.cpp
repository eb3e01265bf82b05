// The IR is cut as text, as the user's llc prints it. Our own LLVM would print
// syntax that an older llc does not read.

#include "tool/blame/Reproducer.h"

#include "tool/reduce/reductions/Reductions.h"
#include "tool/support/Escape.h"
#include "tool/support/Files.h"
#include "tool/support/Shell.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {

/// The input as text. llc prints it as the IR section of a dump.
static Expected<std::string> printIR(const ReproducerRequest &Request) {
  if (!isBitcodeFile(Request.Input.Bytes))
    return join(split(Request.Input.Bytes, "\r\n"), "\n");
  Expected<std::string> Dump = Request.Compiler.output(
      Request.Pipeline.Flags.withoutPasses()
          .without({"filetype", "verify-machineinstrs"})
          .with("stop-before", "pre-isel-intrinsic-lowering"),
      Request.Input);
  if (!Dump)
    return Dump.takeError();
  std::string Text;
  for (StringRef Rest = MirFile("", *Dump).ir(); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    Line.consume_front("  ");
    Text += Line;
  }
  return Text;
}

/// Comments may hold RUN and CHECK lines of the input's.
static std::string withoutComments(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    StringRef Line = takeLine(Text).rtrim();
    auto Comments = codeComments(Line);
    if (!Comments.empty())
      Line = between(Line.begin(), Comments.front().begin()).rtrim();
    if (!Line.empty() || Comments.empty())
      Result += (Line + "\n").str();
  }
  return Result;
}

/// The function with all that it refers to. With no function, everything.
static std::string extract(StringRef IR, StringRef Function,
                           bool KeepsCallees) {
  std::vector<IRItem> Items = splitItems(IR);
  std::string Name = "@" + Function.str();
  StringMap<size_t> ByName;
  SetVector<size_t> Kept;
  for (auto [Index, Item] : enumerate(Items)) {
    if (Item.Kind == IRItem::Comment || Item.Kind == IRItem::Blank ||
        Item.Text.starts_with("source_filename"))
      continue;
    ByName[Item.Name] = Index;
    if (Function.empty() || Item.Name == Name || Item.Name.empty() ||
        Item.Name == "!llvm.module.flags")
      Kept.insert(Index);
  }
  auto TextOf = [&](const IRItem &Item) {
    return Item.Kind == IRItem::Definition && Item.Name != Name && !KeepsCallees
               ? declarationOf(Item)
               : Item.Text.str();
  };
  for (size_t Next = 0; Next < Kept.size(); ++Next) {
    std::string Text = TextOf(Items[Kept[Next]]);
    for (StringRef Rest = Text, Token; !(Token = takeToken(Rest)).empty();)
      if (auto Found = ByName.find(canonicalName(Token)); Found != ByName.end())
        Kept.insert(Found->second);
  }

  std::string Result;
  const IRItem *Last = nullptr;
  for (auto [Index, Item] : enumerate(Items)) {
    if (!Kept.contains(Index))
      continue;
    if (!Last || Last->Kind != Item.Kind || Item.Kind == IRItem::Definition)
      Result += "\n";
    Result += withoutComments(TextOf(Item));
    Last = &Item;
  }
  return Result;
}

/// llvm-reduce wants a test that exits with 0, and takes no shell command.
static std::string shrinkCommand(const ReproducerRequest &Request,
                                 const LlcFlags &Flags) {
  std::filesystem::path Sibling =
      realPath(Request.Compiler.path()).parent_path() / "llvm-reduce";
  std::string Script =
      "gcn-mirfix blame --llc=" + quoteForShell(Request.Compiler.name()) +
      " \"$0\" -- " + Flags.text() + " | grep -q \": " + Request.Fault.claim() +
      "$\"";
  return quoteForShell(sys::fs::can_execute(Sibling.native()) ? Sibling.native()
                                                              : "llvm-reduce") +
         " -x=ir --test=/bin/sh --test-arg=-c --test-arg=" +
         quoteForShell(Script) + " " + quoteForShell(Request.Path);
}

Expected<Reproducer> makeIRReproducer(const ReproducerRequest &Request) {
  const Finding &Fault = Request.Fault;
  Expected<std::string> IR = printIR(Request);
  if (!IR)
    return IR.takeError();
  const LlcFlags &Flags = Request.Pipeline.Flags;
  BlameOptions With = Request.With;
  With.JudgesEachPass = false;
  for (auto [Function, KeepsCallees] :
       {std::pair<StringRef, bool>(Fault.Function, Fault.Function.empty()),
        {Fault.Function, true},
        {"", true}}) {
    std::string Text = extract(*IR, Function, KeepsCallees);
    auto Again = expectedToOptional(
        blameCall(Request.Compiler, {Request.Path, Text}, Flags, With));
    if (!Again || none_of(Again->Findings, [&](const Finding &Found) {
          return Found.Function == Fault.Function &&
                 Found.claim() == Fault.claim();
        }))
      continue;
    size_t Functions = count_if(splitItems(Text), [](const IRItem &Item) {
      return Item.Kind == IRItem::Definition;
    });
    return Reproducer{"; RUN: llc " + quoteForLit(Flags.words()) +
                          " < %s | FileCheck %s\n\n; The code " +
                          escapeLine(Fault.claim()) + ".\n" + Text,
                      counted(Functions, "IR function"),
                      shrinkCommand(Request, Flags), /*IsMir=*/false};
  }
  return errorIn(Request.Input.Path,
                 "cannot make a test: llc does not show the fault again");
}

} // namespace mirfix
