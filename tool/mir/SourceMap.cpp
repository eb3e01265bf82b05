#include "tool/mir/SourceMap.h"

#include "passes/isa/Names.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

SourceMap::SourceMap(const MirFile &File, const ParsedFunction &Function)
    : File(File), Function(Function.Text),
      Statements(splitStatements(Function.Text.Body)) {
  unsigned Count = Function.MF.getRegInfo().getNumVirtRegs();
  nameRegisters(Count);
  Complete = Registers.size() == Count && matchStatements(Function.MF);
  if (!Complete) {
    Instrs.clear();
    Blocks.clear();
  }
  for (auto [Index, Entry] : enumerate(Blocks))
    BlockIndex[Entry.MBB] = Index;
}

/// Checks the opcode, and the first operand if it is a virtual register.
bool SourceMap::isTextOf(const MachineInstr &MI, StringRef Text) const {
  StringRef Own = findOpcodeName(Text),
            Name = opcodeTable().getName(MI.getOpcode());
  // See translate/Instructions.cpp and Repair.cpp.
  if (Own != Name && linkedOpcodeName(Own) != Name &&
      !(Own == "G_BITCAST" && MI.isCopy()) &&
      !(Own == "S_SETPC_B64" && MI.isUnconditionalBranch()) &&
      !(Own.starts_with("DBG_") && MI.isKill()))
    return false;
  if (!Text.consume_front("%") || leading<isDigit>(Text).empty())
    return true;
  return MI.getNumOperands() != 0 && MI.getOperand(0).isReg() &&
         MI.getOperand(0).getReg() == registerNamed(leading<isDigit>(Text));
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
      if (NextInstr == BlockEnd || !isTextOf(*NextInstr, Text))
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

void SourceMap::nameRegisters(unsigned Count) {
  if (Count == 0)
    return;
  Registers.reserve(Count);
  forEachListedMention(Function, [&](const RegisterMention &Mention) {
    unsigned Index = Registers.mention(Mention.Id);
    Entries.resize(Registers.size());
    if (Mention.Declares)
      Entries[Index] = Mention.Entry;
  });
  if (Registers.size() < Count)
    forEachLaterMention(Function, [&](const RegisterMention &Mention) {
      Registers.mention(Mention.Id);
    });
}

StringRef SourceMap::entryOf(Register Reg) const {
  return Reg.virtRegIndex() < Entries.size() ? Entries[Reg.virtRegIndex()] : "";
}

Register SourceMap::registerNamed(StringRef Name) const {
  std::optional<unsigned> Index = Registers.find(RegisterId::inOperand(Name));
  return Index ? Register::index2VirtReg(*Index) : Register();
}

StringRef SourceMap::nameOf(Register Reg) const {
  unsigned Index = Reg.virtRegIndex();
  return Index < Registers.size() ? Registers.name(Index) : "";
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
