#include "tool/syntax/Repair.h"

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

/// The `.name` in a label, if it has a character that ends a name for the
/// lexer.
static StringRef unreadableName(StringRef Line) {
  StringRef Rest = between(labelId(Line).end(), Line.end());
  StringRef Stop = Rest.drop_while(
      [](char C) { return isAlnum(C) || StringRef("_-.$").contains(C); });
  if (!Rest.starts_with(".") || Stop.ltrim().starts_with(":") ||
      Stop.ltrim().starts_with("("))
    return "";
  return Rest.take_front(std::min(Rest.rfind(':'), Rest.find(" (")));
}

static void repairInstruction(const MirFile &File, StringRef Instruction,
                              std::vector<Repair> &Repairs) {
  for (TextEdit &Edit : respellVcc(Instruction)) {
    Edit.Offset += File.offsetOf(Instruction);
    Repairs.push_back({Repair::HalfVcc, std::move(Edit)});
  }
  if (!Instruction.contains("mmra"))
    return;
  for (StringRef Extra : splitInstruction(Instruction).Extras) {
    StringRef Before = between(Instruction.begin(), Extra.begin()).rtrim(", ");
    if (Extra.starts_with("mmra"))
      Repairs.push_back(
          {Repair::Mmra, File.replace(between(Before.end(), Extra.end()), "")});
  }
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
    if (entryValue(Object, "id") == Id)
      Repairs.push_back(
          {Repair::ScavengeSlot, File.replace(Id, utostr(Index))});
}

std::vector<Repair> findRepairs(const MirFile &File,
                                const FunctionText &Function) {
  std::vector<Repair> Repairs;
  repairScavengeSlot(File, Function, Repairs);
  auto RepairLine = [&](StringRef Line) {
    for (const Statement &S : splitStatements(Line))
      if (S.Kind == Statement::Instruction)
        repairInstruction(File, S.Text, Repairs);
  };
  forEachLineWith(Function.Body, " $vcc_lo", RepairLine);
  forEachLineWith(Function.Body, " mmra !", [&](StringRef Line) {
    if (!Line.contains(" $vcc_lo"))
      RepairLine(Line);
  });
  forEachLineWith(Function.Body, " bb.", [&](StringRef Line) {
    StringRef Name = Line.starts_with("bb.") ? unreadableName(Line) : "";
    if (!Name.empty())
      Repairs.push_back({Repair::LabelName, File.replace(Name, "")});
  });
  sort(Repairs, [](const Repair &A, const Repair &B) {
    return A.Edit.Offset < B.Edit.Offset;
  });
  return Repairs;
}

} // namespace mirfix
