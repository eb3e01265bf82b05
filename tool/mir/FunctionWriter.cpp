#include "tool/mir/FunctionWriter.h"

#include "tool/mir/Inferred.h"
#include "tool/mir/write/Body.h"

namespace mirfix {

using Property = MachineFunctionProperties::Property;

struct FunctionWriter::Before {
  const ParsedFile &Parsed;
  const ParsedFunction &Function;
  const SourceMap &Source;
  Changes Allowed;
  FunctionState State;
  /// As LLVM printed them, if they may change.
  std::optional<std::string> Fields;
  std::vector<std::string> Labels;

  NewStatement label(const WriteContext &C, const MachineBasicBlock &MBB) const;
  NewBody newBody(const WriteContext &C) const;
};

/// Whether a YAML field refers to blocks or to places in them.
static bool fieldsReferToBody(const FunctionText &Text) {
  return any_of(Text.Fields, [](const Field &F) {
    if (F.Key == "frameInfo" || F.Key == "jumpTable")
      return F.Text.contains("%bb.");
    return (F.Key == "callSites" || F.Key == "calledGlobals") &&
           F.Text.contains("bb");
  });
}

FunctionWriter::FunctionWriter(const ParsedFile &Parsed,
                               const ParsedFunction &Function,
                               const SourceMap &Source, Changes Allowed)
    : Old(new Before{Parsed, Function, Source, Allowed,
                     FunctionState(Function.MF, Source)}) {
  if (Allowed == InPlace && !fieldsReferToBody(Function.Text))
    return;
  Speller Spell(Parsed, Function, Source);
  Old->Fields = Spell.fields();
  for (const SourceMap::Block &Block : Source.blocks())
    Old->Labels.push_back(Spell.label(*Block.MBB));
}

FunctionWriter::~FunctionWriter() = default;

NewStatement FunctionWriter::Before::label(const WriteContext &C,
                                           const MachineBasicBlock &MBB) const {
  const SourceMap::Block *Block = Source.find(MBB);
  if (!Block)
    return {Statement::Label, "", C.Spell.label(MBB)};
  if (!Labels.empty())
    if (std::string Now = C.Spell.label(MBB);
        Now != Labels[Block - Source.blocks().data()])
      return {Statement::Label, Block->Label, Now};
  return {Statement::Label, Block->Label};
}

/// For each instruction that the author's `}` follows, that brace.
static DenseMap<const char *, StringRef>
findBundleEnds(const SourceMap &Source) {
  DenseMap<const char *, StringRef> Ends;
  const char *Last = nullptr;
  for (const auto &[Kind, Text] : Source.statements())
    if (Kind == Statement::Instruction)
      Last = Text.begin();
    else if (Kind == Statement::BundleEnd)
      Ends[Last] = Text;
  return Ends;
}

NewBody FunctionWriter::Before::newBody(const WriteContext &C) const {
  Origins All = Allowed == InPlace ? matchByAddress(C) : matchByContent(C);
  DenseMap<const char *, StringRef> BundleEnds = findBundleEnds(Source);
  NewBody Body;
  Body.reserve(Source.statements().size());
  auto NextOrigin = All.begin();
  for (const MachineBasicBlock &MBB : C.MF) {
    Body.push_back(label(C, MBB));
    addBlockHeader(C, MBB, Body);
    for (const MachineInstr &MI : MBB.instrs()) {
      std::optional<unsigned> Origin = *NextOrigin++;
      StringRef Text = Origin ? Source.instrs()[*Origin].Text : "";
      Body.push_back({Statement::Instruction, Text, std::nullopt, &MI});
      if (!Origin || !State.Instrs[*Origin].isSame(MI))
        Body.back().Changed = respell(C, MI, Origin);
      if (MI.isBundledWithPred() && !MI.isBundledWithSucc())
        Body.push_back(
            {Statement::BundleEnd, BundleEnds.lookup(Text.begin()), "}"});
    }
  }
  return Body;
}

static void stateProperty(const WriteContext &C, StringRef Key, Property Which,
                          bool Inferred, FieldEditor &Fields) {
  // A version without the key always infers the property.
  if (C.Version.isForeign() &&
      !C.Version.liesIn(findRule(VersionRule::Key, Key)->Versions))
    return;
  bool Wanted = Inferred && C.MF.getProperties().hasProperty(Which);
  const Field *Stated = C.Text.field(Key);
  if (Wanted != (Stated ? Stated->asBool() == true : Inferred))
    Fields.set(Key, Wanted ? "true" : "false");
}

/// virtregrewriter deletes all virtual registers, even if some were not
/// assigned.
static bool usesForgottenRegisters(const MachineFunction &MF) {
  auto IsVirtual = [](const MachineOperand &Op) {
    return Op.isReg() && Op.getReg().isVirtual();
  };
  return MF.getRegInfo().getNumVirtRegs() == 0 &&
         any_of(MF, [&](const MachineBasicBlock &MBB) {
           return any_of(MBB.instrs(), [&](const MachineInstr &MI) {
             return any_of(MI.operands(), IsVirtual);
           });
         });
}

Expected<EditList> FunctionWriter::edits() {
  const auto &[Text, MF] = Old->Function;
  const MirFile &File = Old->Parsed.file();
  auto CannotWrite = [&](const Twine &Cause) {
    return File.errorAt(Text.place(),
                        "cannot write function '" + Text.Name + "': " + Cause);
  };
  if (Old->Source.blocks().empty()) {
    if (!MF.empty())
      return CannotWrite("its body is not a '|' block with one instruction on "
                         "each line");
    return EditList();
  }
  if (Old->Allowed == Any && Old->Parsed.version().isForeign())
    return CannotWrite(
        "it is from another version of LLVM, which may not know what LLVM " +
        Twine(LinkedVersion) + "'s passes make of it");
  if (Old->Allowed == Any && usesForgottenRegisters(MF))
    return CannotWrite(
        "it still uses virtual registers that a pass has deleted");
  // Call sites give their block's position.
  if (Old->Fields)
    MF.RenumberBlocks();

  Speller Spell(Old->Parsed, Old->Function, Old->Source);
  WriteContext C = {
      File, Text, MF, Old->Source, Old->State, Spell, Old->Parsed.version()};
  EditList Edits;
  NewBody Body = Old->newBody(C);
  FieldEditor Fields(File, Text, Edits);
  bool HasVRegs = stateRegisters(C, Body, Fields);
  stateProperty(C, "noPhis", Property::NoPHIs, hasNoPhis(MF), Fields);
  stateProperty(C, "isSSA", Property::IsSSA, looksLikeSSA(MF), Fields);
  stateProperty(C, "noVRegs", Property::NoVRegs, !HasVRegs, Fields);
  if (Old->Fields)
    Fields.update(*Old->Fields, Spell.fields());
  Fields.finish();
  layOut(C, Body, Edits);
  if (!Spell.unspellable().empty())
    return CannotWrite("the file has no number for something in '" +
                       Spell.unspellable().trim() + "'");
  erase_if(Edits, [&](const TextEdit &Edit) {
    return File.text().substr(Edit.Offset, Edit.Length) == Edit.Text;
  });
  sortEdits(Edits);
  return Edits;
}

bool adoptInferredProperties(const ParsedFunction &Function) {
  MachineFunctionProperties &Properties = Function.MF.getProperties();
  bool Adopted = false;
  auto Adopt = [&](StringRef Key, Property Which, auto Holds) {
    if (Properties.hasProperty(Which) || Function.Text.field(Key) ||
        !Holds(Function.MF))
      return;
    Properties.set(Which);
    Adopted = true;
  };
  Adopt("isSSA", Property::IsSSA, looksLikeSSA);
  Adopt("noPhis", Property::NoPHIs, hasNoPhis);
  return Adopted;
}

} // namespace mirfix
