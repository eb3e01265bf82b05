// Removes IR names from blocks, stack objects and memory operands.
//
// A block or a stack object loses its name in one rewrite together with every
// reference that repeats the name, since the parser compares them. A memory
// operand takes its address space from its IR value, so it must then state it.
//
// The names through which a later pass of llc reads the IR stay.

#include "tool/tidy/ir/Names.h"

#include "tool/syntax/Erase.h"
#include "tool/syntax/IRText.h"
#include "tool/tidy/ir/BlockNeeds.h"
#include "tool/tidy/ir/MemoryFacts.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace mirfix {
namespace {

class NameDropper {
public:
  NameDropper(TextRewriter &R, const FunctionText &Function, bool NeedsBlocks)
      : R(R), File(R.file()), Function(Function), NeedsBlocks(NeedsBlocks) {}

  void dropNames(ArrayRef<Statement> Statements, const MemoryFacts &Facts);
  void addUses(IRUses &Uses);

private:
  void findReferences();
  void dropBlockName(StringRef Label);
  void dropStackName(StringRef Entry);
  /// Consumes the instruction's share of Accesses.
  void dropMemoryNames(StringRef Instruction, ArrayRef<AccessFacts> &Accesses);
  void dropMetadataNodes();
  /// Returns false if there are edits and they were refused.
  bool offer(StringRef Where, StringRef What, EditList Edits);
  void forgetRemovedReferences();

  TextRewriter &R;
  const MirFile &File;
  const FunctionText &Function;
  bool NeedsBlocks;
  /// To values, blocks, globals and metadata, in the order of the text.
  std::vector<Reference> IRReferences;
  /// The edits that take `.name` off references, by block or stack id.
  std::map<std::optional<unsigned>, EditList> BlockSuffixes, StackSuffixes;
  EditList Accepted;
  bool KeepsName = false;
};

} // namespace

bool NameDropper::offer(StringRef Where, StringRef What, EditList Edits) {
  if (Edits.empty())
    return true;
  if (!R.rewrite(Where, What, Edits))
    return false;
  append_range(Accepted, Edits);
  return true;
}

void NameDropper::findReferences() {
  auto Visit = [&](Reference Ref) {
    StringRef Suffix = between(Ref.Id.end(), Ref.Text.end());
    if (Ref.Kind == Reference::Block && !Suffix.empty())
      BlockSuffixes[Ref.number()].push_back(File.replace(Suffix, ""));
    else if (Ref.Kind == Reference::Stack && !Suffix.empty())
      StackSuffixes[Ref.number()].push_back(File.replace(Suffix, ""));
    else if (is_contained({Reference::Metadata, Reference::IRValue,
                           Reference::IRBlock, Reference::Global,
                           Reference::IRType},
                          Ref.Kind))
      IRReferences.push_back(Ref);
  };
  for (const Field &F : Function.Fields)
    if (F.Key == "body")
      forEachReference(F.Text, Visit);
    else if (F.Key != "name" && F.Key != "registers")
      forEachYamlReference(F.Text, Visit);
}

void NameDropper::dropBlockName(StringRef Label) {
  auto [Id, Name, Brackets, Attributes] = splitLabel(Label);
  EditList Edits = std::move(BlockSuffixes[decimalValue(Id)]);
  if (!Name.empty())
    Edits.push_back(File.replace(Name, ""));
  auto IsName = [&](size_t I) {
    return Attributes[I].starts_with("%ir-block");
  };
  if (Attributes.size() == 1 && IsName(0))
    Edits.push_back(File.replace(Brackets, ""));
  else
    eraseItems(File, Attributes, IsName, Edits);
  KeepsName |= !offer(Label, "remove the block's IR name", std::move(Edits));
}

void NameDropper::dropStackName(StringRef Entry) {
  StringRef Name = entryValue(Entry, "name");
  if (Name.empty())
    return;
  EditList Edits;
  eraseMembers(
      File, Mapping::ofEntry(Entry),
      [](const Field &Member) { return Member.Key == "name"; }, Edits);
  if (Edits.empty()) {
    KeepsName = true;
    return;
  }
  append_range(Edits, StackSuffixes[yamlNumber(entryValue(Entry, "id"))]);
  KeepsName |= !offer(Name, "remove the object's IR name", std::move(Edits));
}

/// Known bits come from a range, and whether a flat access can reach the stack
/// from the address spaces that it avoids.
static bool isInertAnnotation(StringRef Item, bool IsGeneric) {
  return Item.starts_with("!") && !Item.starts_with("!noalias.addrspace") &&
         !(IsGeneric && Item.starts_with("!range"));
}

void NameDropper::dropMemoryNames(StringRef Instruction,
                                  ArrayRef<AccessFacts> &Accesses) {
  InstrText Parts = splitInstruction(Instruction);
  StringRef Memory = Parts.Memory;
  EditList Edits;
  for (StringRef Operand : splitList(Memory)) {
    AccessFacts Known =
        Accesses.empty() ? AccessFacts() : Accesses.consume_front();
    MemoryText Text(Operand);
    auto IsInert = [&](size_t I) {
      return isInertAnnotation(Text.Items[I], Parts.Opcode.starts_with("G_"));
    };
    eraseItems(File, Text.Items, IsInert, Edits);
    if (Text.Value.empty())
      continue;

    std::string Space = utostr(Known.AddressSpace);
    StringRef Access = Text.Items.front();
    if (Known.IsUniformByValue) {
      // This is how LLVM itself marks the load of a kernel's argument.
      Edits.push_back(
          File.replace(Text.Value, "`ptr addrspace(" + Space + ") poison`"));
      continue;
    }
    if (Text.Value.end() != Access.end()) {
      // The offset stays, because the alignment follows from it.
      Edits.push_back(File.replace(Text.Value, "unknown-address"));
    } else {
      StringRef Before = between(Access.begin(), Text.Value.begin()).rtrim();
      StringRef Size = Before.take_front(Before.rfind(' ')).rtrim();
      Edits.push_back(File.replace(between(Size.end(), Access.end()), ""));
    }
    if (needsAddressSpace(Text) && Known.AddressSpace != 0)
      Edits.push_back(
          File.replace(Operand.take_back(), ", addrspace " + Space + ")"));
  }
  offer(Memory, "remove the IR names from the memory operand",
        std::move(Edits));
}

void NameDropper::forgetRemovedReferences() {
  sortEdits(Accepted);
  erase_if(IRReferences, [&](const Reference &Ref) {
    size_t Offset = File.offsetOf(Ref.Text);
    auto Edit = partition_point(
        Accepted, [&](const TextEdit &E) { return E.end() <= Offset; });
    return Edit != Accepted.end() && Edit->Offset <= Offset;
  });
}

void NameDropper::dropMetadataNodes() {
  const Field *Nodes = Function.field("machineMetadataNodes");
  if (!Nodes)
    return;
  forgetRemovedReferences();
  auto IsUse = [&](const Reference &Ref) {
    return Ref.Kind == Reference::Metadata &&
           (Ref.Text.begin() < Nodes->Text.begin() ||
            Ref.Text.begin() >= Nodes->Text.end());
  };
  if (none_of(IRReferences, IsUse))
    offer(Nodes->Key, "remove the unused metadata",
          {eraseYaml(File, Nodes->Text)});
}

void NameDropper::dropNames(ArrayRef<Statement> Statements,
                            const MemoryFacts &Facts) {
  findReferences();
  if (Statements.empty()) {
    KeepsName = true;
    return;
  }
  // stack-coloring merges the allocas of the objects that it merges.
  bool NeedsAllocas = findText(Function.Body, "LIFETIME_") != StringRef::npos;
  if (const Field *Stack = Function.field("stack"))
    for (StringRef Entry : splitEntries(*Stack)) {
      if (NeedsAllocas)
        KeepsName |= !entryValue(Entry, "name").empty();
      else
        dropStackName(Entry);
    }
  ArrayRef<AccessFacts> Accesses = Facts.Accesses;
  for (const Statement &S : Statements)
    if (S.Kind == Statement::Label && NeedsBlocks)
      KeepsName |= !splitLabel(S.Text).Name.empty();
    else if (S.Kind == Statement::Label)
      dropBlockName(S.Text);
    else if (mayHaveMemory(S) && !Facts.NeedsValues)
      dropMemoryNames(S.Text, Accesses);
  assert(Accesses.empty() && "the facts are for another text");
  dropMetadataNodes();
}

void NameDropper::addUses(IRUses &Uses) {
  forgetRemovedReferences();
  if (KeepsName)
    Uses.Bodies.insert("@" + Function.Name);
  for (const Reference &Ref : IRReferences) {
    StringRef Before = between(Function.Text.begin(), Ref.Text.begin());
    if (Ref.Kind == Reference::IRValue || Ref.Kind == Reference::IRBlock)
      Uses.Bodies.insert("@" + Function.Name);
    else if (!Before.ends_with("intrinsic(")) // These need no declaration.
      Uses.Names.insert(canonicalName(Ref.Text));
    if (Before.ends_with("blockaddress("))
      Uses.Bodies.insert(canonicalName(Ref.Text));
  }
  Uses.NumbersSyncScopes |=
      findText(Function.Body, "_FENCE ") != StringRef::npos;
  // These name globals without an `@`.
  if (const Field *Calls = Function.field("calledGlobals"))
    for (StringRef Entry : splitEntries(*Calls))
      Uses.Names.insert(("@" + entryValue(Entry, "callee")).str());
}

/// For each function. Asks LLVM's parser, if the last pass has not.
static Expected<std::vector<MemoryFacts>>
collectMemoryFacts(const TextRewriter &R,
                   ArrayRef<std::vector<Statement>> Statements) {
  const MirFile &File = R.file();
  if (!R.memoryFacts().empty())
    return R.memoryFacts().vec();
  // A function that LLVM does not accept keeps its values.
  std::vector<MemoryFacts> Facts;
  for (ArrayRef<Statement> Own : Statements)
    Facts.push_back({.NeedsValues = needsMemoryFacts(Own)});
  if (none_of(Facts, std::mem_fn(&MemoryFacts::NeedsValues)))
    return Facts;
  InvalidFunctions Unread;
  auto Found = mapFunctions(
      File, R.target(), R.jobs(),
      [&](const ParsedFunction &F) {
        return std::pair(indexOf(File, F.Text), findMemoryFacts(File, F));
      },
      [&](const FunctionText &F) {
        return Facts[indexOf(File, F)].NeedsValues;
      },
      &Unread);
  if (!Found)
    return Found.takeError();
  for (auto &[Index, Own] : *Found)
    Facts[Index] = std::move(Own);
  return Facts;
}

Expected<IRUses> dropIRNames(TextRewriter &R) {
  ArrayRef<FunctionText> Functions = R.file().functions();
  std::vector<std::vector<Statement>> Statements(Functions.size());
  for (auto [I, Function] : enumerate(Functions))
    if (R.isSelected(Function))
      Statements[I] = splitStatements(Function.Body);
  Expected<std::vector<MemoryFacts>> Facts = collectMemoryFacts(R, Statements);
  if (!Facts)
    return Facts.takeError();
  // Block placement finds this metadata through a block's IR name.
  bool HasLoopHints =
      findText(R.file().ir(), "llvm.loop.align") != StringRef::npos ||
      findText(R.file().ir(), "!irr_loop") != StringRef::npos;

  IRUses Uses;
  for (auto [I, Function] : enumerate(Functions)) {
    NameDropper Dropper(R, Function,
                        HasLoopHints || needsIRBlocks(Function, Statements[I]));
    Dropper.dropNames(Statements[I], (*Facts)[I]);
    Dropper.addUses(Uses);
  }
  return Uses;
}

} // namespace mirfix
