#include "passes/analysis/Lanes.h"

#include "passes/isa/Computation.h"
#include "passes/isa/Instructions.h"

namespace mirfix {

/// Bounds one search, which keeps the total linear. Proofs are remembered, so
/// a walk in program order needs only a few steps for each.
constexpr unsigned SearchBudget = 256;

Lanes::Lanes(const ProgramOrder &Order, const Definitions &Defs, bool Wave32)
    : Order(Order), Defs(Defs), Wave32(Wave32) {
  Active.resize(Order.numPoints());
  Read.resize(Order.numPoints());
  for (Point P : seq(Order.numPoints())) {
    Active[P] = {Defs.reaching(word::ExecLo, P),
                 Wave32 ? NoDef : Defs.reaching(word::ExecHi, P)};
    const MachineInstr *MI = Order.at(P);
    if (!MI)
      continue;
    Hidden |= widensLanes(*MI);
    HasKills |= isKill(*MI);
    // Liveness sees to the inactive lanes that a caller reads.
    if (traitsOf(*MI).ReadsOwnLanes ||
        (MI->getDesc().isReturn() && !MI->getDesc().isCall()))
      Read[P] = Active[P];
  }
}

std::optional<Site> Lanes::siteOfPhiInput(const MachineOperand &Use) const {
  if (const Block *From = Order.find(*(&Use + 1)->getMBB()))
    return siteOnEdge(*From);
  return std::nullopt;
}

Value Lanes::skipCopies(Value V) const {
  for (unsigned Steps = 0; V.def() && Steps < MaxCopySteps; ++Steps) {
    Value Source = copiedValue(Defs, V.def());
    if (!Source.isKnown())
      break;
    V = Source;
  }
  return V;
}

Lanes::Bound Lanes::boundOfWidened(const Def &Write) const {
  for (Point P : seq(Write.From, Order.blockAt(Write.From).End)) {
    const MachineInstr *MI = Order.at(P);
    Control Steers = MI ? traitsOf(*MI).Steers : Control::None;
    if (Steers != Control::Else && Steers != Control::EndCf)
      continue;
    Value Rejoining = readWord(Defs, MI->getOperand(MI->getNumExplicitDefs()),
                               P, Write.Word - word::ExecLo, wordsPerMask());
    if (Rejoining.def() && Defs[Rejoining.def()].From > Write.From)
      return {};
    return {{Value::of(Write.Previous), Rejoining}};
  }
  return {};
}

Lanes::Bound Lanes::boundOfControl(const MachineInstr &MI,
                                   const Def &Write) const {
  WordRange Exec = {word::ExecLo, wordsPerMask()};
  bool IsExec = Exec.contains(Write.Word);
  WordRange Result = IsExec || !MI.getNumExplicitDefs()
                         ? Exec
                         : Defs.wordsOf(MI.getOperand(0));
  if (!Result.contains(Write.Word) || Result.Count != Exec.Count)
    return {};
  unsigned Index = Write.Word - Result.First;
  Value Before = Value::of(Defs.reaching(Exec.First + Index, Write.at()));
  auto Operand = [&](unsigned I) {
    return readWord(Defs, MI.getOperand(I), Write.at(), Index, Exec.Count);
  };

  switch (traitsOf(MI).Steers) {
  case Control::KillMask:
  case Control::KillFloat:
  case Control::Demote:
  case Control::If:
  case Control::Loop:
  case Control::AndSaveExec:
    return {{Before}};
  case Control::OrSaveExec:
    return IsExec ? Bound{{Before, Operand(1)}} : Bound{{Before}};
  case Control::Else:
    return {{Before, Operand(1)}};
  case Control::IfBreak:
    return {{Before, Operand(2)}};
  case Control::EndCf:
    return {{Before, Operand(0)}};
  default:
    return {};
  }
}

/// The domain in which a formula gives the bound of its result. A bound with no
/// terms says nothing.
struct Lanes::BoundDomain {
  using Value = Bound;
  function_ref<mirfix::Value(unsigned Source, unsigned Word)> Read;

  Bound input(unsigned Word) const {
    return Word < input::Flag ? Bound{{Read(Word / 2, Word % 2)}} : Bound();
  }
  static Bound constant(uint64_t, bool) { return {}; }

  static Bound apply(const Node &N, const Bound &A, const Bound &B,
                     const Bound &C) {
    switch (N.Op) {
    case Primitive::And:
      if (A.Terms.size() == 1 && B.Terms.size() == 1)
        return {{A.Terms[0], B.Terms[0]}, /*Each=*/true};
      return A.Terms.empty() ? B : A;
    case Primitive::Or:
    case Primitive::Xor:
      return unite(A, B);
    case Primitive::Select:
      return unite(B, C);
    default:
      return {};
    }
  }

  static Bound unite(Bound A, const Bound &B) {
    if (A.Terms.empty() || B.Terms.empty() || A.Each || B.Each)
      return {};
    A.Terms.append(B.Terms);
    return A;
  }
};

Lanes::Bound Lanes::boundOfOperation(const MachineInstr &MI,
                                     const Def &Write) const {
  const Semantics *S = semanticsOf(MI.getOpcode());
  if (!S)
    return {};
  if (S->IsVector) {
    // A compare sets no bit for an inactive lane.
    if (S->Result != ValueType::None)
      return {};
    for (const MachineOperand &MO : MI.all_defs())
      if (unsigned Index = Write.Word - Defs.wordsOf(MO).First;
          Defs.wordsOf(MO).contains(Write.Word) && Index < wordsPerMask())
        return {{Value::of(Defs.reaching(word::ExecLo + Index, Write.at()))}};
    return {};
  }

  WordRange Result = Defs.wordsOf(MI.getOperand(0));
  if (!S->IsFoldable || S->HasShortImmediate || S->Result == ValueType::None ||
      !Result.contains(Write.Word) || Result.Count * 32U != bitWidth(S->Result))
    return {};
  auto Read = [&](unsigned Source, unsigned Word) {
    const SourcePlace &Place = S->Sources[Source];
    return readWord(Defs, MI.getOperand(Place.Operand), Write.at(), Word,
                    divideCeil(bitWidth(Place.Type), 32));
  };
  BoundDomain Bounds = {Read};
  return evaluateOver(
      Bounds, Computation::get(*S).formula())[Write.Word - Result.First];
}

Lanes::Bound Lanes::boundOf(DefId D) const {
  const Def &Write = Defs[D];
  if (Write.Kind == Def::Widened)
    return boundOfWidened(Write);
  const MachineInstr *MI = Defs.writerOf(D);
  if (!MI)
    return {};
  return traitsOf(*MI).Steers == Control::None ? boundOfOperation(*MI, Write)
                                               : boundOfControl(*MI, Write);
}

/// A loop's mask depends on itself, so a question counts as answered while it
/// is being asked. That is an induction over the loop's iterations.
bool Lanes::search(Value Outer, Value Inner) {
  Inner = skipCopies(Inner);
  if (Inner.isConstant())
    return (Inner.bits() & ~(Outer.isConstant() ? Outer.bits() : 0)) == 0;
  if (!Inner.isKnown() || Inner.isSame(Outer))
    return Inner.isKnown();
  Question Asked = {Outer.key(), Inner.key()};
  if (Proven.contains(Asked))
    return true;
  if (Budget == 0)
    return false;
  --Budget;

  Bound Limit;
  if (DefId D = Inner.def(); Defs.isJoin(D)) {
    // Further back, Outer would stand for an earlier instance of its write.
    if (Outer.def() && !Defs.precedes(Outer.def(), Order.blockAt(Defs[D].From)))
      return false;
    for (Definitions::Input In : Defs.inputsOf(D))
      Limit.Terms.push_back(Value::of(In.Source));
  } else {
    Limit = boundOf(D);
  }
  if (Limit.Terms.empty())
    return false;

  size_t Mark = Assumed.size();
  Assumed.push_back(Asked);
  Proven.insert(Asked);
  auto Within = [&](Value Term) { return search(Outer, Term); };
  if (Limit.Each ? any_of(Limit.Terms, Within) : all_of(Limit.Terms, Within))
    return true;
  while (Assumed.size() > Mark)
    Proven.erase(Assumed.pop_back_val());
  return false;
}

bool Lanes::includes(Value Outer, Value Inner) {
  if (Outer.isSame(Inner))
    return true;
  Outer = skipCopies(Outer);
  if (Outer.isSame(Value::constant(~0U)))
    return true;
  Question Asked = {Outer.key(), Inner.key()};
  if (!Outer.isKnown() || Refuted.contains(Asked))
    return false;
  Budget = SearchBudget;
  Assumed.clear();
  if (search(Outer, Inner))
    return true;
  Refuted.insert(Asked);
  return false;
}

bool Lanes::includes(LaneSet Outer, LaneSet Inner) {
  if (Outer.isAll() || Inner.isAll())
    return Outer.isAll();
  return includes(Value::of(Outer.Low), Value::of(Inner.Low)) &&
         (Wave32 || includes(Value::of(Outer.High), Value::of(Inner.High)));
}

bool Lanes::includes(const MachineOperand &Outer, const MachineOperand &Inner,
                     Point P) {
  unsigned Width = Defs.wordsOf(Outer).Count;
  return Width && all_of(seq(Width), [&](unsigned I) {
           return includes(readWord(Defs, Outer, P, I, Width),
                           readWord(Defs, Inner, P, I, Width));
         });
}

bool Lanes::wrote(DefId D, LaneSet Wanted) {
  const Def &Write = Defs[D];
  if (Write.Word == word::Scc || Defs.bankOfWord(Write.Word) == Bank::Scalar)
    return true;
  // Which lanes a vector PHI takes depends on the edges that each came by.
  if (Write.Kind != Def::Result || Defs.isJoin(D) ||
      (Hidden && !Defs.isSole(D)))
    return false;
  return includes(activeAt(Write.at()), Wanted);
}

bool Lanes::mayForward(DefId D, DefId Source, LaneSet Wanted) {
  // Any other lane of a sole write is undefined, or holds what an earlier
  // instance copied. That is still the source's value unless both repeat.
  bool BothRepeat = Defs.repeats(D) && Source && Defs.repeats(Source);
  return (Defs.isSole(D) && !BothRepeat) || wrote(D, Wanted);
}

bool Lanes::isSetBefore(LaneSet Set, const Block &B) const {
  return !Set.isAll() && Defs.precedes(Set.Low, B) &&
         (Wave32 || Defs.precedes(Set.High, B));
}

bool Lanes::holdsAllLiveLanes(Point P) {
  SmallVector<DefId> Work = {Defs.reaching(word::ExecLo, P)};
  if (!Wave32)
    Work.push_back(Defs.reaching(word::ExecHi, P));
  SmallDenseSet<DefId, 16> Seen;
  while (!Work.empty()) {
    DefId D = Work.pop_back_val();
    const Def &Write = Defs[D];
    if (Write.Kind == Def::Entry || Undivided.contains(D) ||
        !Seen.insert(D).second)
      continue;
    if (Seen.size() > SearchBudget)
      return false;
    if (Write.Kind == Def::Merge) {
      for (Definitions::Input In : Defs.inputsOf(D))
        Work.push_back(In.Source);
      continue;
    }
    if (Write.Kind != Def::Result || !isKill(*Order.at(Write.at())))
      return false;
    Work.push_back(Defs.reaching(Write.Word, Write.at()));
  }
  Undivided.insert_range(Seen);
  return true;
}

} // namespace mirfix
