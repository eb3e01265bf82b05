#include "tool/prove/Suspects.h"

#include "tool/prove/Rehearsal.h"
#include "tool/prove/Smt.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mirfix::proof {
namespace {

class SuspectFinder {
public:
  SuspectFinder(Attempt &A, const Inputs &Base);

  /// Adds to Found if the witness is possible.
  Solver::Answer::Kind find(Cond Witness, std::vector<Inputs> &Found);

private:
  bool gather(Cond Witness);
  std::optional<std::string> symbolInLaneZero(Val V);
  std::optional<std::string> load(Val V);
  std::string someFunction(Val V);
  std::optional<std::string> inLaneZero(Val V);
  Inputs inputsFrom(ArrayRef<uint64_t> Values) const;

  Attempt &A;
  Graph &G;
  const Inputs &Base;
  const Rehearsal Start;
  /// The registers that the calling convention fills.
  const WordSet Fixed;
  std::set<Val> Cone;
  SmtWriter Out;
  std::set<std::string> Functions;
  /// Those whose values make up the inputs.
  std::vector<Val> Registers, Loads;
};

SuspectFinder::SuspectFinder(Attempt &A, const Inputs &Base)
    : A(A), G(A.G), Base(Base), Start(A.Before, A.After.P, Base),
      Fixed(A.Before.P.preloadedWords() | A.After.P.preloadedWords()), Out(G) {}

/// Returns whether it is small enough.
bool SuspectFinder::gather(Cond Witness) {
  constexpr size_t MostNodes = 600;
  SmallVector<Val> Waiting;
  auto AddAtoms = [&](Cond C) {
    for (unsigned Variable : G.Conds.variablesOf(C))
      Waiting.push_back(G.atomOf(Variable));
  };
  for (AddAtoms(Witness); !Waiting.empty() && Cone.size() <= MostNodes;)
    if (Val V = Waiting.pop_back_val(); V && Cone.insert(V).second) {
      if (G[V].Is != Form::Load)
        append_range(Waiting, G[V].Arguments);
      Waiting.push_back(A.FirstValues.lookup(V));
      AddAtoms(G[V].Where);
    }
  return Waiting.empty() && !G.Work.isSpent();
}

std::optional<std::string> SuspectFinder::symbolInLaneZero(Val V) {
  const Expr &E = G[V];
  uint32_t Index = Lo_32(E.Number);
  if (Val First = A.FirstValues.lookup(V); First > Undefined && First < V)
    return smtName(First);
  if (E.isFrom(Source::Exec) || E.isFrom(Source::LaneNumber) ||
      E.isFrom(Source::LaneBit))
    return smtConstant(E.isFrom(Source::Exec));
  if (E.isFrom(Source::LaneConstant))
    return smtConstant((*A.LaneConstants[Index])[0]);
  if (E.isFrom(Source::Register) && Fixed[Index])
    return smtConstant(Start.registerOnEntry(Index));
  if (E.isFrom(Source::Register))
    Registers.push_back(V);
  return std::nullopt;
}

std::optional<std::string> SuspectFinder::load(Val V) {
  const step::Access *Step = A.LoadSteps.lookup(V);
  if (std::optional<uint32_t> Value = Start.constantReadBy(Step))
    return smtConstant(*Value);
  if (Step)
    Loads.push_back(V);
  return std::nullopt;
}

std::string SuspectFinder::someFunction(Val V) {
  const Expr &E = G[V];
  std::string Name = formatv("f{0}_{1}_", unsigned(E.Is), E.Number), Sorts;
  SmallVector<std::string, 3> Arguments;
  for (Val Argument : E.Arguments)
    if (Argument) {
      Name += G[Argument].IsWide ? 'w' : 'n';
      Sorts += smtSort(G[Argument]);
      Arguments.push_back(smtName(Argument));
    }
  if (Functions.insert(Name).second)
    Out.Asked.Text +=
        formatv("(declare-fun {0} ({1}) {2})", Name, Sorts, smtSort(E));
  auto Call = [&] { return "(" + Name + " " + join(Arguments, " ") + ")"; };
  std::string Result = Call();
  if (E.isCommutative()) {
    std::swap(Arguments[0], Arguments[1]);
    Out.require("(= " + Result + " " + Call() + ")");
  }
  return formatv("(bvand {0} {1})", Result, smtConstant(E.Possible, E.width()));
}

/// Nothing if it may be any value.
std::optional<std::string> SuspectFinder::inLaneZero(Val V) {
  const Expr &E = G[V];
  if (hasSmtDefinition(E))
    return smtDefinition(G, V);
  switch (E.Is) {
  case Form::Nothing:
    return std::nullopt;
  case Form::Symbol:
    return symbolInLaneZero(V);
  case Form::Load:
    return load(V);
  case Form::OwnBit:
    return "(bvand " + smtName(E.Arguments[0]) + " #x00000001)";
  case Form::Ballot:
  case Form::AnyLane:
    return formatv("(ite {0} {1} #x00000000)", smtName(E.Where),
                   smtConstant(!E.Number));
  case Form::AtLane:
  case Form::FirstLane:
    return smtName(E.Arguments[0]);
  default:
    return someFunction(V);
  }
}

Inputs SuspectFinder::inputsFrom(ArrayRef<uint64_t> Values) const {
  Inputs Found = Base;
  const Interface &Signature = A.Before.P.function().Signature;
  for (Val V : Registers) {
    uint32_t Word = Lo_32(G[V].Number), Holds = Values.consume_front();
    for (const auto &[Where, Part] : Signature.Promises)
      if (!Signature.IsKernel && Where == Word)
        Holds = Part.constrain(Holds);
    Found.Given[Word] = {Holds};
  }
  Rehearsal::Wishes Wanted;
  for (auto [V, Holds] : zip_equal(Loads, Values))
    Wanted[A.LoadSteps.lookup(V)] = Holds;
  // Each word may decide where the next is read.
  while (Rehearsal(A.Before, A.After.P, Found).grantOne(Wanted, Found)) {
  }
  return Found;
}

Solver::Answer::Kind SuspectFinder::find(Cond Witness,
                                         std::vector<Inputs> &Found) {
  constexpr unsigned WorkLimit = 2'000'000;
  if (!gather(Witness))
    return Solver::Answer::NotKnown;
  for (Val V : Cone)
    if (std::optional<std::string> Text = inLaneZero(V))
      Out.define(V, *Text);
    else
      Out.declare(V);
  Out.require(Out.nameOf(Witness));
  for (Val V : concat<Val>(Registers, Loads))
    Out.Asked.Wanted.push_back(smtName(V));
  Solver::Answer Reply = A.Deeper->Asks.ask(Out.Asked, WorkLimit);
  if (Reply.Is == Solver::Answer::Possible)
    Found.push_back(inputsFrom(Reply.Values));
  return Reply.Is;
}

} // namespace

/// A guard may shut out the first work item, or all but the first few.
static SmallVector<uint64_t> chooseSeeds(const Program &P) {
  constexpr unsigned MostTried = 256;
  SmallVector<uint64_t> Seeds;
  for (unsigned NumZeros : {3, 0})
    for (unsigned Try = 0; Try < MostTried; ++Try) {
      Inputs Given{.Seed = InputSource::ordinarySeed(Try)};
      InputSource Source(Given, MaxLanes);
      Surroundings Around;
      Around.reset(P.function().Signature, Source, &P);
      if (count(Around.place().GroupId, 0U) == NumZeros) {
        Seeds.push_back(Given.Seed);
        break;
      }
    }
  return Seeds;
}

std::vector<Inputs> findSuspects(Attempt &A, ArrayRef<Cond> Witnesses) {
  std::vector<Inputs> Found;
  for (auto [I, Witness] : enumerate(Witnesses)) {
    if (Witness == Never || is_contained(Witnesses.take_front(I), Witness))
      continue;
    for (uint64_t Seed : chooseSeeds(A.Before.P)) {
      Inputs Base{.Seed = Seed};
      Base.setExec(1);
      if (SuspectFinder(A, Base).find(Witness, Found) !=
          Solver::Answer::Impossible)
        break;
    }
  }
  return Found;
}

} // namespace mirfix::proof
