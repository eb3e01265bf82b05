#include "tool/speed/ParserShortcuts.h"

#include "passes/isa/Names.h"
#include "tool/speed/RegisterList.h"
#include "tool/speed/Wrap.h"
#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <bitset>

namespace mirfix {
namespace {

const ParserShortcuts *Active = nullptr;
/// Whether its names have yet to be put in the tables.
bool HasNewNames = false;

// The parser's tables are private, and an explicit instantiation is the one
// place where C++ lets a private member be named.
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

void addRegisters(const StringSet<> &Wanted, StringMap<Register> &Known) {
  std::bitset<256> Lengths;
  for (StringRef Name : Wanted.keys())
    Lengths.set(Name.size() % Lengths.size());
  const MCRegisterInfo &Table = registerTable();
  SmallString<64> Lower;
  for (unsigned Reg = 1; Reg < Table.getNumRegs() && !Wanted.empty(); ++Reg) {
    StringRef Name = Table.getName(Reg);
    if (!Lengths[Name.size() % Lengths.size()])
      continue;
    Lower = Name;
    transform(Lower, Lower.begin(), toLower);
    if (Wanted.contains(Lower))
      Known[Lower] = Reg;
  }
}

/// Adds the opcodes and registers that a text may name. The parser fills a
/// table itself only if it finds it empty.
void addNames(StringRef Text, PerTargetMIParsingState &Tables) {
  StringMap<unsigned> &Opcodes = opcodeNames(Tables);
  StringMap<Register> &Registers = registerNames(Tables);
  StringSet<> Wanted;
  if (Registers.try_emplace("noreg").second)
    Wanted = {"private_rsrc_reg", "fp_reg", "sp_reg"}; // YAML's defaults.
  auto IsWord = [](char C) { return isAlnum(C) || C == '_' || C == '$'; };
  while (!(Text = Text.drop_until(IsWord)).empty()) {
    StringRef Word = Text.take_while(IsWord);
    Text = Text.drop_front(Word.size());
    if (Word.consume_front("$") && !Registers.contains(Word))
      Wanted.insert(Word);
    else if (!Word.empty() && isUpper(Word.front()) && !Opcodes.contains(Word))
      if (std::optional<unsigned> Opcode = findOpcode(Word))
        Opcodes[Word] = *Opcode;
  }
  addRegisters(Wanted, Registers);
}

/// Each parser would make tables of all 45,000 opcodes and registers, which
/// takes longer than reading a small file. They are the same for every GPU, so
/// all parsers share one set. It holds only the names that have come up, until
/// looking for those has cost as much as filling it would.
PerTargetMIParsingState &sharedTables(const TargetSubtargetInfo &Subtarget) {
  constexpr size_t SearchLimit = 200 << 10;
  static auto &Tables = *new PerTargetMIParsingState(Subtarget);
  static size_t Searched = 0;
  if (!std::exchange(HasNewNames, false) || Searched > SearchLimit)
    return Tables;
  Searched += Active->Text.size();
  if (Searched <= SearchLimit) {
    addNames(Active->Text, Tables);
  } else {
    opcodeNames(Tables) = StringMap<unsigned>(opcodeTable().getNumOpcodes());
    registerNames(Tables) = StringMap<Register>(registerTable().getNumRegs());
  }
  return Tables;
}

/// The lines of a body that matter to the parser's first pass over it, which
/// creates the blocks and matches braces: those, and all before the first
/// label.
std::string blockOutline(StringRef Body) {
  std::string Outline;
  bool HasBraces = Body.contains('{') || Body.contains('}');
  bool SawLabel = false;
  while (!Body.empty()) {
    StringRef Line = takeLine(Body);
    bool IsLabel = Line.drop_while(isSpace).starts_with("bb.");
    if (!SawLabel || IsLabel ||
        (HasBraces && (Line.contains('{') || Line.contains('}'))))
      Outline += Line;
    SawLabel |= IsLabel;
  }
  return Outline;
}

} // namespace

bool ParserShortcuts::areAvailable() { return MIRFIX_STATIC_LLVM; }

ParserShortcuts::ParserShortcuts(const MirFile &File, ArrayRef<unsigned> Only,
                                 EditList Edits) {
  for (unsigned Index : Only) {
    const FunctionText &Function = File.functions()[Index];
    if (std::optional<ShortRegisterList> Short =
            shortenRegisterList(File, Function)) {
      Edits.push_back(std::move(Short->Edit));
      RegisterIds[Function.Name] = std::move(Short->Ids);
    }
  }
  sortEdits(Edits);
  Text = applyEdits(File.text(), Edits);
  Active = this;
  HasNewNames = true;
}

ParserShortcuts::~ParserShortcuts() { Active = nullptr; }

// clang-format off
#define START_FUNCTION "_ZN4llvm25PerFunctionMIParsingStateC1ERNS_15MachineFunctionERNS_9SourceMgrERKNS_11SlotMappingERNS_23PerTargetMIParsingStateE"
#define PARSE_BLOCKS "_ZN4llvm33parseMachineBasicBlockDefinitionsERNS_25PerFunctionMIParsingStateENS_9StringRefERNS_12SMDiagnosticE"
// clang-format on

using StartFunction = void(PerFunctionMIParsingState *, MachineFunction &,
                           SourceMgr &, const SlotMapping &,
                           PerTargetMIParsingState &);
StartFunction startFunction MIRFIX_ORIGINAL(START_FUNCTION);
StartFunction startWithShortcuts MIRFIX_WRAPPER(START_FUNCTION);

void startWithShortcuts(PerFunctionMIParsingState *State, MachineFunction &MF,
                        SourceMgr &Sources, const SlotMapping &Slots,
                        PerTargetMIParsingState &Own) {
  startFunction(State, MF, Sources, Slots,
                Active ? sharedTables(MF.getSubtarget()) : Own);
  if (!Active)
    return;
  // Registers get the numbers that the whole list would have given them.
  if (auto Ids = Active->RegisterIds.find(MF.getName());
      Ids != Active->RegisterIds.end()) {
    State->VRegInfos.reserve(Ids->second.size());
    for (unsigned Id : Ids->second)
      State->getVRegInfo(Id);
  }
}

using ParseBlocks = bool(PerFunctionMIParsingState &, StringRef,
                         SMDiagnostic &);
ParseBlocks parseBlocks MIRFIX_ORIGINAL(PARSE_BLOCKS);
ParseBlocks parseBlockOutline MIRFIX_WRAPPER(PARSE_BLOCKS);

bool parseBlockOutline(PerFunctionMIParsingState &State, StringRef Body,
                       SMDiagnostic &Error) {
  if (!Active)
    return parseBlocks(State, Body, Error);
  return parseBlocks(State, blockOutline(Body), Error);
}

} // namespace mirfix
