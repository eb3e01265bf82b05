#include "tool/shortcuts/Hooks.h"

#include "tool/shortcuts/DebugExpressions.h"
#include "tool/shortcuts/NameTables.h"
#include "tool/shortcuts/RegisterList.h"
#include "tool/shortcuts/Wrap.h"
#include "tool/syntax/BodyText.h"

#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {
namespace {

/// What the hooks know during one run of the parser.
struct Session {
  bool KeepsMessages;
  size_t Functions;
  std::string Text;
  /// For each function whose `registers:` were shortened, the whole list.
  StringMap<std::vector<ListedRegister>> Registers;
  size_t FunctionsStarted = 0, BodiesSeen = 0;
  bool ListsAreValid = true;
};

std::optional<Session> Current;

class Hooks : public ParserShortcuts {
  StringRef begin(const MirFile &File, ArrayRef<unsigned> Only, EditList Edits,
                  bool KeepMessages) override;
  bool end() override;
};

} // namespace

StringRef Hooks::begin(const MirFile &File, ArrayRef<unsigned> Only,
                       EditList Edits, bool KeepMessages) {
  assert(!Current && "the parser is not re-entered");
  Current = {KeepMessages, Only.size()};
  // Text that has to be edited for another reason is left alone.
  auto IsFree = [&](const TextEdit &Wanted) {
    auto Next = partition_point(Edits, [&](const TextEdit &Edit) {
      return Edit.end() <= Wanted.Offset;
    });
    return Next == Edits.end() || Next->Offset >= Wanted.end();
  };
  ArrayRef<unsigned> Abridged = KeepMessages ? ArrayRef<unsigned>() : Only;
  EditList Shortenings = numberDebugExpressions(File, Abridged);
  erase_if(Shortenings, std::not_fn(IsFree));
  for (unsigned Index : Abridged) {
    const FunctionText &Function = File.functions()[Index];
    if (std::optional<ShortRegisterList> Short =
            shortenRegisterList(File, Function);
        Short && IsFree(Short->Edit)) {
      Shortenings.push_back(std::move(Short->Edit));
      Current->Registers[Function.Name] = std::move(Short->Registers);
    }
  }
  llvm::move(Shortenings, std::back_inserter(Edits));
  sortEdits(Edits);
  return Current->Text = applyEdits(File.text(), Edits);
}

bool Hooks::end() {
  assert(Current);
  bool Succeeded = Current->FunctionsStarted == Current->Functions &&
                   Current->BodiesSeen == Current->Functions &&
                   Current->ListsAreValid;
  Current.reset();
  return Succeeded;
}

ParserShortcuts &parserHooks() {
  static Hooks Instance;
  return Instance;
}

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
  if (!Current)
    return startFunction(State, MF, Sources, Slots, Own);
  bool IsFirst = Current->FunctionsStarted++ == 0;
  if (Current->KeepsMessages)
    return startFunction(State, MF, Sources, Slots,
                         completeNameTables(MF.getSubtarget()));
  PerTargetMIParsingState &Shared = sharedNameTables(MF.getSubtarget());
  if (IsFirst)
    learnRegisters(Shared, Current->Text);
  startFunction(State, MF, Sources, Slots, Shared);
  if (auto List = Current->Registers.find(MF.getName());
      List != Current->Registers.end())
    Current->ListsAreValid &= declareRegisters(List->second, *State);
}

using ParseBlocks = bool(PerFunctionMIParsingState &, StringRef,
                         SMDiagnostic &);
ParseBlocks parseBlocks MIRFIX_ORIGINAL(PARSE_BLOCKS);
ParseBlocks parseBlockOutline MIRFIX_WRAPPER(PARSE_BLOCKS);

/// The parser lexes a body twice, the first time only to create the blocks and
/// match braces. For that it gets just the lines that matter.
bool parseBlockOutline(PerFunctionMIParsingState &State, StringRef Body,
                       SMDiagnostic &Error) {
  if (Current)
    ++Current->BodiesSeen;
  if (!Current || Current->KeepsMessages)
    return parseBlocks(State, Body, Error);
  auto LearnOpcodes = [&](StringRef Lines) {
    for (const auto &[Kind, Text] : splitStatements(Lines))
      if (Kind == Statement::Instruction)
        learnOpcode(State.Target, Text);
  };
  if (hasLongComment(Body)) {
    LearnOpcodes(Body);
    return parseBlocks(State, Body, Error);
  }
  auto HasPunctuation = [](StringRef Text) {
    return Text.contains('{') || Text.contains('}') || Text.contains('*');
  };
  bool AnyPunctuation = HasPunctuation(Body), SawLabel = false;
  std::string Outline;
  while (!Body.empty()) {
    StringRef Line = takeLine(Body);
    take<isSpace>(Line);
    if (Line.empty() || Line.front() == ';')
      continue;
    bool IsLabel = Line.starts_with("bb.");
    if (IsLabel || !SawLabel || (AnyPunctuation && HasPunctuation(Line))) {
      Outline += Line;
      LearnOpcodes(Line);
    } else {
      learnOpcode(State.Target, Line);
    }
    SawLabel |= IsLabel;
  }
  return parseBlocks(State, Outline, Error);
}

} // namespace mirfix
