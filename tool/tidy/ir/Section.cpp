// Shrinks the IR section in three steps: function bodies become stubs, items
// that nothing reaches go, and then the section goes if it says no more than
// the parser assumes without one. The author's comments survive each step.

#include "tool/tidy/ir/Section.h"

#include "tool/syntax/Erase.h"
#include "tool/syntax/IRText.h"
#include "tool/syntax/RunLines.h"
#include "tool/syntax/Tokens.h"
#include "tool/tidy/ir/Inert.h"
#include "tool/tidy/ir/Stubs.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

class SectionShrinker {
public:
  SectionShrinker(TextRewriter &R, const IRUses &Uses);
  void run();

private:
  const IRItem *find(StringRef Name) const;
  size_t indexOf(const IRItem &Item) const { return &Item - Items.data(); }

  void findCallGraph();
  void stubBodies(bool AllSelected);
  bool flagMatters(StringRef Name) const;
  bool isRoot(const IRItem &Item) const;
  void markLive();
  bool matters(StringRef Attribute, const IRItem &Holder) const;
  EditList eraseInertSuffixes(const IRItem &Item) const;
  EditList eraseInertParts(const IRItem &Item) const;
  void eraseUnused();
  bool isAssumed(const IRItem &Item) const;
  void eraseSection();

  TextRewriter &R;
  const MirFile &File;
  const IRUses &Uses;
  std::vector<GpuTarget> RunTargets;
  std::vector<IRItem> Items;
  StringMap<const IRItem *> ByName;
  /// By item. A stub's body refers to nothing.
  BitVector HasMachineCode, IsInCallGraph, IsStub, IsLive;
  /// The scopes that a function is the first to mention, if their order
  /// matters.
  DenseMap<const IRItem *, SmallVector<StringRef, 2>> NewScopes;
  bool HasCallees = false, HasKernel = false, HasDebugInfo = false;
};

} // namespace

constexpr StringRef ModuleFlags = "!llvm.module.flags";

/// YAML takes a block's indentation from its first line, so an item that
/// becomes the first may be indented no deeper than the old one.
static EditList alignWithFirstLine(const MirFile &File, const IRItem &Item) {
  StringRef Old = indentOf(wholeLines(File.text(), File.ir().ltrim()));
  StringRef New = indentOf(wholeLines(File.text(), Item.Text));
  if (New.size() <= Old.size())
    return {};
  return {File.replace(New.drop_front(Old.size()), "")};
}

SectionShrinker::SectionShrinker(TextRewriter &R, const IRUses &Uses)
    : R(R), File(R.file()), Uses(Uses), RunTargets(runLineTargets(File.text())),
      Items(splitItems(File.ir())), HasMachineCode(Items.size()),
      IsInCallGraph(Items.size()), IsStub(Items.size()) {
  DenseSet<StringRef> Scopes;
  for (const IRItem &Item : Items) {
    if (Uses.NumbersSyncScopes)
      for (StringRef Scope : syncScopesIn(Item.Body))
        if (Scopes.insert(Scope).second)
          NewScopes[&Item].push_back(Scope);
    if (!Item.Name.empty())
      ByName[Item.Name] = &Item;
    HasCallees |= Uses.Names.contains(Item.Name) &&
                  (Item.Kind <= IRItem::Declaration ||
                   is_contained(splitWords(Item.Text), "alias"));
    HasKernel |= Item.Kind == IRItem::Definition &&
                 Item.head().split('@').first.contains("_kernel");
  }
}

const IRItem *SectionShrinker::find(StringRef Name) const {
  return ByName.lookup(Name);
}

/// llc tells callers which registers a callee leaves alone only if the IR uses
/// the callee. How it is used decides whether it must save registers.
void SectionShrinker::findCallGraph() {
  for (auto [I, Item] : enumerate(Items)) {
    if (Item.Kind > IRItem::Variable)
      continue;
    for (StringRef Rest = Item.Text;
         !(Rest = Rest.substr(Rest.find('@'))).empty();) {
      const IRItem *Named = find(canonicalName(takeToken(Rest)));
      if (Named && Named != &Item && HasMachineCode[indexOf(*Named)])
        IsInCallGraph.set(I);
    }
  }
}

void SectionShrinker::stubBodies(bool AllSelected) {
  // The IR can take the address of a block too.
  if (findText(File.ir(), "blockaddress(") != StringRef::npos)
    return;
  for (auto [I, Item] : enumerate(Items)) {
    if (Item.Body.empty() || Uses.Bodies.contains(Item.Name) ||
        IsInCallGraph[I] || (!HasMachineCode[I] && !AllSelected))
      continue;
    std::string Stub = stubFor(File, Item, NewScopes.lookup(&Item));
    IsStub[I] = isTrivialBody(Item.Body) || Item.Body == Stub ||
                R.rewrite(Item.Body, "remove the function's IR",
                          {File.replace(Item.Body, Stub)});
  }
}

bool SectionShrinker::flagMatters(StringRef Name) const {
  const IRItem *Flag = find(Name);
  return HasDebugInfo || !Flag || !isInertModuleFlag(Flag->Text);
}

bool SectionShrinker::isRoot(const IRItem &Item) const {
  StringRef Name = Item.Name;
  if (HasMachineCode[indexOf(Item)] || IsInCallGraph[indexOf(Item)] ||
      NewScopes.contains(&Item) || Uses.Names.contains(Name))
    return true;
  // A block may say that its address is taken only while something takes it.
  if (!Uses.Bodies.empty() && Item.Text.contains("blockaddress("))
    return true;
  if (Name == ModuleFlags)
    return any_of(Item.elements(), [&](StringRef F) { return flagMatters(F); });
  if (Name == "!llvm.dbg.cu")
    return HasDebugInfo;
  if (Item.Kind == IRItem::Metadata)
    return !isDigit(Name.drop_front().front()) &&
           !isInertMetadata(Name, HasKernel);
  // The back end looks up a kernel's LDS variables by name.
  if (Item.Kind == IRItem::Variable)
    return Name.starts_with("@llvm.amdgcn.");
  return Item.Kind == IRItem::Triple || Item.Kind == IRItem::Other;
}

bool SectionShrinker::matters(StringRef Attribute, const IRItem &Holder) const {
  // A callee that may recurse needs a stack of unknown size.
  if (Attribute == "norecurse")
    return HasCallees;
  // The IR verifier wants these in certain company.
  if (Attribute == "noinline")
    return Holder.Text.contains("optnone");
  if (Attribute == "convergent")
    return !Uses.Bodies.empty() || IsInCallGraph.any();
  return !isInertAttribute(Attribute);
}

/// The attachments and attribute groups that a function or variable can lose.
EditList SectionShrinker::eraseInertSuffixes(const IRItem &Item) const {
  EditList Edits;
  StringRef Rest = Item.head();
  for (StringRef Token; !(Token = takeToken(Rest)).empty();) {
    StringRef Before = between(Item.Text.begin(), Token.begin()).rtrim(" ,");
    const IRItem *Group = Token.starts_with("#") ? find(Token) : nullptr;
    if (isInertMetadata(Token, HasKernel) || (Token == "!dbg" && !HasDebugInfo))
      Token = takeToken(Rest);
    else if (!Group || any_of(Group->elements(), [&](StringRef Attribute) {
               return matters(Attribute, *Group);
             }))
      continue;
    Edits.push_back(File.replace(between(Before.end(), Token.end()), ""));
  }
  return Edits;
}

/// Removes what does not matter from an item that stays.
EditList SectionShrinker::eraseInertParts(const IRItem &Item) const {
  if (Item.Kind <= IRItem::Variable)
    return eraseInertSuffixes(Item);
  bool IsGroup = Item.Kind == IRItem::Attributes;
  if (!IsGroup && Item.Name != ModuleFlags)
    return {};
  auto Elements = Item.elements();
  auto IsInert = [&](size_t I) {
    return IsGroup ? !matters(Elements[I], Item) : !flagMatters(Elements[I]);
  };
  EditList Edits;
  if (!all_of(seq(Elements.size()), IsInert))
    eraseItems(File, Elements, IsInert, Edits);
  return Edits;
}

void SectionShrinker::markLive() {
  IsLive = BitVector(Items.size());
  SmallVector<const IRItem *> Work;
  auto Mark = [&](const IRItem *Item) {
    if (Item && !IsLive[indexOf(*Item)]) {
      IsLive.set(indexOf(*Item));
      Work.push_back(Item);
    }
  };
  for (const IRItem &Item : Items)
    if (isRoot(Item))
      Mark(&Item);

  while (!Work.empty()) {
    const IRItem &Item = *Work.pop_back_val();
    StringRef Kept = IsStub[indexOf(Item)] ? Item.head() : Item.Text;
    EditList Inert = eraseInertParts(Item);
    for (TextEdit &Edit : Inert)
      Edit.Offset -= File.offsetOf(Kept);
    std::string Text = applyEdits(Kept, Inert);
    StringRef Rest = Text;
    for (StringRef Token; !(Token = takeToken(Rest)).empty();)
      if (Token == "comdat")
        Mark(find("$" + Item.Name.substr(1)));
      else if (!isAlnum(Token.front()))
        Mark(find(canonicalName(Token)));
  }
}

void SectionShrinker::eraseUnused() {
  EditList Edits;
  // A blank line stays only between two lines that stay, or where nothing went.
  SmallVector<const IRItem *> Blanks;
  bool KeptOne = false, ErasedOne = false;
  auto EndGap = [&](bool Separates) {
    if (ErasedOne)
      for (const IRItem *Blank :
           drop_begin(Blanks, Separates && !Blanks.empty()))
        Edits.push_back(File.replace(Blank->Text, ""));
    Blanks.clear();
    ErasedOne = false;
  };

  for (auto [I, Item] : enumerate(Items)) {
    if (Item.Kind == IRItem::Blank) {
      Blanks.push_back(&Item);
      continue;
    }
    if (Item.Kind == IRItem::Comment ? isGeneratedComment(Item.Text.ltrim())
                                     : !IsLive[I]) {
      StringRef Lines = wholeLines(File.text(), Item.Text.rtrim());
      Edits.push_back(eraseLines(File, Lines, authorsComments(Lines)));
      ErasedOne = true;
      continue;
    }
    if (!KeptOne && ErasedOne)
      append_range(Edits, alignWithFirstLine(File, Item));
    EndGap(KeptOne);
    KeptOne = true;
    append_range(Edits, eraseInertParts(Item));
  }
  EndGap(false);
  if (!Edits.empty())
    R.rewrite(File.ir().ltrim(), "remove the unused IR", std::move(Edits));
}

/// Whether llc would do the same without the item, given the RUN lines. With no
/// IR section, each function is a plain one with no attributes.
bool SectionShrinker::isAssumed(const IRItem &Item) const {
  auto EveryRun = [&](auto Gives) {
    return !RunTargets.empty() && all_of(RunTargets, Gives);
  };
  auto IsAssumedAttribute = [&](StringRef Word) {
    return !matters(Word, Item) || EveryRun([&](const GpuTarget &T) {
      return Word == R"("target-cpu"=")" + T.CPU + '"';
    });
  };
  if (Uses.Names.contains(Item.Name) || NewScopes.contains(&Item))
    return false;
  switch (Item.Kind) {
  case IRItem::Triple:
    // -march gives only the first part of a triple.
    return EveryRun([](const GpuTarget &T) { return !T.Triple.empty(); }) &&
           none_of(llcCalls(File.text()), [](const LlcCall &Call) {
             return !Call.value("march").empty();
           });
  case IRItem::TypeOrComdat:
    return true;
  case IRItem::Attributes:
    return all_of(Item.elements(), IsAssumedAttribute);
  case IRItem::Definition: {
    auto Words = splitWords(Item.head());
    auto Before = ArrayRef(Words).take_until(
        [](StringRef Word) { return Word.starts_with("@"); });
    // The parameters do not count. Groups and metadata are items of their own.
    return IsStub[indexOf(Item)] && none_of(Before, isCallingConvention) &&
           all_of(drop_begin(Words, Before.size()), [&](StringRef Word) {
             return StringRef("@(#!").contains(Word[0]) ||
                    IsAssumedAttribute(Word);
           });
  }
  default:
    return false;
  }
}

void SectionShrinker::eraseSection() {
  StringRef Document = File.irDocument(), IR = File.ir();
  std::string Kept;
  auto Keep = [&](ArrayRef<StringRef> Comments) {
    for (StringRef Comment : Comments)
      Kept += ("#" + Comment.drop_front() + File.newline()).str();
  };
  Keep(yamlComments(between(Document.begin(), IR.begin())));
  Keep(authorsComments(IR));
  Keep(yamlComments(between(IR.end(), Document.end())));
  R.rewrite(Document, "remove the IR section", {File.replace(Document, Kept)});
}

void SectionShrinker::run() {
  bool AllSelected = true;
  for (const FunctionText &Function : File.functions()) {
    const IRItem *Item = find("@" + Function.Name);
    if (!Item)
      return;
    HasMachineCode.set(indexOf(*Item));
    AllSelected &= R.isSelected(Function);
  }
  findCallGraph();
  stubBodies(AllSelected);
  if (!AllSelected)
    return;

  markLive();
  HasDebugInfo = any_of(IsLive.set_bits(), [&](unsigned I) {
    return Items[I].Kind == IRItem::Metadata && Items[I].Text.contains("!DI");
  });
  if (HasDebugInfo)
    markLive();
  eraseUnused();
  if (all_of(IsLive.set_bits(),
             [&](unsigned I) { return isAssumed(Items[I]); }))
    eraseSection();
}

void shrinkIRSection(TextRewriter &R, const IRUses &Uses) {
  // A file of nothing but IR is not a machine test. What a body needs cannot be
  // told if it is quoted.
  ArrayRef<FunctionText> Functions = R.file().functions();
  if (!R.file().irDocument().empty() && !Functions.empty() &&
      none_of(Functions, std::mem_fn(&FunctionText::hidesBody)))
    SectionShrinker(R, Uses).run();
}

} // namespace mirfix
