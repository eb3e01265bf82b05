// Finds the YAML fields that have the value which the parser gives to an absent
// one. Most defaults are fixed; a few follow from the body, the IR or the GPU.

#include "tool/mir/Inferred.h"
#include "tool/syntax/Erase.h"
#include "tool/tidy/defaults/Defaults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

/// The fixed defaults, with those of other versions' keys. No key has two
/// meanings, so one table serves the function's own fields and the mappings
/// among them.
static const StringMap<StringRef> &fixedDefaults() {
  static const StringMap<StringRef> Table = [] {
    const std::pair<StringRef, StringRef> KeysByValue[] = {
        {"false",
         "exposesReturnsTwice legalized regBankSelected selected failedISel "
         "tracksRegLiveness hasWinCFI callsEHReturn callsUnwindInit "
         "hasEHContTarget hasEHScopes hasEHFunclets isOutlined debugInstrRef "
         "failsVerification tracksDebugUserValues isFrameAddressTaken "
         "isReturnAddressTaken hasStackMap hasPatchPoint adjustsStack hasCalls "
         "hasOpaqueSPAdjustment hasVAStart hasMustTailInVarArgFunc hasTailCall "
         "isCalleeSavedInfoValid isEntryFunction isChainFunction "
         "noSignedZerosFPMath memoryBound waveLimiter hasSpilledSGPRs "
         "hasSpilledVGPRs hasInitWholeWave isWholeWaveFunction isImmutable "
         "isAliased isTargetSpecific"},
        {"true", "returnsVoid ieee dx10-clamp fp32-input-denormals "
                 "fp32-output-denormals fp64-fp16-input-denormals "
                 "fp64-fp16-output-denormals callee-saved-restored"},
        {"0", "stackSize offsetAdjustment maxAlignment localFrameSize "
              "cvBytesOfCalleeSavedRegisters explicitKernArgSize ldsSize "
              "gdsSize numWaveDispatchSGPRs numWaveDispatchVGPRs "
              "bytesInStackArgArea psInputAddr psInputEnable occupancy "
              "highBitsOf32BitAddress dynamicVGPRBlockSize offset "
              "scratchReservedForDynamicVGPRs numKernargPreloadSGPRs"},
        {"1", "maxKernArgAlign dynLDSAlign"},
        {"8", "maxMemoryClusterDWords"},
        {"4294967295", "maxCallFrameSize"},
        {"$private_rsrc_reg", "scratchRSrcReg"},
        {"$fp_reg", "frameOffsetReg"},
        {"$sp_reg", "stackPtrOffsetReg"},
        {"default", "type stack-id"},
        // An empty string, list or mapping.
        {"", "registers liveins frameInfo fixedStack stack entry_values "
             "callSites debugValueSubstitutions constants machineFunctionInfo "
             "machineMetadataNodes calledGlobals stackProtector savePoint "
             "restorePoint functionContext vgprForAGPRCopy sgprForEXECCopy "
             "longBranchReservedReg wwmReservedRegs spillPhysVGPRs mode flags "
             "preferred-register virtual-reg callee-saved-register fwdArgRegs "
             "debug-info-variable debug-info-expression debug-info-location"}};
    StringMap<StringRef> Result;
    for (auto [Value, Keys] : KeysByValue)
      for (StringRef Key : split(Keys, ' '))
        Result[Key] = Value;
    for (const VersionRule &Row : rulesFor(VersionRule::Key))
      if (!Row.Ours.empty())
        Result[Row.Theirs] = Row.Ours;
    return Result;
  }();
  return Table;
}

static bool hasFixedDefault(const Field &F) {
  auto Default = fixedDefaults().find(F.Key);
  // A long value is not worth stripping: no default has a colon in it.
  return Default != fixedDefaults().end() && !F.Nested.contains(':') &&
         F.bareValue() == Default->second;
}

void eraseEntryDefaults(const MirFile &File, StringRef Entry, EditList &Edits) {
  auto IsDefault = [](const Field &Member) {
    return hasFixedDefault(Member) ||
           (Member.Key == "name" && unquoted(Member.Value).empty());
  };
  eraseMembers(File, Mapping::ofEntry(Entry), IsDefault, Edits);
}

static bool hasOpcode(const MachineFunction &MF, ArrayRef<unsigned> Opcodes) {
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB, [&](const MachineInstr &MI) {
      return is_contained(Opcodes, MI.getOpcode());
    });
  });
}

/// The alignment that the stack objects ask for.
static uint64_t alignmentOfObjects(const MachineFrameInfo &Frame) {
  Align Largest;
  for (int Index : seq(Frame.getObjectIndexEnd()))
    if (Frame.getStackID(Index) == TargetStackID::Default)
      Largest = std::max(Largest, Frame.getObjectAlign(Index));
  return Largest.value();
}

/// The machineFunctionInfo that follows from the IR function and the GPU alone.
static std::string printFreshInfo(MachineFunction &MF) {
  MachineFunction Fresh(MF.getFunction(), MF.getTarget(), MF.getSubtarget(),
                        MF.getContext(), MF.getFunctionNumber());
  Fresh.initTargetMachineFunctionInfo(MF.getSubtarget());
  std::unique_ptr<yaml::MachineFunctionInfo> Info(
      MF.getTarget().convertFuncInfoToYAML(Fresh));
  std::string Text;
  raw_string_ostream OS(Text);
  yaml::Output Out(OS);
  Out << Info;
  return StringRef(Text).trim("-.\n").str() + "\n";
}

namespace {

class FieldPruner {
public:
  explicit FieldPruner(const DefaultsSearch &Search)
      : Search(Search), MF(Search.Function.MF) {}

  /// Returns true if all of the field can go. Otherwise it adds the edits that
  /// remove the parts of it that can.
  bool prune(const Field &F, ArrayRef<Field> Siblings, EditList &Edits);

private:
  bool pruneMapping(const Field &Parent, EditList &Edits);
  bool tellsOldVersion(const Field &F) const;
  bool followsFromFunction(const Field &F) const;
  bool followsFromTarget(const Field &F, ArrayRef<Field> Siblings);

  const DefaultsSearch &Search;
  MachineFunction &MF;
  std::string FreshInfo;
};

} // namespace

/// A version in which the same words mean something else must be recognised
/// later too. So the first function keeps the keys that tell which it is.
bool FieldPruner::tellsOldVersion(const Field &F) const {
  VersionRange Version = Search.File.version();
  if (&Search.Function.Text != Search.File.functions().data() ||
      !Version.liesIn(rulesFor(VersionRule::UnstripedSgprs).front().Versions))
    return false;
  const VersionRule *Row = findRule(VersionRule::Key, F.Key);
  return F.Key == "noPhis" || (Row && Row->Versions.Last == Version.Last);
}

bool FieldPruner::followsFromFunction(const Field &F) const {
  // The parser has refused any claim that the body contradicts.
  bool IsTrue = F.Value == "true", IsFalse = F.Value == "false";
  if (F.Key == "isSSA")
    return IsTrue || (IsFalse && !looksLikeSSA(MF));
  if (F.Key == "noVRegs")
    return IsTrue || (IsFalse && usesVirtualRegisters(MF));
  if (F.Key == "noPhis")
    return IsTrue ||
           (IsFalse && hasOpcode(MF, {TargetOpcode::PHI, TargetOpcode::G_PHI}));
  if (F.Key == "hasFakeUses")
    return IsFalse || (IsTrue && hasOpcode(MF, TargetOpcode::FAKE_USE));
  if (F.Key == "isCalleeSavedInfoValid")
    return !MF.getFrameInfo().getCalleeSavedInfo().empty();
  if (F.Key == "alignment")
    return F.Value == "1";
  uint64_t Stated = 0;
  return F.Key == "maxAlignment" && !F.Value.getAsInteger(10, Stated) &&
         Stated <= alignmentOfObjects(MF.getFrameInfo());
}

bool FieldPruner::followsFromTarget(const Field &F, ArrayRef<Field> Siblings) {
  // Another version may work these out in another way.
  if (Search.HasOtherTargets || Search.File.version().isForeign() ||
      (F.Key != "occupancy" && F.Key != "argumentInfo"))
    return false;
  if (FreshInfo.empty())
    FreshInfo = printFreshInfo(MF);
  std::vector<Field> Fresh = splitFields(FreshInfo);
  auto ValueOf = [](ArrayRef<Field> Fields, StringRef Key, StringRef Absent) {
    const Field *Found = findField(Fields, Key);
    return Found ? Found->bareValue() : Absent.str();
  };
  if (F.bareValue() != ValueOf(Fresh, F.Key, ""))
    return false;
  if (F.Key == "occupancy")
    return ValueOf(Siblings, "ldsSize", "0") == ValueOf(Fresh, "ldsSize", "0");
  // The parser also counts the arguments that it reads as preloaded SGPRs. The
  // count is never printed, and it matters to an entry function.
  return Search.Keep == Preserve::Meaning &&
         ValueOf(Siblings, "isEntryFunction", "false") == "false";
}

bool FieldPruner::pruneMapping(const Field &Parent, EditList &Edits) {
  Mapping Map = Mapping::valueOf(Parent);
  SmallPtrSet<const Field *, 32> Default;
  for (const Field &Member : Map.Members)
    if (prune(Member, Map.Members, Edits))
      Default.insert(&Member);
  if (!Default.empty() && Default.size() == Map.Members.size())
    return true;
  eraseMembers(
      Search.File, Map, [&](const Field &F) { return Default.contains(&F); },
      Edits);
  return false;
}

bool FieldPruner::prune(const Field &F, ArrayRef<Field> Siblings,
                        EditList &Edits) {
  if (tellsOldVersion(F))
    return false;
  if (hasFixedDefault(F) || followsFromFunction(F) ||
      followsFromTarget(F, Siblings))
    return true;
  if (is_contained({"frameInfo", "machineFunctionInfo", "mode"}, F.Key))
    return pruneMapping(F, Edits);
  if (is_contained({"liveins", "fixedStack", "stack", "constants"}, F.Key))
    for (StringRef Entry : splitEntries(F))
      eraseEntryDefaults(Search.File, Entry, Edits);
  return false;
}

void findDefaultFields(DefaultsSearch &Search) {
  ArrayRef<Field> Fields = Search.Function.Text.Fields;
  FieldPruner Pruner(Search);
  EditList Edits;
  for (const Field &F : Fields)
    if (Pruner.prune(F, Fields, Edits))
      Edits.push_back(eraseYaml(Search.File, F.Text));
  // A field that goes takes the edits of its members with it.
  dropCoveredEdits(Edits);
  if (Edits.empty())
    return;
  StringRef First = Search.File.text().substr(Edits.front().Offset).ltrim();
  Search.add(First, "remove the fields that have their default values",
             std::move(Edits));
}

} // namespace mirfix
