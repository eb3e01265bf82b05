#include "tool/shortcuts/RegisterList.h"

#include "tool/syntax/References.h"

#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

static bool isBlank(char C) { return C == ' ' || C == '\r' || C == '\n'; }

/// llc breaks a long entry after a comma.
static bool consumeMember(StringRef &Text, StringRef Member) {
  StringRef Rest = Text;
  if (!Rest.consume_front(",") || take<isBlank>(Rest).empty() ||
      !Rest.consume_front(Member))
    return false;
  Text = Rest;
  return true;
}

/// Larger ones may be the keys that the parser's hash table keeps for itself.
static bool isUsualId(std::optional<unsigned> Id) {
  return Id && *Id <= INT_MAX;
}

std::optional<ShortRegisterList>
shortenRegisterList(const MirFile &File, const FunctionText &Function) {
  const Field *List = Function.field("registers");
  if (!List || List->Nested.empty())
    return std::nullopt;
  ShortRegisterList Short = {File.replace(List->Nested, "")};
  for (StringRef Rest = List->Nested; !Rest.empty();) {
    const char *Start = Rest.begin();
    std::optional<unsigned> Id = Rest.consume_front("  - { id: ")
                                     ? yamlNumber(take<isDigit>(Rest))
                                     : std::nullopt;
    if (!isUsualId(Id) || !consumeMember(Rest, "class: "))
      return std::nullopt;
    StringRef Class = take<isWordChar>(Rest), Hint, Flags;
    if (consumeMember(Rest, "preferred-register: '")) {
      Hint = Rest.take_front(Rest.find('\''));
      Rest = Rest.substr(Hint.size() + 1);
    }
    if (consumeMember(Rest, "flags: [ ")) {
      Flags = take<isWordChar>(Rest);
      if (!Rest.consume_front(" ]"))
        return std::nullopt;
    }
    if (!Rest.consume_front(" }\n") && !Rest.consume_front(" }\r\n"))
      return std::nullopt;

    if (!Class.empty() && Hint.empty() && Flags.empty()) {
      Short.Registers.push_back({*Id, Class});
      continue;
    }
    Short.Edit.Text += between(Start, Rest.begin());
    Short.Registers.push_back({*Id});
    if (Hint.empty() || Hint.starts_with("$"))
      continue;
    // A hint may bring in a register before its own entry does.
    Id = Hint.consume_front("%") ? decimalValue(Hint) : std::nullopt;
    if (!isUsualId(Id))
      return std::nullopt;
    Short.Registers.push_back({*Id});
  }
  return Short;
}

static bool setClass(VRegInfo &Info, StringRef Name,
                     PerTargetMIParsingState &Tables) {
  if (const TargetRegisterClass *Class = Tables.getRegClass(Name)) {
    Info.Kind = VRegInfo::NORMAL;
    Info.D.RC = Class;
    return true;
  }
  const RegisterBank *Bank = Tables.getRegBank(Name);
  if (!Bank && Name != "_")
    return false;
  Info.Kind = Bank ? VRegInfo::REGBANK : VRegInfo::GENERIC;
  Info.D.RegBank = Bank;
  return true;
}

bool declareRegisters(ArrayRef<ListedRegister> Registers,
                      PerFunctionMIParsingState &State) {
  State.VRegInfos.reserve(Registers.size());
  for (auto [Id, Class] : Registers) {
    VRegInfo &Info = State.getVRegInfo(Id);
    if (Class.empty())
      continue;
    if (Info.Explicit || !setClass(Info, Class, State.Target))
      return false;
    Info.Explicit = true;
    State.MF.getRegInfo().noteNewVirtualRegister(Info.VReg);
  }
  return true;
}

} // namespace mirfix
