// Works out an opcode's Semantics from its row in the table and from LLVM's
// description of its operands.

#include "passes/isa/Semantics.h"

#include "passes/isa/Names.h"
#include "passes/isa/SemanticsTable.h"
#include "passes/isa/Traits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/CodeGen/MachineInstr.h"

#include <deque>

namespace mirfix {
namespace {

FlagPlace implicitFlag(ArrayRef<MCPhysReg> Registers) {
  for (MCPhysReg Reg : Registers) {
    StringRef Name = registerTable().getName(Reg);
    if (Name == "SCC" || Name == "VCC")
      return {Name == "SCC" ? FlagPlace::SCC : FlagPlace::VCC};
  }
  return {};
}

/// Finds the sources and flags. Returns the index of the operand after them.
int8_t placeValues(Semantics &S, const Definition &Row,
                   const MCInstrDesc &Desc) {
  int8_t Next = Desc.getNumDefs();
  if (Next > (S.Result == ValueType::None ? 0 : 1))
    S.FlagOut = {FlagPlace::Explicit, static_cast<int8_t>(Next - 1)};
  else
    S.FlagOut = implicitFlag(Desc.implicit_defs());

  Next += hasFormat(Desc, DPP);
  for (ValueType Type : Row.Sources) {
    if (Type == ValueType::None)
      break;
    SourcePlace &Source = S.Sources[S.NumSources++];
    if (isSourceModifiers(Desc.operands()[Next]))
      Source.Modifiers = Next++;
    Source.Operand = Next++;
  }

  if (is_contained(
          {Operation::Select, Operation::AddCarry, Operation::SubBorrow},
          S.Op)) {
    S.FlagIn = implicitFlag(Desc.implicit_uses());
    if (!S.FlagIn)
      S.FlagIn = {FlagPlace::Explicit, Next++};
  }
  return Next;
}

/// After the sources come clamp, omod and op_sel, each only where it applies,
/// and in SDWA the selectors.
void placeControls(Semantics &S, int8_t Next, int8_t End, bool IsSdwa,
                   bool HasFloats) {
  if (IsSdwa) {
    for (unsigned I = S.NumSources; I-- > 0;)
      S.Sources[I].Selector = --End;
    if (S.Result != ValueType::None)
      S.ResultSelector = End -= 2;
  }
  if (Next < End)
    S.Clamp = Next++;
  if (Next < End && HasFloats && !S.IsPacked && S.Op != Operation::Pack)
    S.Omod = Next;
}

std::optional<Semantics> describe(unsigned Opcode) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  StringRef Name = opcodeTable().getName(Opcode);
  std::optional<Definition> Row = findDefinition(opcodeStem(Opcode));
  if (!Row || !Desc.isPseudo())
    return std::nullopt;

  Semantics S;
  S.Op = Row->Op;
  S.Result = Row->Result;
  S.Relations = Row->Relations;
  S.IsVector = !Name.starts_with("S_");
  S.IsPacked = Row->Traits & Definition::Packed;
  S.WritesExec = Row->Traits & Definition::WritesExec;
  S.HasShortImmediate = Row->Traits & Definition::ShortImmediate;
  S.HasWideImmediate = Row->Traits & Definition::WideImmediate;
  S.HasUncertainFlag = S.Op == Operation::Max && !S.IsVector;

  S.ClobbersFlag = S.HasWideImmediate && S.Op != Operation::Mov;

  bool IsSdwa = Name.ends_with("_sdwa");
  // In SDWA, an accumulator has no selector and takes part in dst_unused.
  if (IsSdwa && Row->Sources[2] != ValueType::None)
    return std::nullopt;
  bool IsDpp = hasFormat(Desc, DPP);
  if (IsDpp &&
      (hasFormat(Desc, VOP3 | VOP3P) || bitWidth(S.Result) != 32 ||
       Row->Sources[2] != ValueType::None || !Desc.implicit_defs().empty()))
    return std::nullopt;
  bool HasFloats = isFloat(S.Result) || isFloat(Row->Sources[0]);
  int8_t Next = placeValues(S, *Row, Desc);
  if (IsDpp)
    S.DppControl = Next;
  else
    placeControls(S, Next, Desc.getNumOperands(), IsSdwa, HasFloats);
  if (Row->Traits & Definition::Reversed)
    std::swap(S.Sources[0], S.Sources[1]);
  for (auto [Source, Type] : zip(S.Sources, Row->Sources))
    Source.Type = Type;

  ValueType Main = S.Result == ValueType::None ? Row->Sources[0] : S.Result;
  S.IsFoldable = !(Row->Traits & Definition::NoFold) && !HasFloats && !IsSdwa &&
                 !IsDpp && !S.IsPacked && bitWidth(Main) >= 32;
  return S;
}

} // namespace

const Semantics *semanticsOf(unsigned Opcode) {
  static std::deque<std::optional<Semantics>> Described;
  // One more than the position in Described, or 0 before the first use.
  static std::vector<uint16_t> Positions(opcodeTable().getNumOpcodes());
  if (!Positions[Opcode]) {
    Described.push_back(describe(Opcode));
    Positions[Opcode] = Described.size();
  }
  const std::optional<Semantics> &Found = Described[Positions[Opcode] - 1];
  return Found ? &*Found : nullptr;
}

const Semantics *foldableSemantics(const MachineInstr &MI) {
  const Semantics *S = semanticsOf(MI.getOpcode());
  if (!S || !S->IsFoldable)
    return nullptr;
  for (int I = MI.getDesc().getNumDefs(), End = MI.getDesc().getNumOperands();
       I < End; ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    auto IsHere = [&](const SourcePlace &P) { return P.Operand == I; };
    if (MO.isImm() && MO.getImm() != 0 && I != S->FlagIn.Operand &&
        none_of(S->Sources, IsHere))
      return nullptr;
  }
  return S;
}

StringRef opcodeStem(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  for (StringRef Suffix :
       {"_term", "_dpp", "_e32", "_e64", "_sdwa", "_opsel", "_nosdst"})
    Name.consume_back(Suffix);
  return Name;
}

uint64_t immediateBits(const Semantics &S, unsigned Source, int64_t Imm) {
  ValueType Type = S.Sources[Source].Type;
  if (S.HasShortImmediate)
    return isSigned(Type) ? Lo_32(SignExtend64<16>(Imm)) : Imm & 0xffff;
  if (S.IsPacked && bitWidth(Type) == 32)
    return Imm;
  if (bitWidth(Type) < 64)
    return Lo_32(Imm);
  if (S.HasWideImmediate || isInlineConstant64(Imm))
    return Imm;
  // A literal has 32 bits.
  if (isFloat(Type))
    return Make_64(Hi_32(Imm), 0);
  return isSigned(Type) ? SignExtend64<32>(Imm) : Lo_32(Imm);
}

std::optional<uint64_t> certainImmediateBits(const Semantics &S,
                                             unsigned Source, int64_t Imm) {
  uint64_t Bits = immediateBits(S, Source, Imm);
  if (bitWidth(S.Sources[Source].Type) == 64 &&
      Bits != static_cast<uint64_t>(Imm))
    return std::nullopt;
  return Bits;
}

} // namespace mirfix
