#include "tool/mir/SourceMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

SourceMap::SourceMap(const MirFile &File, const ParsedFunction &Function)
    : File(File), Function(Function.Text),
      Statements(splitStatements(Function.Text.Body)) {
  if (unsigned Count = Function.MF.getRegInfo().getNumVirtRegs()) {
    ByNumber.reserve(Count);
    nameRegisters(Count);
  }
  Complete = matchStatements(Function.MF) &&
             Names.size() == Function.MF.getRegInfo().getNumVirtRegs();
  if (!Complete) {
    Instrs.clear();
    Blocks.clear();
  }
  for (auto [Index, Entry] : enumerate(Blocks))
    BlockIndex[Entry.MBB] = Index;
}

/// The parser makes one block of each label and one instruction of each
/// instruction statement, in order.
bool SourceMap::matchStatements(const MachineFunction &MF) {
  auto NextBlock = MF.begin();
  MachineBasicBlock::const_instr_iterator NextInstr, BlockEnd;
  for (const auto &[Kind, Text] : Statements) {
    if (Kind == Statement::Label) {
      if (NextBlock == MF.end() || NextInstr != BlockEnd)
        return false;
      NextInstr = NextBlock->instr_begin();
      BlockEnd = NextBlock->instr_end();
      unsigned First = Instrs.size();
      Blocks.push_back({&*NextBlock++, Text, {}, {}, First, First});
    } else if (Kind == Statement::Instruction) {
      if (NextInstr == BlockEnd)
        return false;
      Instrs.push_back({&*NextInstr++, Text});
      Blocks.back().EndInstr = Instrs.size();
    } else if (Kind == Statement::Successors && !Blocks.empty()) {
      Blocks.back().Successors.push_back(Text);
    } else if (Kind == Statement::LiveIns && !Blocks.empty()) {
      Blocks.back().LiveIns.push_back(Text);
    }
  }
  return NextBlock == MF.end() && NextInstr == BlockEnd;
}

/// The parser numbers registers in the order in which it meets them.
void SourceMap::nameRegisters(unsigned Count) {
  auto MentionValue = [&](StringRef Entry, StringRef Key) {
    if (!Entry.contains('%'))
      return;
    if (StringRef Value = entryValue(Entry, Key); Value.consume_front("%"))
      mention(Value);
  };
  if (const Field *Registers = Function.field("registers"))
    for (StringRef Entry : splitEntries(*Registers)) {
      unsigned Index = mention(entryValue(Entry, "id")).virtRegIndex();
      Entries.resize(Names.size());
      Entries[Index] = Entry;
      MentionValue(Entry, "preferred-register");
    }
  if (Names.size() == Count)
    return;
  if (const Field *LiveIns = Function.field("liveins"))
    for (StringRef Entry : splitEntries(*LiveIns))
      MentionValue(Entry, "virtual-reg");

  auto MentionIfRegister = [&](Reference Ref) {
    if (Ref.Kind == Reference::VirtualRegister)
      mention(Ref.Id);
  };
  forEachReference(Function.Body, MentionIfRegister);
  if (const Field *Info = Function.field("machineFunctionInfo"))
    forEachReference(Info->Text, MentionIfRegister);
}

/// Nothing for a name, or for a number so long that it may be one of the keys
/// that DenseMap keeps for itself.
static std::optional<unsigned> asNumber(StringRef Name) {
  if (Name.empty() || Name.size() > 9 || !all_of(Name, isDigit))
    return std::nullopt;
  unsigned Number = 0;
  for (char Digit : Name)
    Number = Number * 10 + (Digit - '0');
  return Number;
}

Register SourceMap::mention(StringRef Name) {
  std::optional<unsigned> Number = asNumber(Name);
  Register &Reg = Number ? ByNumber[*Number] : ByName[Name];
  if (!Reg) {
    Reg = Register::index2VirtReg(Names.size());
    Names.push_back(Name);
  }
  return Reg;
}

StringRef SourceMap::entryOf(Register Reg) const {
  return Reg.virtRegIndex() < Entries.size() ? Entries[Reg.virtRegIndex()] : "";
}

Register SourceMap::registerNamed(StringRef Name) const {
  std::optional<unsigned> Number = asNumber(Name);
  return Number ? ByNumber.lookup(*Number) : ByName.lookup(Name);
}

StringRef SourceMap::nameOf(Register Reg) const {
  return Reg.virtRegIndex() < Names.size() ? Names[Reg.virtRegIndex()] : "";
}

std::optional<unsigned> SourceMap::indexOf(const MachineInstr &MI) const {
  if (InstrIndex.empty()) {
    InstrIndex.reserve(Instrs.size());
    for (auto [Index, Entry] : enumerate(Instrs))
      InstrIndex[Entry.MI] = Index;
  }
  auto Found = InstrIndex.find(&MI);
  return Found == InstrIndex.end() ? std::nullopt
                                   : std::optional(Found->second);
}

const SourceMap::Block *SourceMap::find(const MachineBasicBlock &MBB) const {
  auto Found = BlockIndex.find(&MBB);
  return Found == BlockIndex.end() ? nullptr : &Blocks[Found->second];
}

StringRef SourceMap::textOf(const MachineInstr &MI) const {
  std::optional<unsigned> Index = indexOf(MI);
  return Index ? Instrs[*Index].Text : Function.place();
}

unsigned SourceMap::lineOf(const MachineInstr &MI) const {
  return File.positionOf(textOf(MI)).Line;
}

} // namespace mirfix
