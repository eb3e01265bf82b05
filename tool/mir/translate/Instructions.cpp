// Translates opcodes, operand lists and generic types. What does not then fit
// our description of the opcode is an obstacle.

#include "passes/isa/Names.h"
#include "tool/mir/Translation.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/IR/Intrinsics.h"

namespace mirfix {

static const MCInstrDesc *findDescription(StringRef Opcode) {
  static StringMap<const MCInstrDesc *> Cache;
  auto [Entry, IsNew] = Cache.try_emplace(Opcode);
  if (IsNew)
    if (std::optional<unsigned> Number = findOpcode(Opcode))
      Entry->second = &opcodeTable().get(*Number);
  return Entry->second;
}

static size_t countExplicit(const InstrText &Parts) {
  return count_if(Parts.Operands, std::not_fn(isImplicitOperand));
}

void Translator::translateOperands(const InstrText &Parts, StringRef Opcode) {
  const MCInstrDesc &Desc = *findDescription(Opcode);
  size_t Count = countExplicit(Parts), Implicit = Parts.Operands.size() - Count;
  if (Count == Desc.getNumOperands() + 1U && Count >= 2) {
    const VersionRule *Row = findRule(VersionRule::ExtraOperand, Opcode);
    StringRef Last = Parts.Operands[Count - 1];
    if (Row && Last == Row->Ours)
      Count -=
          apply(*Row, between(Parts.Operands[Count - 2].end(), Last.end()), "");
  } else if (Count + 1 == Desc.getNumOperands()) {
    const VersionRule *Row = findRule(VersionRule::MissingOperand, Opcode);
    if (Row && Parts.NumDefs + Row->Position < Count)
      Count += apply(
          *Row, Parts.Operands[Parts.NumDefs + Row->Position].take_front(0),
          (Row->Ours + ", ").str());
  }
  // A call has a register mask too, and need not list its implicit operands.
  bool Fits = Desc.isVariadic() || Desc.isCall()
                  ? Count >= Desc.getNumOperands()
                  : Count == Desc.getNumOperands();
  if (!Fits || (!Desc.isCall() &&
                Implicit < size_t(Desc.NumImplicitUses) + Desc.NumImplicitDefs))
    refuse(Parts.Opcode, "has other operands for " + Parts.Opcode);
}

/// A type without the letters that tell integers from floats.
static std::string shapeOf(StringRef Type) {
  std::string Shape = Type.str();
  for (const VersionRule &Row : rulesFor(VersionRule::ScalarType))
    llvm::replace(Shape, Row.Theirs.front(), Row.Ours.front());
  return Shape;
}

void Translator::translateTypes(StringRef Text, const InstrText &Parts) {
  // A scalar type ends a type in brackets, or a vector type.
  static constexpr ByteSet Special(")>\"`/");
  for (size_t I = 0; (I = Special.findIn(Text, I)) < Text.size();
       I = skipOpaque(Text, I)) {
    StringRef Before = Text.take_front(I);
    StringRef Word = Before.substr(Before.find_last_of("( ") + 1);
    StringRef Letters = leading<isLower>(Word);
    if ((Text[I] != ')' && Text[I] != '>') ||
        !decimalValue(Word.drop_front(Letters.size())))
      continue;
    if (const VersionRule *Row = findRule(VersionRule::ScalarType, Letters))
      apply(*Row, Letters, Row->Ours.str());
    else if (Letters == "bf")
      refuse(Word, "cannot tell the type " + Word + " from f16");
  }

  if (Parts.Opcode != "G_BITCAST" || Parts.Operands.size() != 2)
    return;
  auto TypeOf = [&](StringRef Operand) {
    std::optional<Reference> Reg = findVirtualRegister(Operand);
    return Reg ? TypeOfRegister.lookup(Reg->Id) : "";
  };
  // Our verifier wants a cast to change the type.
  StringRef To = TypeOf(Parts.Operands[0]), From = TypeOf(Parts.Operands[1]);
  if (To != From && shapeOf(To) == shapeOf(From))
    apply(rulesFor(VersionRule::ScalarType).front(), Parts.Opcode, "COPY");
}

void Translator::translateInstruction(StringRef Text) {
  InstrText Parts = splitInstruction(Text);
  for (StringRef Operand : Parts.Operands)
    if (Operand.contains(':') || Operand.ends_with(")"))
      if (std::optional<Reference> Reg = findVirtualRegister(Operand)) {
        RegisterSuffixes Suffixes(Operand, *Reg);
        checkClass(Suffixes.className());
        if (!Suffixes.Type.empty())
          TypeOfRegister[Reg->Id] = Suffixes.Type;
      }
  for (StringRef Name : Parts.Operands)
    if (Name.consume_front("intrinsic(@") && Name.consume_back(")") &&
        Intrinsic::lookupIntrinsicID(Name) == Intrinsic::not_intrinsic)
      refuse(Name, "has no intrinsic " + Name);
  for (const VersionRule &Row : rulesFor(VersionRule::Hint))
    for (StringRef Rest : {Parts.Flags, Parts.Memory})
      for (size_t At; (At = findText(Rest, Row.Theirs)) != StringRef::npos;
           Rest = Rest.substr(At + 1))
        apply(Row, Rest.substr(At, Row.Theirs.size()), "");
  if (Text.contains(')'))
    translateTypes(Text, Parts);

  std::string Opcode = Parts.Opcode.str();
  const VersionRule *Renames = findRule(VersionRule::Opcode, Opcode);
  if (Renames && !(HasHalfRegisters && findDescription(Opcode)))
    if (std::string Ours = linkedOpcodeName(Opcode);
        findDescription(Ours) && apply(*Renames, Parts.Opcode, Ours))
      Opcode = Ours;
  if (!findDescription(Opcode))
    return refuse(Parts.Opcode, "has no opcode " + Parts.Opcode);
  if (Parts.Opcode.starts_with("INLINEASM"))
    return translateAsm(Parts);
  if (Opcode == "CFI_INSTRUCTION" && !Parts.Operands.empty()) {
    // No pass reads a directive, so any other can stand in for it.
    StringRef Directive = leading<isWordChar>(Parts.Operands.front());
    if (const VersionRule *Row =
            findRule(VersionRule::FrameDirective, Directive))
      apply(*Row, between(Directive.begin(), Parts.Operands.back().end()),
            "remember_state");
    return;
  }
  if (Opcode == "G_FCONSTANT" || Parts.Opcode.starts_with("DBG_"))
    return translateFloats(Text);
  translateWait(Parts);
  translateOperands(Parts, Opcode);
}

std::string withOperandsOf(VersionRange Version, StringRef Instruction) {
  InstrText Parts = splitInstruction(Instruction);
  size_t Count = countExplicit(Parts);
  auto FindRow = [&](VersionRule::KindType Kind) {
    const VersionRule *Row = findRule(Kind, Parts.Opcode);
    return Row && Version.liesIn(Row->Versions) ? Row : nullptr;
  };
  EditList Edits;
  if (const VersionRule *Row = FindRow(VersionRule::ExtraOperand)) {
    assert(Count != 0);
    Edits.push_back(replaceIn(Instruction,
                              Parts.Operands[Count - 1].take_back(0),
                              (", " + Row->Ours).str()));
  } else if (const VersionRule *Row = FindRow(VersionRule::MissingOperand)) {
    size_t At = Parts.NumDefs + Row->Position;
    assert(At + 1 < Count);
    Edits.push_back(replaceIn(
        Instruction,
        between(Parts.Operands[At].begin(), Parts.Operands[At + 1].begin()),
        ""));
  }
  for (StringRef Operand : Parts.Operands)
    if (std::optional<Reference> Reg = findVirtualRegister(Operand)) {
      StringRef Class = RegisterSuffixes(Operand, *Reg).className();
      if (StringRef Theirs = classNameIn(Version, Class); Theirs != Class)
        Edits.push_back(replaceIn(Instruction, Class, Theirs.str()));
    }
  sortEdits(Edits);
  return applyEdits(Instruction, Edits);
}

} // namespace mirfix
