#include "tool/mir/write/Speller.h"

#include "tool/mir/Repair.h"
#include "tool/mir/write/Fields.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

static std::vector<StringRef> idsIn(const Field *List) {
  std::vector<StringRef> Ids;
  if (!List)
    return Ids;
  std::vector<Field> Inner = {*List};
  if (List->Key == "jumpTable")
    Inner = splitFields(List->Nested);
  for (const Field &Candidate : Inner)
    for (StringRef Entry : splitEntries(Candidate))
      Ids.push_back(entryValue(Entry, "id"));
  return Ids;
}

struct Speller::Printed {
  Printed(const MachineModuleInfo &MMI, const MachineFunction &MF)
      : Text(print(MMI, MF)), File("", Text) {
    std::vector<Statement> Statements = splitStatements(function().Body);
    auto Next = Statements.begin();
    auto Take = [&](Statement::KindType Kind) {
      Next = std::find_if(Next, Statements.end(),
                          [&](const Statement &S) { return S.Kind == Kind; });
      assert(Next != Statements.end() && "LLVM prints a line for each");
      return Next++->Text;
    };
    for (const MachineBasicBlock &MBB : MF) {
      TextOf[&MBB] = Take(Statement::Label);
      for (const MachineInstr &MI : MBB.instrs())
        TextOf[&MI] = Take(Statement::Instruction);
    }
  }

  static std::string print(const MachineModuleInfo &MMI,
                           const MachineFunction &MF) {
    std::string Raw;
    raw_string_ostream OS(Raw);
    printMIR(OS, MMI, MF);
    EditList Edits;
    for (StringRef Name : findUnreadableLabelNames(Raw))
      Edits.push_back(replaceIn(Raw, Name, ""));
    return applyEdits(Raw, Edits);
  }

  const FunctionText &function() const { return File.functions().front(); }
  InstrText instr(const MachineInstr &MI) const {
    return splitInstruction(TextOf.lookup(&MI));
  }

  std::string Text;
  MirFile File;
  DenseMap<const void *, StringRef> TextOf;
};

Speller::Speller(const ParsedFile &Parsed, const ParsedFunction &Function,
                 const SourceMap &Source)
    : Parsed(Parsed), Function(Function), Source(Source) {}
Speller::~Speller() = default;

Speller::Printed &Speller::printed() {
  if (!Whole)
    Whole = std::make_unique<Printed>(Parsed.moduleInfo(), Function.MF);
  return *Whole;
}

template <typename Range>
std::string Speller::NewNumbers::get(uintptr_t Key, Range &&Taken) {
  if (!Next) {
    Next = 0;
    for (StringRef Id : Taken)
      if (uint64_t Number = 0; !Id.getAsInteger(10, Number))
        Next = std::max(*Next, Number + 1);
  }
  auto [Entry, IsNew] = Given.try_emplace(Key, *Next);
  *Next += IsNew;
  return utostr(Entry->second);
}

std::string Speller::name(Register Reg) {
  if (StringRef Name = Source.nameOf(Reg); !Name.empty())
    return Name.str();
  auto Taken = map_range(seq(Source.numRegisters()), [&](unsigned Index) {
    return Source.nameOf(Register::index2VirtReg(Index));
  });
  std::string Name = Numbers[Reference::VirtualRegister].get(Reg.id(), Taken);
  NewRegisters[Name] = Reg;
  return Name;
}

Register Speller::registerNamed(StringRef Name) const {
  Register Reg = Source.registerNamed(Name);
  return Reg ? Reg : NewRegisters.lookup(Name);
}

std::string Speller::type(Register Reg) {
  LLT Type = Function.MF.getRegInfo().getType(Reg);
  if (!Type.isValid())
    return "";
  if (Parsed.version().isForeign()) {
    if (!AuthorTypes) {
      AuthorTypes.emplace();
      forEachLaterMention(Function.Text, [&](const RegisterMention &Mention) {
        if (StringRef Own = RegisterSuffixes(Mention.Rest).Type; !Own.empty())
          AuthorTypes->try_emplace(Source.registerNamed(Mention.Id.Text), Own);
      });
    }
    if (StringRef Own = AuthorTypes->lookup(Reg); !Own.empty())
      return Own.str();
  }
  std::string Text;
  raw_string_ostream(Text) << '(' << Type << ')';
  return Text;
}

std::string Speller::id(const MachineBasicBlock &MBB) {
  if (const SourceMap::Block *Block = Source.find(MBB))
    return labelId(Block->Label).str();
  return Numbers[Reference::Block].get(
      reinterpret_cast<uintptr_t>(&MBB),
      map_range(Source.blocks(), [](auto &B) { return labelId(B.Label); }));
}

std::string Speller::listedId(Reference::KindType Kind, unsigned Position) {
  if (ListedIds.empty())
    for (auto [ListKind, Key] : NumberedLists)
      for (StringRef Id : idsIn(Function.Text.field(Key)))
        ListedIds[ListKind].push_back(utostr(yamlNumber(Id).value_or(0)));
  ArrayRef<std::string> Ids = ListedIds[Kind];
  return Position < Ids.size() ? Ids[Position]
                               : Numbers[Kind].get(Position, Ids);
}

/// Empty if the author's text has no way to refer to it.
std::string Speller::authorId(Reference::KindType Kind, unsigned Number) {
  const MachineFunction &MF = Function.MF;
  switch (Kind) {
  case Reference::VirtualRegister:
    return name(Register::index2VirtReg(Number));
  case Reference::Block:
    return Number < MF.getNumBlockIDs() && MF.getBlockNumbered(Number)
               ? id(*MF.getBlockNumbered(Number))
               : "";
  case Reference::FixedStack:
    // The printer counts these from the one that was created last.
    return listedId(Kind, MF.getFrameInfo().getNumFixedObjects() - 1 - Number);
  case Reference::Stack:
  case Reference::Constant:
  case Reference::JumpTable:
    return listedId(Kind, Number);
  case Reference::Metadata: {
    std::optional<unsigned> Own = Parsed.metadataNumber(Number);
    return Own ? utostr(*Own) : "";
  }
  default:
    return utostr(Number);
  }
}

std::string Speller::withAuthorIds(StringRef Text) {
  EditList Edits;
  forEachReference(Text, [&](Reference Ref) {
    unsigned Number = 0;
    if (Ref.Id.getAsInteger(10, Number))
      return;
    Edits.push_back(replaceIn(Text, Ref.Id, authorId(Ref.Kind, Number)));
    if (Edits.back().Text.empty())
      Unspellable = Text;
  });
  return applyEdits(Text, Edits);
}

std::string Speller::label(const MachineBasicBlock &MBB) {
  StringRef Label = printed().TextOf.lookup(&MBB);
  return "bb." + id(MBB) + between(labelId(Label).end(), Label.end()).str();
}

std::string Speller::flags(const MachineInstr &MI) {
  std::string Text;
  raw_string_ostream OS(Text);
  MI.print(OS, NoSlots, /*IsStandalone=*/false, /*SkipOpers=*/true);
  return splitInstruction(Text).Flags.str();
}

std::string Speller::operand(const MachineInstr &MI, unsigned Index,
                             bool BeforeEquals) {
  const MachineOperand &Op = MI.getOperand(Index);
  if (Op.isMBB())
    return "%bb." + id(*Op.getMBB());
  // The MIR printer spells other operands unlike MachineOperand::print.
  if (!Op.isReg() && (!Op.isImm() || MI.isInlineAsm()))
    return withAuthorIds(printed().instr(MI).Operands[Index]);

  std::string Text;
  raw_string_ostream OS(Text);
  const MachineRegisterInfo &MRI = Function.MF.getRegInfo();
  const TargetRegisterInfo *TRI = MRI.getTargetRegisterInfo();
  if (Op.isImm() && MI.isOperandSubregIdx(Index)) {
    MachineOperand::printSubRegIdx(OS, Op.getImm(), TRI);
    return Text;
  }
  bool ShowTie =
      Op.isReg() && Op.isTied() && Op.isUse() && MI.hasComplexRegisterTies();
  Op.print(OS, NoSlots, LLT(), Index, /*PrintDef=*/!BeforeEquals,
           /*IsStandalone=*/false, ShowTie,
           ShowTie ? MI.findTiedOperandIdx(Index) : 0, TRI);
  if (Op.isReg() && Op.isDef())
    Text += type(Op.getReg());
  return withAuthorIds(Text);
}

std::vector<std::string> Speller::extras(const MachineInstr &MI) {
  std::vector<std::string> Extras;
  for (StringRef Extra : printed().instr(MI).Extras)
    if (!Extra.starts_with("mmra"))
      Extras.push_back(withAuthorIds(Extra));
  return Extras;
}

std::string Speller::memory(const MachineInstr &MI) {
  return withAuthorIds(printed().instr(MI).Memory);
}

std::string Speller::fields() {
  std::string Result;
  const FunctionText &Text = printed().function();
  for (const Field &F : Text.Fields) {
    if (is_contained({"name", "registers", "body", "machineMetadataNodes"},
                     F.Key))
      continue;
    std::string Spelled = withAuthorIds(F.Text);
    Field Own = splitFields(Spelled).front();
    EditList Edits;
    for (auto [Kind, Key] : NumberedLists)
      for (StringRef Id : idsIn(Key == F.Key ? &Own : nullptr))
        Edits.push_back(replaceIn(Spelled, Id, authorId(Kind, stoi(Id.str()))));
    // The parser takes this one for a position in the list, not for an id.
    if (StringRef Slot = entryValue(F.Text, "scavengeFI");
        Slot.consume_front("%stack.")) {
      std::vector<StringRef> Ids = idsIn(Text.field("stack"));
      Edits.push_back(
          replaceIn(Spelled, entryValue(Spelled, "scavengeFI"),
                    "%stack." + utostr(find(Ids, Slot) - Ids.begin())));
    }
    Result += applyEdits(Spelled, Edits);
  }
  return Result;
}

} // namespace mirfix
