#include "tool/shortcuts/NameTables.h"

#include "passes/isa/Names.h"
#include "tool/syntax/BodyText.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"

#include <bitset>

namespace mirfix {
namespace {

// The tables are private, and an explicit instantiation is the one place where
// C++ lets a private member be named. The parser fills a table itself only if
// it finds it empty.
StringMap<unsigned> &opcodeNames(PerTargetMIParsingState &Tables);
StringMap<Register> &registerNames(PerTargetMIParsingState &Tables);

template <auto Opcodes, auto Registers> struct TableAccess {
  friend StringMap<unsigned> &opcodeNames(PerTargetMIParsingState &Tables) {
    return Tables.*Opcodes;
  }
  friend StringMap<Register> &registerNames(PerTargetMIParsingState &Tables) {
    return Tables.*Registers;
  }
};
template struct TableAccess<&PerTargetMIParsingState::Names2InstrOpCodes,
                            &PerTargetMIParsingState::Names2Regs>;

} // namespace

PerTargetMIParsingState &
sharedNameTables(const TargetSubtargetInfo &Subtarget) {
  static auto &Tables = *new PerTargetMIParsingState(Subtarget);
  return Tables;
}

PerTargetMIParsingState &
completeNameTables(const TargetSubtargetInfo &Subtarget) {
  static auto &Tables = *new PerTargetMIParsingState(Subtarget);
  return Tables;
}

void learnOpcode(PerTargetMIParsingState &Tables, StringRef Instruction) {
  StringRef Name = findOpcodeName(Instruction);
  if (!opcodeNames(Tables).contains(Name))
    if (std::optional<unsigned> Opcode = findOpcode(Name))
      opcodeNames(Tables)[Name] = *Opcode;
}

static void addRegisters(const StringSet<> &Wanted,
                         StringMap<Register> &Known) {
  std::bitset<256> Lengths;
  for (StringRef Name : Wanted.keys())
    Lengths.set(Name.size() % Lengths.size());
  const MCRegisterInfo &Table = registerTable();
  SmallString<64> Lower;
  for (unsigned Reg = 1; Reg < Table.getNumRegs(); ++Reg) {
    StringRef Name = Table.getName(Reg);
    if (!Lengths[Name.size() % Lengths.size()])
      continue;
    Lower = Name;
    transform(Lower, Lower.begin(), toLower);
    if (Wanted.contains(Lower))
      Known[Lower] = Reg;
  }
}

void learnRegisters(PerTargetMIParsingState &Tables, StringRef Text) {
  // Once searching has cost as much as the whole table, the parser may fill it.
  constexpr size_t SearchLimit = 200 << 10;
  static size_t Searched = 0;
  StringMap<Register> &Known = registerNames(Tables);
  if (Searched > SearchLimit)
    return;
  Searched += Text.size();
  if (Searched > SearchLimit) {
    Known = StringMap<Register>(registerTable().getNumRegs());
    return;
  }
  StringSet<> Wanted;
  if (Known.try_emplace("noreg").second)
    Wanted = {"private_rsrc_reg", "fp_reg", "sp_reg"}; // YAML's defaults.
  while (!(Text = Text.split('$').second).empty())
    if (StringRef Name = leading<isWordChar>(Text); !Known.contains(Name))
      Wanted.insert(Name);
  if (!Wanted.empty())
    addRegisters(Wanted, Known);
}

} // namespace mirfix
