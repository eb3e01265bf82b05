// Decodes the instructions that have Semantics: it finds the slots of their
// operands, and wraps DPP's moves between lanes around the computation.

#include "passes/isa/Instructions.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"

namespace mirfix {
namespace {

class ArithmeticDecoder {
public:
  /// In half of a dual instruction, the result is operand ResultAt, and the
  /// sources are Shift places further on than S says.
  ArithmeticDecoder(StepBuilder &B, const MachineInstr &MI, const Semantics &S,
                    const Modifiers &With, unsigned ResultAt = 0,
                    unsigned Shift = 0)
      : B(B), MI(MI), S(S), With(With), ResultAt(ResultAt), Shift(Shift) {}

  /// Computes the results, and leaves them in temporaries unless MayWrite.
  void compute(bool MayWrite);
  void deliver();

private:
  const MachineOperand &operand(int8_t Index) const {
    return MI.getOperand(Index + Shift);
  }
  const MachineOperand &result() const { return MI.getOperand(ResultAt); }
  bool comparesWithItself() const;
  SlotPair source(unsigned Source);
  SlotPair oldValue();
  SlotPair flagIn();
  SlotPair moveBetweenLanes();
  void deliverFlag();

  StepBuilder &B;
  const MachineInstr &MI;
  const Semantics &S;
  Modifiers With;
  const unsigned ResultAt, Shift;
  step::Compute Step;
};

/// The outcome is then the same for any integer, even an undefined one.
bool ArithmeticDecoder::comparesWithItself() const {
  if (S.Op != Operation::Compare || isFloat(S.Sources[0].Type) ||
      hasFormat(MI.getDesc(), SDWA | DPP) ||
      With.OfSource[0] != With.OfSource[1])
    return false;
  const MachineOperand &Left = operand(S.Sources[0].Operand);
  return Left.isReg() && Left.isIdenticalTo(operand(S.Sources[1].Operand));
}

SlotPair ArithmeticDecoder::source(unsigned Source) {
  if (comparesWithItself())
    return {};
  const MachineOperand &MO = operand(S.Sources[Source].Operand);
  // A register of 16 bits names its half itself.
  if (MO.isReg() && With.OfSource[Source] & modifier::OpSel && B.halfOffset(MO))
    With.OfSource[Source] &= ~modifier::OpSel;
  if (!MO.isImm())
    return pairOf(B.read(MO));
  uint64_t Encoded = immediateBits(S, Source, MO.getImm());
  if (B.IsLaunch || certainImmediateBits(S, Source, MO.getImm()))
    return B.constantPair(Encoded);
  SlotPair Where{B.newSlot(false), B.newSlot(false)};
  B.Out.WideLiterals.push_back({Where, uint64_t(MO.getImm()), Encoded});
  return Where;
}

/// LLVM's passes take a write that has no operand for the old value to replace
/// the whole register, so nothing may rely on the half that the hardware keeps.
SlotPair ArithmeticDecoder::oldValue() {
  if (S.Op == Operation::MoveIf)
    return pairOf(B.written(result()));
  if (S.ResultSelector != NoOperand && result().isTied())
    return pairOf(B.read(MI.getOperand(MI.findTiedOperandIdx(0))));
  return S.Old == NoOperand ? slot::UndefinedPair
                            : pairOf(B.read(operand(S.Old)));
}

SlotPair ArithmeticDecoder::flagIn() {
  if (!S.FlagIn)
    return {};
  if (S.FlagIn.Where == FlagPlace::SCC)
    return Step.IsPerLane ? B.lanesWhere(slot::Scc) : SlotPair{slot::Scc};
  SlotPair Mask = S.FlagIn.Where == FlagPlace::VCC
                      ? B.vcc()
                      : B.readMask(operand(S.FlagIn.Operand));
  return Step.IsPerLane ? Mask : SlotPair{B.isNonZero(Mask)};
}

/// Returns the lanes that the instruction writes.
SlotPair ArithmeticDecoder::moveBetweenLanes() {
  auto Control = [&](unsigned I) { return operand(S.DppControl + I).getImm(); };
  DppMove Dpp(B, Control(0), Control(1), Control(2), Control(3));
  bool IsReversed =
      S.NumSources > 1 && S.Sources[1].Operand < S.Sources[0].Operand;
  unsigned Source =
      IsReversed && !B.Target.dppMovesSecondSource(MI.getOpcode());
  for (bool High : {false, true})
    if (Slot &Word = Step.Inputs[input::sourceWord(Source, High)];
        Word != slot::Zero)
      Word = Dpp.move(Word);
  return Dpp.writtenLanes();
}

void ArithmeticDecoder::compute(bool MayWrite) {
  bool HasResult = S.Result != ValueType::None;
  Slots To = HasResult ? B.written(result()) : Slots();
  // Before si-fix-sgpr-copies, a scalar opcode may work on each lane.
  Step.IsPerLane = S.IsVector || (HasResult && To[0].IsVector);
  Step.Inputs.fill(slot::Undefined);
  for (unsigned I = 0; I < S.NumSources; ++I) {
    SlotPair From = source(I);
    Step.setSource(I, Step.IsPerLane ? From : B.asScalar(From));
  }
  if (HasResult && B.halfOffset(result()))
    With.ResultSelector = Modifiers::Whole;
  bool IsDpp = S.DppControl != NoOperand;
  bool IsPlainMove = S.Op == Operation::Mov && bitWidth(S.Result) >= 32 &&
                     !S.IsPacked && !hasFormat(MI.getDesc(), SDWA);
  if (IsPlainMove && !IsDpp && MayWrite) {
    Step.Result = Step.source(0);
    return;
  }

  SlotPair Old = HasResult ? oldValue() : SlotPair();
  Step.Inputs[input::OldLow] = Old.Lo;
  Step.Inputs[input::OldHigh] = Old.Hi;
  Step.Does = &Computation::get(S, With);
  Step.FlagIn = flagIn();
  SlotPair Writes = IsDpp ? moveBetweenLanes() : SlotPair();
  MayWrite &= !IsDpp;
  if (HasResult)
    Step.Result = MayWrite && To[0].IsVector == Step.IsPerLane &&
                          B.isPlainDefinition(result())
                      ? pairOf(To)
                      : B.temporaryPair(Step.IsPerLane);
  if (MayWrite && S.FlagOut.Where == FlagPlace::SCC && !Step.IsPerLane)
    Step.FlagOut = {slot::Scc};
  else if (MayWrite && S.FlagOut.Where == FlagPlace::VCC)
    Step.FlagOut = B.vcc();
  else if (MayWrite && S.FlagOut.Where == FlagPlace::Explicit && S.IsVector &&
           B.isPlainDefinition(MI.getOperand(S.FlagOut.Operand)))
    Step.FlagOut = pairOf(B.written(MI.getOperand(S.FlagOut.Operand)));
  else if (S.FlagOut || S.WritesExec)
    Step.FlagOut = B.temporaryPair(false);
  B.emit(Step);
  if (!IsDpp)
    return;
  Step.FlagOut = B.onPairs(Operation::And, {Step.FlagOut, Writes});
  if (HasResult)
    Step.Result = {B.selectLanes(Writes, Step.Result.Lo, Old.Lo),
                   To.size() > 1 ? B.selectLanes(Writes, Step.Result.Hi, Old.Hi)
                                 : slot::Zero};
}

void ArithmeticDecoder::deliverFlag() {
  SlotPair Flag = S.ClobbersFlag ? slot::UndefinedPair : Step.FlagOut;
  if (S.FlagOut.Where == FlagPlace::VCC)
    return B.copy(B.vcc(), Flag);
  if (S.FlagOut.Where == FlagPlace::SCC)
    return B.copy(slot::Scc, Step.IsPerLane && !S.ClobbersFlag
                                 ? B.truthsOf(Flag)
                                 : Flag.Lo);
  // The scalar pseudo-instructions give their carry as a lane mask.
  if (!Step.IsPerLane)
    Flag = B.onPairs(Operation::Sub, {{}, Flag});
  if (!S.IsVector)
    B.undefine(slot::Scc);
  B.write(MI.getOperand(S.FlagOut.Operand), Flag.words());
}

void ArithmeticDecoder::deliver() {
  if (S.Result != ValueType::None)
    B.write(result(), Step.Result.words());
  if (S.FlagOut)
    deliverFlag();
  if (S.WritesExec)
    B.copy(B.exec(), Step.FlagOut);
}

/// Both halves read their sources before either writes.
void decodeDual(StepBuilder &B, const MachineInstr &MI) {
  auto [X, Y] = dualHalves(MI.getOpcode());
  const Semantics &First = *semanticsOf(X), &Second = *semanticsOf(Y);
  Modifiers With = modifiersFor(B.Target);
  ArithmeticDecoder Halves[] = {
      {B, MI, First, With, 0, 1},
      {B, MI, Second, With, 1, 1U + First.NumSources}};
  for (ArithmeticDecoder &Half : Halves)
    Half.compute(/*MayWrite=*/false);
  for (ArithmeticDecoder &Half : Halves)
    Half.deliver();
}

/// An index needs a register to start from: the source, or a tuple among the
/// implicit operands. llc folds a move that has neither like any other.
bool isIndexed(const MachineInstr &MI) {
  constexpr unsigned ResultSourceExecAndIndex = 4;
  return readsIndex(MI) && !(MI.getNumOperands() == ResultSourceExecAndIndex &&
                             MI.getOperand(1).isImm());
}

} // namespace

bool decodeArithmetic(StepBuilder &B, const MachineInstr &MI) {
  if (roleOf(MI.getOpcode()) == Role::Dual) {
    decodeDual(B, MI);
    return true;
  }
  const Semantics *S = semanticsOf(MI.getOpcode());
  std::optional<Modifiers> With =
      S && !isIndexed(MI) ? modifiersOf(MI, *S, B.Target) : std::nullopt;
  if (!With)
    return !S && decodeElementwise(B, MI);
  ArithmeticDecoder Decoder(B, MI, *S, *With);
  Decoder.compute(/*MayWrite=*/true);
  Decoder.deliver();
  return true;
}

} // namespace mirfix
