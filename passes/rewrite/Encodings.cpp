#include "passes/rewrite/Encodings.h"

#include "passes/isa/Opcodes.h"

namespace mirfix {

namespace {
/// An instruction's operands, apart from how an encoding lays them out. VCC
/// counts as the last result or source of an _e32 form.
struct Parts {
  struct Source {
    MachineOperand Operand;
    int64_t Modifiers;
  };
  SmallVector<MachineOperand, 2> Results;
  SmallVector<Source, 4> Sources;
  /// Clamp, omod and op_sel.
  SmallVector<int64_t, 4> Controls;
};
} // namespace

static bool isVcc(const MachineOperand &MO, bool Wave32) {
  return MO.isReg() && MO.getReg() == (Wave32 ? specialRegisters().VccLo
                                              : specialRegisters().Vcc);
}

static Parts takeApart(const Draft &D, bool Wave32) {
  Parts P;
  int64_t Modifiers = 0;
  ArrayRef<MCOperandInfo> Infos = D.desc().operands();
  SmallVector<unsigned, 4> Places = sourceOperands(D.desc());
  for (auto [Index, MO] : enumerate(D.Operands)) {
    if (Index >= Infos.size() && !isVcc(MO, Wave32))
      continue;
    if (MO.isReg() && MO.isDef())
      P.Results.push_back(MO);
    else if (Index >= Infos.size() || is_contained(Places, Index))
      P.Sources.push_back({MO, std::exchange(Modifiers, 0)});
    else if (isSourceModifiers(Infos[Index]))
      Modifiers = MO.getImm();
    else
      P.Controls.push_back(MO.getImm());
  }
  return P;
}

/// Nothing if the opcode has no place for one of the parts. Whether each
/// operand is legal in its place is not checked.
static std::optional<Draft> assemble(unsigned Opcode, const Parts &P,
                                     const Draft &Old, bool Wave32) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  ArrayRef<MachineOperand> Results = P.Results;
  ArrayRef<Parts::Source> Sources = P.Sources;
  ArrayRef<int64_t> Controls = P.Controls;
  bool AnyControl = any_of(Controls, [](int64_t C) { return C != 0; });
  SmallVector<MachineOperand, 10> Explicit;
  SmallVector<unsigned, 4> Places = sourceOperands(Desc);
  bool Modified = false;
  for (auto [Index, Info] : enumerate(Desc.operands())) {
    if (Index < Desc.getNumDefs()) {
      Explicit.push_back(Results.consume_front());
    } else if (isSourceModifiers(Info)) {
      Explicit.push_back(MachineOperand::CreateImm(Sources.front().Modifiers));
      Modified = true;
    } else if (is_contained(Places, Index)) {
      if (!std::exchange(Modified, false) && Sources.front().Modifiers)
        return std::nullopt;
      Explicit.push_back(Sources.consume_front().Operand);
    } else {
      Explicit.push_back(MachineOperand::CreateImm(
          Controls.empty() ? 0 : Controls.consume_front()));
    }
  }
  // What is left over becomes the implicit VCC of an _e32 form.
  if ((AnyControl && !Controls.empty()) ||
      (!Results.empty() && !isVcc(Results.front(), Wave32)) ||
      (!Sources.empty() && !isVcc(Sources.front().Operand, Wave32)))
    return std::nullopt;
  return Draft(Opcode, Explicit, Old.Operands, Wave32);
}

bool tryEncodings(const Draft &D, Freedom Allowed, bool Wave32,
                  function_ref<bool(const Draft &)> Take) {
  if (Take(D))
    return true;
  const MCInstrDesc &Desc = D.desc();
  size_t Declared = Desc.getNumOperands() + Desc.implicit_defs().size() +
                    Desc.implicit_uses().size();
  if (Allowed == Freedom::None || !traitsOf(D.Opcode).RealAlu ||
      !hasFormat(Desc, VALU) || hasFormat(Desc, SDWA | VOP3P) ||
      D.Operands.size() != Declared)
    return false;

  Parts Straight = takeApart(D, Wave32), Swapped = Straight;
  // Beyond neg and abs come op_sel bits, which are tied to their position.
  if (any_of(Straight.Sources, [](auto &S) {
        return S.Modifiers & ~(modifier::Neg | modifier::Abs);
      }))
    return false;
  if (Swapped.Sources.size() > 1)
    std::swap(Swapped.Sources[0], Swapped.Sources[1]);

  auto Offer = [&](std::optional<unsigned> Opcode, const Parts &P) {
    std::optional<Draft> Other =
        Opcode ? assemble(*Opcode, P, D, Wave32) : std::nullopt;
    return Other && Take(*Other);
  };
  if (Offer(opcodeWithSwappedSources(D.Opcode), Swapped))
    return true;
  return Allowed == Freedom::Reencode &&
         any_of(equivalentOpcodes(D.Opcode), [&](unsigned Opcode) {
           return Offer(Opcode, Straight) ||
                  Offer(opcodeWithSwappedSources(Opcode), Swapped);
         });
}

SourceType sourceTypeInAnyEncoding(unsigned Opcode, unsigned Operand) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  SourceType Type = sourceTypeOf(Desc.operands()[Operand]);
  SmallVector<unsigned, 4> Sources = sourceOperands(Desc);
  size_t Position = find(Sources, Operand) - Sources.begin();
  for (unsigned Equivalent : equivalentOpcodes(Opcode)) {
    const MCInstrDesc &Other = opcodeTable().get(Equivalent);
    if (SmallVector<unsigned, 4> Places = sourceOperands(Other);
        Type == SourceType::None && Position < Places.size())
      Type = sourceTypeOf(Other.operands()[Places[Position]]);
  }
  return Type;
}

} // namespace mirfix
