// Works out an opcode's Semantics from its row in the table and from LLVM's
// description of its operands.

#include "passes/isa/Semantics.h"

#include "passes/isa/Immediates.h"
#include "passes/isa/Names.h"
#include "passes/isa/Registers.h"
#include "passes/isa/SemanticsTable.h"
#include "passes/isa/Traits.h"

#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {
namespace {

FlagPlace implicitFlag(ArrayRef<MCPhysReg> Registers) {
  if (is_contained(Registers, specialRegisters().Scc))
    return {FlagPlace::SCC};
  if (is_contained(Registers, specialRegisters().Vcc))
    return {FlagPlace::VCC};
  return {};
}

Semantics withoutOperands(const Signature &Types) {
  Semantics S{.Op = Types.Op, .Result = Types.Result, .Quirks = Types.Quirks};
  (S.Op == Operation::Compare ? S.Relations : S.Parameter) = Types.Parameter;
  for (ValueType Type : Types.Sources)
    if (Type != ValueType::None)
      S.Sources[S.NumSources++].Type = Type;
  return S;
}

/// An opcode's operands, sorted by what they hold.
struct OperandList {
  OperandList(const MCInstrDesc &Desc, bool HasOnlyValues) {
    int8_t Modifiers = NoOperand;
    for (int I = Desc.getNumDefs(), End = Desc.getNumOperands(); I < End; ++I) {
      const MCOperandInfo &Info = Desc.operands()[I];
      if (isSourceModifiers(Info))
        Modifiers = I;
      else if (Info.RegClass >= 0 || isLiteralOperand(Info) || HasOnlyValues)
        Values.push_back({.Operand = int8_t(I),
                          .Modifiers = std::exchange(Modifiers, NoOperand)});
      else
        Controls.push_back(I);
    }
  }

  SmallVector<SourcePlace, 5> Values;
  SmallVector<int8_t, 10> Controls;
};

/// The values are: DPP's old value, the sources, a lane mask, and the old value
/// of an opcode that writes half a register.
bool placeValues(Semantics &S, const MCInstrDesc &Desc,
                 ArrayRef<SourcePlace> Values, bool IsDpp) {
  int8_t NumDefs = Desc.getNumDefs();
  if (NumDefs > (S.Result == ValueType::None ? 0 : 1))
    S.FlagOut = {FlagPlace::Explicit, int8_t(NumDefs - 1)};
  else
    S.FlagOut = implicitFlag(Desc.implicit_defs());

  using enum Operation;
  bool ReadsFlag =
      is_contained({MoveIf, Select, AddCarry, SubBorrow, DivFmas}, S.Op);
  if (ReadsFlag)
    S.FlagIn = implicitFlag(Desc.implicit_uses());
  unsigned Needed = S.NumSources + (ReadsFlag && !S.FlagIn);
  if (IsDpp && Values.size() > Needed)
    S.Old = Values.consume_front().Operand;
  if (Values.size() < Needed)
    return false;
  for (SourcePlace &Source :
       MutableArrayRef(S.Sources).take_front(S.NumSources)) {
    Source.Modifiers = Values.front().Modifiers;
    Source.Operand = Values.consume_front().Operand;
  }
  if (ReadsFlag && !S.FlagIn)
    S.FlagIn = {FlagPlace::Explicit, Values.consume_front().Operand};
  if (S.has(MixedPrecision) && !Values.empty())
    S.Old = Values.consume_front().Operand;
  // An accumulator is the old value too.
  if (S.Old == NoOperand && S.NumSources == 3 &&
      Desc.getOperandConstraint(S.Sources[2].Operand, MCOI::TIED_TO) == 0)
    S.Old = S.Sources[2].Operand;
  return Values.empty();
}

/// The controls are clamp, omod and op_sel, each only where it applies, and
/// then those of SDWA or DPP. LLVM keeps the bits of op_sel in the modifiers
/// too.
void placeControls(Semantics &S, const MCInstrDesc &Desc,
                   ArrayRef<int8_t> Controls, bool IsDpp) {
  bool IsSdwa = hasFormat(Desc, SDWA);
  if (IsDpp) {
    S.DppControl = Controls.take_back(4).front();
    Controls = Controls.drop_back(4);
  } else if (IsSdwa) {
    // An accumulator has no selector.
    for (unsigned I = std::min<unsigned>(S.NumSources, 2); I-- > 0;)
      S.Sources[I].Selector = Controls.consume_back();
    if (S.Result != ValueType::None) {
      Controls.consume_back();
      S.ResultSelector = Controls.consume_back();
    }
  }
  if (S.has(RoundsAsTold) && !Controls.empty())
    S.Table = Controls.consume_back();
  if (!Controls.empty() && S.Op == Operation::TruthTable)
    S.Table = Controls.consume_front();
  if (Controls.empty() || !(IsSdwa || hasFormat(Desc, HasClamp)))
    return;
  S.Clamp = Controls.consume_front();
  if (!Controls.empty() && isFloat(S.Result) && !hasFormat(Desc, VOP3P))
    S.Omod = Controls.front();
}

std::optional<Semantics> findSemantics(unsigned Opcode) {
  if (!isTargetSpecificOpcode(Opcode) || !opcodeTable().get(Opcode).isPseudo())
    return std::nullopt;
  std::optional<SemanticsRow> Row = findSemanticsRow(opcodeStem(Opcode));
  return Row ? semanticsFromRow(Opcode, *Row) : std::nullopt;
}

} // namespace

std::optional<Semantics> semanticsFromRow(unsigned Opcode,
                                          const SemanticsRow &Row) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  StringRef Name = opcodeTable().getName(Opcode);
  Semantics S = withoutOperands(
      {Row.Op, Row.Result, Row.Sources, Row.Parameter, uint16_t(Row.Traits)});
  S.IsVector = !startsWithAny(Name, {"S_", "V_S_"});
  S.IsPacked = Row.Traits & SemanticsRow::Packed;
  S.SelectsElements = S.Op == Operation::Dot && hasFormat(Desc, VOP3P) &&
                      bitWidth(Row.Sources[0]) == 16;
  S.WritesExec = Row.Traits & SemanticsRow::WritesExec;
  S.HasShortImmediate = Row.Traits & SemanticsRow::ShortImmediate;
  S.HasWideImmediate = Row.Traits & SemanticsRow::WideImmediate;

  bool IsDpp = hasFormat(Desc, DPP) || Name.ends_with("_DPP_PSEUDO");
  OperandList Operands(Desc,
                       hasFormat(Desc, SOPK) || (S.HasWideImmediate && !IsDpp));
  if (Row.Traits & SemanticsRow::ReadsResult)
    Operands.Values.push_back({.Operand = 0});
  if (!placeValues(S, Desc, Operands.Values, IsDpp))
    return std::nullopt;
  placeControls(S, Desc, Operands.Controls, IsDpp);
  // LLVM says that S_MULK_I32 writes SCC, and the hardware leaves it alone.
  S.ClobbersFlag = S.FlagOut && (S.HasWideImmediate || S.Op == Operation::Mul);
  S.HasUncertainFlag =
      S.ClobbersFlag || (S.Op == Operation::Max && !S.IsVector);
  if (Row.Traits & SemanticsRow::Reversed) {
    std::swap(S.Sources[0], S.Sources[1]);
    std::swap(S.Sources[0].Type, S.Sources[1].Type);
  }

  bool HasFloats = isFloat(S.Result) || isFloat(Row.Sources[0]);
  ValueType Main = S.Result == ValueType::None ? Row.Sources[0] : S.Result;
  S.IsFoldable = !(Row.Traits & SemanticsRow::NoFold) && !HasFloats &&
                 !hasFormat(Desc, SDWA) && !IsDpp && !S.IsPacked &&
                 bitWidth(Main) >= 32 && !Name.contains("_t16");
  return S;
}

const Semantics *semanticsOf(unsigned Opcode) {
  const std::optional<Semantics> &Found = remembered<findSemantics>(Opcode);
  return Found ? &*Found : nullptr;
}

const Semantics &semanticsOf(const Signature &Wanted) {
  static auto &Known =
      *new DenseMap<std::pair<uint64_t, uint64_t>, Semantics *>;
  uint64_t Types = uint16_t(Wanted.Result);
  for (ValueType Type : Wanted.Sources)
    Types = Types << 16 | uint16_t(Type);
  Semantics *&Found =
      Known[{Types, uint64_t(Wanted.Op) << 32 | Wanted.IsPacked << 25 |
                        Wanted.GivesFlag << 24 | Wanted.Parameter << 16 |
                        Wanted.Quirks}];
  if (!Found) {
    Found = new Semantics(withoutOperands(Wanted));
    Found->IsPacked = Wanted.IsPacked;
    if (Wanted.GivesFlag)
      Found->FlagOut = {FlagPlace::Explicit};
  }
  return *Found;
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
       {"_term", "_dpp", "_e32", "_e64", "_sdwa", "_nosdst", "_t16", "_fake16",
        "_opsel", "_gfx9", "_gfx11", "_pseudo"})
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
