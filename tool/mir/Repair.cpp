#include "tool/mir/Repair.h"

#include "passes/isa/Names.h"
#include "tool/syntax/BodyText.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

EditList respellVcc(StringRef Instruction) {
  static const MCRegister Vcc = registerNamed("VCC");
  EditList Edits;
  InstrText Parts = splitInstruction(Instruction);
  std::optional<unsigned> Opcode = findOpcode(Parts.Opcode);
  if (!Opcode)
    return Edits;
  auto Respell = [&](ArrayRef<MCPhysReg> Described, StringRef Keyword) {
    auto Find = [&](StringRef Reg) {
      return find_if(Parts.Operands, [&](StringRef Operand) {
        return Operand.ends_with(Reg) && Operand.starts_with(Keyword);
      });
    };
    const StringRef *Half = Find("$vcc_lo");
    if (is_contained(Described, Vcc) && Half != Parts.Operands.end() &&
        Find("$vcc") == Parts.Operands.end())
      Edits.push_back(
          replaceIn(Instruction, Half->take_back(strlen("_lo")), ""));
  };
  const MCInstrDesc &Desc = opcodeTable().get(*Opcode);
  Respell(Desc.implicit_defs(), "implicit-def ");
  Respell(Desc.implicit_uses(), "implicit ");
  sortEdits(Edits);
  return Edits;
}

/// The `.name` in a label's line, if it has a character that ends a name for
/// the lexer.
static StringRef unreadableName(StringRef Line) {
  StringRef Rest = between(labelId(Line).end(), Line.end());
  StringRef Stop = Rest.drop_front(leading<isNameChar>(Rest).size()).ltrim();
  if (!Rest.starts_with(".") || Stop.starts_with(":") ||
      Stop.starts_with("(") || Stop.starts_with("/*") || !Stop.contains(':'))
    return "";
  return Rest.take_front(std::min(Rest.rfind(':'), Rest.find(" (")));
}

/// Removes an item of an instruction, with what separates it from the last.
static TextEdit removal(const MirFile &File, StringRef Instruction,
                        StringRef Item) {
  StringRef Before = between(Instruction.begin(), Item.begin()).rtrim(", ");
  return File.replace(between(Before.end(), Item.end()), "");
}

static void repairInstruction(const MirFile &File, StringRef Instruction,
                              std::vector<Repair> &Repairs) {
  for (TextEdit &Edit : respellVcc(Instruction)) {
    Edit.Offset += File.offsetOf(Instruction);
    Repairs.push_back({Repair::HalfVcc, std::move(Edit)});
  }
  if (!Instruction.contains("mmra") && !Instruction.contains("<0x"))
    return;
  auto Remove = [&](Repair::KindType Kind, StringRef Item) {
    Repairs.push_back({Kind, removal(File, Instruction, Item)});
  };
  auto RemoveIfUnnumbered = [&](StringRef Item) {
    if (Item.substr(Item.rfind(' ') + 1).starts_with("<0x"))
      Remove(Repair::UnnumberedMetadata, Item);
  };
  InstrText Parts = splitInstruction(Instruction);
  if (Parts.Opcode.starts_with("DBG_") &&
      any_of(Parts.Operands,
             [](StringRef Operand) { return Operand.starts_with("<0x"); })) {
    Repairs.push_back(
        {Repair::UnnumberedVariable, File.replace(Instruction, "KILL")});
    return;
  }
  for (StringRef Extra : Parts.Extras) {
    if (Extra.starts_with("mmra"))
      Remove(Repair::Mmra, Extra);
    else
      RemoveIfUnnumbered(Extra);
  }
  for (StringRef Operand : splitList(Parts.Memory))
    for_each(MemoryText(Operand).Items, RemoveIfUnnumbered);
  // The source line of inline assembly is optional. Other operands are not.
  if (Parts.Opcode.starts_with("INLINEASM"))
    for_each(Parts.Operands, RemoveIfUnnumbered);
}

/// Visits each line of Text that has Needle in it, less its indentation.
static void forEachLineWith(StringRef Text, StringRef Needle,
                            function_ref<void(StringRef)> Visit) {
  for (size_t At; (At = findText(Text, Needle)) != StringRef::npos;) {
    StringRef Line = wholeLines(Text, Text.substr(At, 1));
    Visit(Line.trim());
    Text = between(Line.end(), Text.end());
  }
}

std::vector<StringRef> findUnreadableLabelNames(StringRef Text) {
  std::vector<StringRef> Names;
  forEachLineWith(Text, " bb.", [&](StringRef Line) {
    StringRef Name = Line.starts_with("bb.") ? unreadableName(Line) : "";
    if (!Name.empty())
      Names.push_back(Name);
  });
  return Names;
}

/// The printer gives a type once for each type index, and the parser wants one
/// on each result.
static void repairSharedTypes(const MirFile &File, const FunctionText &Function,
                              std::vector<Repair> &Repairs) {
  forEachLineWith(Function.Body, " G_", [&](StringRef Line) {
    if (!Line.starts_with("%") || !Line.split('=').first.contains(','))
      return;
    InstrText Parts = splitInstruction(splitStatements(Line).front().Text);
    if (Parts.NumDefs != 2 ||
        !is_contained({"G_SDIVREM", "G_UDIVREM", "G_FSINCOS", "G_FMODF"},
                      Parts.Opcode))
      return;
    StringRef First = Parts.Operands[0], Second = Parts.Operands[1];
    if (First.contains('(') && !Second.contains('('))
      Repairs.push_back({Repair::SharedType,
                         File.replace(Second.drop_front(Second.size()),
                                      First.substr(First.find('(')).str())});
  });
}

/// The symbols of a long branch are defined outside the function. Its target is
/// the only successor of its block.
static void repairLongBranches(const MirFile &File,
                               const FunctionText &Function,
                               std::vector<Repair> &Repairs) {
  static constexpr StringRef Nameless = "<mcsymbol >";
  if (findText(Function.Body, Nameless) == StringRef::npos)
    return;
  StringRef Target;
  std::vector<Repair> InBlock;
  for (const auto &[Kind, Text] : splitStatements(Function.Body)) {
    if (Kind == Statement::Label) {
      Target = "";
      InBlock.clear();
    }
    if (Kind == Statement::Successors && !Text.contains(','))
      Target = Text.split(':').second.split('(').first.trim();
    if (Kind != Statement::Instruction)
      continue;
    InstrText Parts = splitInstruction(Text);
    for (StringRef Operand : Parts.Operands)
      if (Operand.ends_with(Nameless))
        InBlock.push_back({Repair::NamelessSymbol, File.replace(Operand, "0")});
    for (StringRef Extra : Parts.Extras)
      if (Extra.ends_with(Nameless))
        InBlock.push_back({Repair::NamelessSymbol, removal(File, Text, Extra)});
    if (Parts.Opcode == "S_SETPC_B64" && !Parts.Operands.empty() &&
        !Target.empty() && !InBlock.empty()) {
      StringRef Jump = between(Parts.Opcode.begin(), Parts.Operands[0].end());
      Repairs.push_back({Repair::LongBranch,
                         File.replace(Jump, ("S_BRANCH " + Target).str())});
      append_range(Repairs, std::exchange(InBlock, {}));
    }
  }
}

static void repairScavengeSlot(const MirFile &File,
                               const FunctionText &Function,
                               std::vector<Repair> &Repairs) {
  const Field *Info = Function.field("machineFunctionInfo");
  const Field *Stack = Function.field("stack");
  if (!Info || !Stack || !Info->Text.contains("scavengeFI"))
    return;
  StringRef Id = entryValue(Info->Text, "scavengeFI");
  std::vector<StringRef> Objects = splitEntries(*Stack);
  size_t Number = 0;
  // A number that is a valid index may be meant as one, so it stays.
  if (!Id.consume_front("%stack.") || Id.getAsInteger(10, Number) ||
      Number < Objects.size())
    return;
  for (auto [Index, Object] : enumerate(Objects))
    if (yamlNumber(entryValue(Object, "id")) == Number)
      Repairs.push_back(
          {Repair::ScavengeSlot, File.replace(Id, utostr(Index))});
}

static void repairScratchRegister(const MirFile &File,
                                  const FunctionText &Function,
                                  std::vector<Repair> &Repairs) {
  const Field *Info = Function.field("machineFunctionInfo");
  if (!Info || findText(Info->Text, "$noreg") == StringRef::npos)
    return;
  if (StringRef Reg = entryValue(Info->Text, "scratchRSrcReg"); Reg == "$noreg")
    Repairs.push_back(
        {Repair::NoScratchRegister, File.replace(Reg, "$private_rsrc_reg")});
}

/// Each of the three members lists all the variables. The first of each stays.
static void repairJoinedVariables(const MirFile &File,
                                  const FunctionText &Function,
                                  std::vector<Repair> &Repairs) {
  const Field *Stack = Function.field("stack");
  if (!Stack || !Stack->Text.contains('!'))
    return;
  for (StringRef Object : splitEntries(*Stack))
    for (StringRef Key : {"debug-info-variable", "debug-info-expression",
                          "debug-info-location"}) {
      StringRef Rest = entryValue(Object, Key);
      bool IsNumbered = !takeToken(Rest).starts_with("!DI");
      if (!IsNumbered)
        Rest = Rest.substr(Rest.find(")!")).substr(1);
      if (Rest.starts_with("!"))
        Repairs.push_back({Repair::JoinedVariables, File.replace(Rest, "")});
    }
}

std::vector<Repair> findRepairs(const MirFile &File,
                                const FunctionText &Function) {
  std::vector<Repair> Repairs;
  repairScavengeSlot(File, Function, Repairs);
  repairScratchRegister(File, Function, Repairs);
  repairJoinedVariables(File, Function, Repairs);
  repairSharedTypes(File, Function, Repairs);
  repairLongBranches(File, Function, Repairs);
  static constexpr StringRef Signs[] = {" $vcc_lo", " mmra ", " <0x"};
  for (auto [I, Sign] : enumerate(Signs))
    forEachLineWith(Function.Body, Sign, [&](StringRef Line) {
      if (any_of(ArrayRef(Signs).take_front(I),
                 [&](StringRef Earlier) { return Line.contains(Earlier); }))
        return;
      for (const Statement &S : splitStatements(Line))
        if (S.Kind == Statement::Instruction)
          repairInstruction(File, S.Text, Repairs);
    });
  for (StringRef Name : findUnreadableLabelNames(Function.Body))
    Repairs.push_back({Repair::LabelName, File.replace(Name, "")});
  sort(Repairs, [](const Repair &A, const Repair &B) {
    return A.Edit.Offset < B.Edit.Offset;
  });
  return Repairs;
}

bool isReadWithStandIns(const MirFile &File, const FunctionText &Function) {
  // Both forms have a `<`, and most functions have none.
  if (!Function.Body.contains('<'))
    return false;
  return any_of(findRepairs(File, Function), [](const Repair &Needed) {
    return Needed.Kind == Repair::LongBranch ||
           Needed.Kind == Repair::UnnumberedVariable;
  });
}

} // namespace mirfix
