// Translates the flags of inline assembly. Each group of operands starts with a
// number that holds, among other things, a register class by its index.
// Versions up to ours print `2228234 /* regdef:VGPR_32 */`, and later ones the
// words alone.

#include "passes/isa/Names.h"
#include "tool/mir/Translation.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"

namespace mirfix {

using Flag = InlineAsm::Flag;

static std::optional<unsigned> findClass(StringRef Name) {
  for (const MCRegisterClass &Class : registerTable().regclasses())
    if (Name == registerTable().getRegClassName(&Class))
      return Class.getID();
  return std::nullopt;
}

static std::optional<unsigned> extraInfoOf(StringRef Words) {
  unsigned Info = 0;
  for (StringRef Word : split(Words, ' ')) {
    auto Bit = StringSwitch<std::optional<unsigned>>(Word)
                   .Case("sideeffect", InlineAsm::Extra_HasSideEffects)
                   .Case("mayload", InlineAsm::Extra_MayLoad)
                   .Case("maystore", InlineAsm::Extra_MayStore)
                   .Case("isconvergent", InlineAsm::Extra_IsConvergent)
                   .Case("alignstack", InlineAsm::Extra_IsAlignStack)
                   .Case("inteldialect", InlineAsm::Extra_AsmDialect)
                   .Cases({"attdialect", ""}, 0)
                   .Default(std::nullopt);
    if (!Bit)
      return std::nullopt;
    Info |= *Bit;
  }
  return Info;
}

static std::optional<InlineAsm::Kind> kindOf(StringRef Words) {
  return StringSwitch<std::optional<InlineAsm::Kind>>(
             leading<isNameChar>(Words))
      .Case("reguse", InlineAsm::Kind::RegUse)
      .Case("regdef", InlineAsm::Kind::RegDef)
      .Case("regdef-ec", InlineAsm::Kind::RegDefEarlyClobber)
      .Case("clobber", InlineAsm::Kind::Clobber)
      .Case("imm", InlineAsm::Kind::Imm)
      .Case("mem", InlineAsm::Kind::Mem)
      .Default(std::nullopt);
}

/// Takes `reguse:VGPR_32`, `reguse tiedto:$0` and the like.
static std::optional<Flag> flagOf(InlineAsm::Kind Kind, StringRef Words) {
  Flag Result(Kind, /*NumOps=*/1);
  take<isNameChar>(Words);
  if (Words.consume_front(":")) {
    StringRef Name = take<isWordChar>(Words);
    if (std::optional<unsigned> Class = findClass(Name);
        Class && !Result.isMemKind() && !Result.isImmKind())
      Result.setRegClass(*Class);
    else if (Result.isMemKind() && Name == "m")
      Result.setMemConstraint(InlineAsm::ConstraintCode::m);
    else
      return std::nullopt;
  } else if (Words.consume_front(" tiedto:$")) {
    std::optional<unsigned> Group = decimalValue(take<isDigit>(Words));
    if (!Group || *Group > 0x7FFF)
      return std::nullopt;
    Result.setMatchingOp(*Group);
  }
  return Words.trim().empty() ? std::optional(Result) : std::nullopt;
}

/// Visits each number that has a register class in it, with that class's name
/// if a comment gives it, and a slice of the number.
static void forEachNumberedClass(
    const InstrText &Parts,
    function_ref<void(Flag, StringRef Name, StringRef Number)> Visit) {
  for (size_t I = InlineAsm::MIOp_FirstOperand; I < Parts.Operands.size();) {
    StringRef Rest = Parts.Operands[I], Number = take<isDigit>(Rest);
    std::optional<unsigned> Value = decimalValue(Number);
    if (!Value)
      return;
    Flag Own(*Value);
    if (unsigned Class = 0; (Own.isRegUseKind() || Own.isRegDefKind() ||
                             Own.isRegDefEarlyClobberKind()) &&
                            Own.hasRegClassConstraint(Class))
      Visit(Own, leading<isWordChar>(Rest.split(':').second), Number);
    I += 1 + Own.getNumOperandRegisters();
  }
}

/// The number with our index for the class of this name, if we have the class.
static std::optional<std::string> withClass(Flag Old, StringRef Name) {
  std::optional<unsigned> Class = findClass(Name);
  if (!Class)
    return std::nullopt;
  Flag New(Old.getKind(), Old.getNumOperandRegisters());
  New.setRegClass(*Class);
  New.setRegMayBeFolded(Old.getRegMayBeFolded());
  return utostr(uint32_t(New));
}

void Translator::translateAsm(const InstrText &Parts) {
  forEachNumberedClass(Parts, [&](Flag Old, StringRef Name, StringRef Number) {
    if (std::optional<std::string> New = withClass(Old, Name))
      Edits.push_back(File.replace(Number, std::move(*New)));
    else if (Name.empty())
      refuse(Number, "numbers register classes in another way, and no comment "
                     "names this one");
    else
      refuse(Number, "has no register class '" + Name + "'");
  });

  const VersionRule &Row = rulesFor(VersionRule::SymbolicAsm).front();
  for (auto [I, Operand] : enumerate(Parts.Operands)) {
    std::optional<unsigned> Number;
    if (I == InlineAsm::MIOp_ExtraInfo && !Operand.empty() &&
        isLower(Operand.front()))
      Number = extraInfoOf(Operand);
    else if (std::optional<InlineAsm::Kind> Kind = kindOf(Operand))
      Number = flagOf(*Kind, Operand);
    else
      continue;
    if (!Number || !apply(Row, Operand, utostr(*Number)))
      refuse(Operand, "has no inline assembly flag '" + Operand + "'");
  }
}

void Translator::translateAsmClasses(const FunctionText &Function) {
  if (!Function.Body.contains('*') ||
      findText(Function.Body, "INLINEASM") == StringRef::npos)
    return;
  for (const auto &[Kind, Text] : splitStatements(Function.Body))
    if (Kind == Statement::Instruction &&
        findOpcodeName(Text).starts_with("INLINEASM"))
      forEachNumberedClass(splitInstruction(Text), [&](Flag Old, StringRef Name,
                                                       StringRef Number) {
        if (std::optional<std::string> New = withClass(Old, Name);
            New && *New != Number)
          Edits.push_back(File.replace(Number, std::move(*New)));
      });
}

} // namespace mirfix
