#include "tool/shortcuts/ParserShortcuts.h"

#include "tool/shortcuts/NameTables.h"
#include "tool/shortcuts/RegisterList.h"
#include "tool/shortcuts/Wrap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

static const ParserShortcuts *Active = nullptr;
/// Whether the registers in its text have yet to be put in the tables.
static bool HasNewNames = false;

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
  if (!Active)
    return startFunction(State, MF, Sources, Slots, Own);
  PerTargetMIParsingState &Shared = sharedNameTables(MF.getSubtarget());
  if (std::exchange(HasNewNames, false))
    learnRegisters(Shared, Active->Text);
  startFunction(State, MF, Sources, Slots, Shared);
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

/// The parser lexes a body twice, the first time only to create the blocks and
/// match braces. For that it gets just the lines that matter.
bool parseBlockOutline(PerFunctionMIParsingState &State, StringRef Body,
                       SMDiagnostic &Error) {
  if (!Active)
    return parseBlocks(State, Body, Error);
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
    learnOpcode(State.Target, Line);
  }
  return parseBlocks(State, Outline, Error);
}

} // namespace mirfix
