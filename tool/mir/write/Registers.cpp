// Keeps what a function's text says about its virtual registers true. A class
// is stated in `registers:`, or after a mention in the body, or in both.

#include "tool/mir/Translation.h"
#include "tool/mir/write/Body.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

class RegisterUpdater {
public:
  RegisterUpdater(const WriteContext &C, NewBody &Body, FieldEditor &Fields)
      : C(C), MRI(C.MF.getRegInfo()), Body(Body), Fields(Fields),
        Count(std::max(MRI.getNumVirtRegs(), C.Source.numRegisters())),
        InBody(Count), InFields(Count), Stated(Count), Stale(Count) {}

  bool run();

private:
  static Register reg(unsigned Index) { return Register::index2VirtReg(Index); }
  std::string classOf(Register Reg) const;
  bool hasEntry(unsigned Index) const {
    return !C.Source.entryOf(reg(Index)).empty();
  }

  const RegisterState *stateBefore(unsigned Index) const {
    return Index < C.Before.Registers.size() ? &C.Before.Registers[Index]
                                             : nullptr;
  }
  /// An entry that the author left unused stays too.
  bool isKept(unsigned Index) const {
    const RegisterState *Then = stateBefore(Index);
    return InBody[Index] || InFields[Index] || (Then && !Then->WasInBody);
  }

  void findMentions();
  void restate(const BitVector &Registers, bool AddClass);
  std::string spellEntry(Register Reg, StringRef Flags);
  std::string flagsOf(Register Reg) const;
  bool updateEntries();

  const WriteContext &C;
  const MachineRegisterInfo &MRI;
  NewBody &Body;
  FieldEditor &Fields;
  unsigned Count;
  /// Which registers the body and the YAML fields mention, have their class
  /// stated in the body, and have changed their class or type.
  BitVector InBody, InFields, Stated, Stale;
};

} // namespace

std::string RegisterUpdater::classOf(Register Reg) const {
  std::string Text;
  raw_string_ostream(Text) << printRegClassOrBank(Reg, MRI,
                                                  MRI.getTargetRegisterInfo());
  return classNameIn(C.Version, Text).str();
}

void RegisterUpdater::findMentions() {
  for (const NewStatement &S : Body)
    if (S.MI)
      for (const MachineOperand &Op : S.MI->operands())
        if (Op.isReg() && Op.getReg().isVirtual())
          InBody.set(Op.getReg().virtRegIndex());
  for (auto [Physical, Virtual] : MRI.liveins())
    if (Virtual)
      InFields.set(Virtual.virtRegIndex());
  if (const Field *Info = C.Text.field("machineFunctionInfo"))
    forEachYamlReference(Info->Text, [&](Reference Ref) {
      Register Reg = C.Source.registerNamed(Ref.Id);
      if (Ref.Kind == Reference::VirtualRegister && Reg &&
          Reg.virtRegIndex() < MRI.getNumVirtRegs())
        InFields.set(Reg.virtRegIndex());
    });

  for (unsigned Index = 0; Index < MRI.getNumVirtRegs(); ++Index) {
    RegisterState Now(MRI, reg(Index));
    const RegisterState *Then = stateBefore(Index);
    if (Then && (Now.Class != Then->Class || Now.Type != Then->Type))
      Stale.set(Index);
    if (!isKept(Index))
      continue;
    // The entry that a hint keeps may have a hint of its own.
    for (Register Hint = Now.Hint;
         Hint.isVirtual() && !InFields[Hint.virtRegIndex()];
         Hint = RegisterState(MRI, Hint).Hint)
      InFields.set(Hint.virtRegIndex());
  }
}

/// Corrects the annotations of these registers and notes which have a class.
/// With AddClass, the first mention of each that has none gets one.
void RegisterUpdater::restate(const BitVector &Registers, bool AddClass) {
  auto IsWanted = [&](const MachineOperand &Op) {
    return Op.isReg() && Op.getReg().isVirtual() &&
           Registers[Op.getReg().virtRegIndex()];
  };
  if (Registers.none())
    return;
  for (NewStatement &S : Body) {
    if (!S.MI || none_of(S.MI->operands(), IsWanted))
      continue;
    StringRef Text = S.text();
    EditList Changes;
    forEachReference(Text, [&](Reference Ref) {
      Register Reg = C.Spell.registerNamed(Ref.Id);
      if (Ref.Kind != Reference::VirtualRegister || !Reg ||
          !Registers[Reg.virtRegIndex()])
        return;
      auto [Subregister, Class, Type] = RegisterSuffixes(Text, Ref);
      bool Adds = AddClass && !Stated[Reg.virtRegIndex()];
      bool IsStale = Stale[Reg.virtRegIndex()];
      if (Adds || (IsStale && !Class.empty()))
        Changes.push_back(replaceIn(Text, Class, ":" + classOf(Reg)));
      if (Adds || (IsStale && !(Class.empty() && Type.empty())))
        Changes.push_back(replaceIn(Text, Type, C.Spell.type(Reg)));
      if (Adds || !Class.empty())
        Stated.set(Reg.virtRegIndex());
    });
    if (!Changes.empty())
      S.Changed = applyEdits(Text, Changes);
  }
}

std::string RegisterUpdater::flagsOf(Register Reg) const {
  return join(MRI.getTargetRegisterInfo()->getVRegFlagsOfReg(Reg, C.MF), ", ");
}

std::string RegisterUpdater::spellEntry(Register Reg, StringRef Flags) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "{ id: " << C.Spell.name(Reg) << ", class: " << classOf(Reg);
  if (Register Hint = MRI.getSimpleHint(Reg); Hint.isVirtual())
    OS << ", preferred-register: '%" << C.Spell.name(Hint) << "'";
  else if (Hint)
    OS << ", preferred-register: '"
       << printReg(Hint, MRI.getTargetRegisterInfo()) << "'";
  if (!Flags.empty())
    OS << ", flags: [ " << Flags << " ]";
  return Text + " }";
}

/// Returns whether any entry is left.
bool RegisterUpdater::updateEntries() {
  std::vector<StringRef> Removed;
  std::vector<std::string> Added;
  bool AnyKept = false;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Register Reg = reg(Index);
    StringRef Entry = C.Source.entryOf(Reg);
    const RegisterState *Then = stateBefore(Index);
    if (Index >= MRI.getNumVirtRegs() || !isKept(Index)) {
      if (!Entry.empty())
        Removed.push_back(Entry);
      continue;
    }
    std::string Flags = flagsOf(Reg);
    bool NeedsNewEntry =
        MRI.getSimpleHint(Reg) != (Then ? Then->Hint : Register()) ||
        (!Flags.empty() && !Entry.contains(Flags)) ||
        (Entry.empty() && !InBody[Index]);
    // A named register can have no entry.
    if (NeedsNewEntry && MRI.getVRegName(Reg).empty()) {
      if (!Entry.empty())
        Removed.push_back(Entry);
      Added.push_back(spellEntry(Reg, Flags));
    } else if (!Entry.empty()) {
      AnyKept = true;
      if (Stale[Index])
        Fields.replace(entryValue(Entry, "class"), classOf(Reg));
    }
  }
  Fields.editList("registers", Removed, Added);
  return AnyKept || !Added.empty();
}

bool RegisterUpdater::run() {
  findMentions();
  BitVector Unlisted = InBody;
  for (unsigned Index : InBody.set_bits())
    Unlisted[Index] = !hasEntry(Index) || MRI.getType(reg(Index)).isValid();
  BitVector Wanted = Unlisted;
  Wanted |= Stale;
  restate(Wanted, /*AddClass=*/false);
  // An entry cannot give a type, but a definition always does.
  for (unsigned Index : InBody.set_bits())
    if (Stated[Index] || (hasEntry(Index) && !MRI.def_empty(reg(Index))))
      Unlisted.reset(Index);
  restate(Unlisted, /*AddClass=*/true);
  return updateEntries() || InBody.any();
}

bool stateRegisters(const WriteContext &C, NewBody &Body, FieldEditor &Fields) {
  return RegisterUpdater(C, Body, Fields).run();
}

} // namespace mirfix
