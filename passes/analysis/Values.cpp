#include "passes/analysis/Values.h"

#include "passes/isa/Instructions.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mirfix {

/// Bounds the recursion. Passes ask in program order, so the answers that a
/// question needs are nearly always there already.
constexpr unsigned MaxDepth = 400;

/// How many joins one question may cross.
constexpr unsigned MaxJoins = 32;

Value Values::written(DefId D) {
  if (Roots[D].isKnown())
    return Roots[D];
  // This is the answer if there is no better one, and it ends cycles.
  Roots[D] = Value::of(D);
  if (Depth < MaxDepth) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    if (Value Found = findWritten(D); Found.isKnown())
      Roots[D] = Found;
  }
  return Roots[D];
}

Value Values::findWritten(DefId D) {
  const Def &Write = Defs[D];
  if (Defs.isJoin(D))
    return findJoined(D);
  if (!Defs.writerOf(D))
    return {};
  Value Source = copiedValue(Defs, D);
  if (Source.def())
    return held(Source.def(), Exec.activeAt(Write.at()));
  return Source.isKnown() ? Source : findComputed(Write);
}

/// The value that every input of a scalar join has. For a vector PHI it is the
/// constant, if any, that each lane has unless it is undefined.
Value Values::findJoined(DefId Join) {
  bool Vector = isVector(Defs.bankOfWord(Defs[Join].Word));
  if (Vector && !Defs.isSole(Join))
    return {};
  const Block &B = Order.blockAt(Defs[Join].From);
  Value Common;
  SmallVector<DefId, 8> Joins = {Join};
  for (unsigned Next = 0; Next < Joins.size(); ++Next)
    for (Definitions::Input In : Defs.inputsOf(Joins[Next])) {
      Value V = held(In.Source,
                     In.From ? Exec.siteOnEdge(*In.From).Lanes : LaneSet());
      if (Vector)
        V = constantOrUndefined(V);
      if (!V.isKnown())
        return {};
      DefId D = V.def();
      if (is_contained(Joins, D))
        continue;
      // An inner loop's join is still waiting for the answer to this one.
      if (D && Defs.isJoin(D) && Joins.size() < MaxJoins &&
          (!Vector || Defs.isSole(D)) && !Defs.precedes(D, B)) {
        Joins.push_back(D);
        continue;
      }
      if (Common.isKnown() && !Common.isSame(V))
        return {};
      Common = V;
    }
  if (Common.def() && (Vector || !Defs.precedes(Common.def(), B)))
    return {};
  return Common;
}

WordRange Values::flagWords(const MachineInstr &MI, FlagPlace Place) const {
  switch (Place.Where) {
  case FlagPlace::None:
    return {};
  case FlagPlace::SCC:
    return {word::Scc, 1};
  case FlagPlace::VCC:
    return {word::VccLo, Exec.wordsPerMask()};
  case FlagPlace::Explicit:
    return Defs.wordsOf(MI.getOperand(Place.Operand));
  }
  llvm_unreachable("covered switch");
}

/// Scalar arithmetic on constants. This is how SCC comes to be known.
Value Values::findComputed(const Def &Write) {
  const MachineInstr &MI = *Order.at(Write.at());
  if (!hasFormat(MI.getDesc(), SALU))
    return {};
  const Semantics *S = foldableSemantics(MI);
  if (!S || !hasOnlyDeclaredOperands(MI))
    return {};

  Site Read = {Write.at(), {}};
  std::array<uint64_t, 3> Sources = {};
  bool ComparesItself = S->Op == Operation::Compare &&
                        areEqual(MI.getOperand(0), MI.getOperand(1), Read);
  for (unsigned I = 0; I < S->NumSources && !ComparesItself; ++I) {
    std::optional<uint64_t> Source = source(*S, I, Read);
    if (!Source)
      return {};
    Sources[I] = *Source;
  }
  std::optional<bool> Flag = S->FlagIn ? flagIn(*S, Read) : false;
  if (!Flag)
    return {};

  Evaluated Result = evaluate(*S, Sources, *Flag);
  if (Write.Word == word::Scc)
    return S->FlagOut && !S->HasUncertainFlag ? Value::constant(Result.Flag)
                                              : Value();
  WordRange Words = Defs.wordsOf(MI.getOperand(0));
  if (Words.Count * 32U != bitWidth(S->Result) || !Words.contains(Write.Word))
    return {};
  return Value::constant(Result.Value >> 32 * (Write.Word - Words.First));
}

Value Values::held(DefId D, LaneSet Wanted) {
  if (!D || Depth >= MaxDepth)
    return Value::of(D);
  const Def &Write = Defs[D];
  if (Write.Kind == Def::Alias) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    DefId Before = Defs.reaching(Write.Word, Write.at());
    return Before ? held(Before, Wanted) : Value::of(D);
  }
  if (Write.Kind == Def::Merge && isVector(Defs.bankOfWord(Write.Word)))
    return heldOnEveryPath(D, Wanted);

  Value Root = written(D);
  return Root.def() == D || Exec.wrote(D, Wanted) ? Root : Value::of(D);
}

/// A vector register after a merge. Only lanes that were settled before the
/// paths parted can be followed along each of them.
Value Values::heldOnEveryPath(DefId Merge, LaneSet Wanted) {
  const Block &B = Order.blockAt(Defs[Merge].From);
  Value Itself = Value::of(Merge);
  if (!Exec.isSetBefore(Wanted, B))
    return Itself;
  std::tuple Key(Merge, Wanted.Low, Wanted.High);
  if (auto [Entry, IsNew] = HeldAtMerge.try_emplace(Key, Itself); !IsNew)
    return Entry->second;

  SaveAndRestore Deeper(Depth, Depth + 1);
  Value Common;
  for (Definitions::Input In : Defs.inputsOf(Merge)) {
    Value V = held(In.Source, Wanted);
    if (V.isSame(Itself))
      continue;
    if (!V.isKnown() || (Common.isKnown() && !Common.isSame(V)))
      return Itself;
    Common = V;
  }
  if (!Common.isKnown() || (Common.def() && !Defs.precedes(Common.def(), B)))
    return Itself;
  return HeldAtMerge[Key] = Common;
}

/// Whether a vector PHI in B has its input's latest value in these lanes. A
/// lane that missed the edge still has that of an earlier iteration.
bool Values::takesLatest(Definitions::Input In, const Block &B,
                         LaneSet Wanted) {
  LaneSet Taken = Exec.siteOnEdge(*In.From).Lanes;
  if (Exec.isSetBefore(Taken, B) && Exec.includes(Taken, Wanted))
    return true;
  // At a loop's exit it does if each lane that is written goes on to the edge.
  // An SGPR has only the value of the last iteration of all.
  const Def &Source = Defs[In.Source];
  return B.MBB->pred_size() == 1 && !B.InCycle && Defs.isSole(In.Source) &&
         isVector(Defs.bankOfWord(Source.Word)) && Source.Kind == Def::Result &&
         !Defs.isJoin(In.Source) && &Order.blockAt(Source.From) == In.From &&
         !Exec.areHidden() && traitsOf(*Order.at(Source.at())).ReadsOwnLanes &&
         Exec.activeAt(Source.at()) == Taken;
}

/// The write that a PHI takes on every edge.
DefId Values::commonInput(DefId Phi, LaneSet Wanted) {
  const Block &B = Order.blockAt(Defs[Phi].From);
  bool Vector = isVector(Defs.bankOfWord(Defs[Phi].Word));
  if (!Defs.isSole(Phi))
    return NoDef;
  DefId Common = NoDef;
  for (Definitions::Input In : Defs.inputsOf(Phi)) {
    if (In.Source == Phi)
      continue;
    if (!In.Source || (Common && In.Source != Common) ||
        !Defs.precedes(In.Source, B))
      return NoDef;
    if (Vector && Defs.repeats(In.Source) && !takesLatest(In, B, Wanted))
      return NoDef;
    Common = In.Source;
  }
  return Common;
}

DefId Values::copiedFrom(DefId D, LaneSet Wanted) {
  if (Defs[D].Kind == Def::Merge) {
    DefId Source = held(D, Wanted).def();
    return Source == D ? NoDef : Source;
  }
  if (Defs.isJoin(D))
    return commonInput(D, Wanted);
  DefId Source = copiedValue(Defs, D).def();
  return Source && Exec.mayForward(D, Source, Wanted) ? Source : NoDef;
}

WordRange Values::copiedFrom(WordRange Words, Site Read) {
  WordRange From = {0, Words.Count};
  for (unsigned I : seq<unsigned>(Words.Half ? 0 : Words.Count)) {
    DefId D = Defs.reaching(Words.First + I, Read.At);
    DefId Source = D ? copiedFrom(D, Read.Lanes) : NoDef;
    if (!Source)
      return {};
    unsigned Word = Defs[Source].Word;
    if (I == 0)
      From.First = Word;
    if (Word != From.First + I || Defs.reaching(Word, Read.At) != Source)
      return {};
  }
  return Words.Half ? WordRange() : From;
}

bool Values::rewritesSameValue(WordRange Words, Point P) {
  return Words.Count && !Words.Half &&
         all_of(Words.words(), [&](unsigned Word) {
           DefId D = Defs.madeAt(P, Word);
           return D && !Defs.isSole(D) &&
                  !(Exec.areHidden() && isVector(Defs.bankOfWord(Word))) &&
                  written(D).isSame(heldAt(Word, {P, Exec.activeAt(P)}));
         });
}

/// The lanes that a sole write of a constant leaves out are undefined, so they
/// may as well hold that constant.
Value Values::constantOrUndefined(Value V) {
  Value Root = V;
  for (unsigned Steps = 0; Steps < MaxCopySteps; ++Steps) {
    DefId D = Root.def();
    if (!D || !Defs.isSole(D))
      break;
    Root = written(D);
    if (Root.def() == D)
      break;
  }
  return Root.isConstant() ? Root : V;
}

std::optional<uint64_t> Values::constant(WordRange Words, Site Read) {
  if (Words.Count == 0 || Words.Count > 2 || Words.Half)
    return std::nullopt;
  uint64_t Bits = 0;
  for (unsigned Word : Words.words()) {
    Value V = constantOrUndefined(heldAt(Word, Read));
    if (!V.isConstant())
      return std::nullopt;
    Bits |= uint64_t(V.bits()) << 32 * (Word - Words.First);
  }
  return Bits;
}

std::optional<uint64_t> Values::constant(const MachineOperand &MO, Site Read) {
  if (!MO.isReg() || MO.isUndef())
    return std::nullopt;
  return constant(Defs.wordsOf(MO), Read);
}

std::optional<uint16_t> Values::halfConstant(const MachineOperand &MO,
                                             Site Read) {
  WordRange Words = Defs.wordsOf(MO);
  if (!Words.Half || Words.Count != 1 || MO.isUndef())
    return std::nullopt;
  const MachineFunction &MF = *MO.getParent()->getMF();
  if (std::optional<uint64_t> Whole = constant({Words.First, 1}, Read))
    return *Whole >> 16 * isHighHalf(MO, *MF.getSubtarget().getRegisterInfo());

  // Otherwise it must be all of a register that one move writes.
  DefId D = Defs.reaching(Words.First, Read.At);
  const MachineInstr *Move =
      D && !MO.getSubReg() && Defs.isAssignedOnce(MO.getReg())
          ? Order.at(Defs[D].at())
          : nullptr;
  const Semantics *S = Move ? semanticsOf(Move->getOpcode()) : nullptr;
  if (!S || S->Op != Operation::Mov || !traitsOf(*Move).Pure ||
      !hasOnlyDeclaredOperands(*Move) || hasFormat(Move->getDesc(), SDWA))
    return std::nullopt;
  const MachineOperand &Source = Move->getOperand(S->Sources[0].Operand);
  auto IsModifier = [&](const MachineOperand &Other) {
    return &Other != &Source && Other.isImm() && Other.getImm() != 0;
  };
  if (!Source.isImm() || any_of(Move->operands(), IsModifier) ||
      !(isInt<16>(Source.getImm()) || isUInt<16>(Source.getImm())))
    return std::nullopt;
  return Source.getImm();
}

std::optional<uint64_t> Values::source(const Semantics &S, unsigned Index,
                                       Site Read) {
  const MachineOperand &MO =
      Order.at(Read.At)->getOperand(S.Sources[Index].Operand);
  return MO.isImm() ? certainImmediateBits(S, Index, MO.getImm())
                    : constant(MO, Read);
}

std::optional<bool> Values::flagIn(const Semantics &S, Site Read) {
  WordRange Words = flagWords(*Order.at(Read.At), S.FlagIn);
  std::optional<uint64_t> Bits = constant(Words, Read);
  if (!Bits)
    return std::nullopt;
  if (!S.IsVector || *Bits == 0)
    return *Bits != 0;
  if (*Bits == maskTrailingOnes<uint64_t>(32 * Exec.wordsPerMask()))
    return true;
  return std::nullopt;
}

bool Values::areEqual(const MachineOperand &A, const MachineOperand &B,
                      Site Read) {
  WordRange First = Defs.wordsOf(A), Second = Defs.wordsOf(B);
  if (!First.Count || First.Count != Second.Count || First.Half || Second.Half)
    return false;
  if (A.isUndef() || B.isUndef() || First == Second)
    return First == Second && A.isUndef() == B.isUndef();
  return all_of(seq<unsigned>(First.Count), [&](unsigned I) {
    return heldAt(First.First + I, Read).isSame(heldAt(Second.First + I, Read));
  });
}

} // namespace mirfix
