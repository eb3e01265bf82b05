#include "tool/prove/Suspects.h"

#include "tool/interpreter/Wave.h"
#include "tool/prove/Smt.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace mirfix::proof {
namespace {

/// The registers of lane 0 before the first step of a run.
class StartOfRun : Observer {
public:
  StartOfRun(const Attempt &A, const Inputs &Given) {
    RunSettings Settings{.Versions = {&A.Before.P, &A.After.P},
                         .Frame = &A.Before.Frame,
                         .Watcher = this};
    Wave(A.Before.P).run(InputSource(Given), Settings);
  }

  std::array<uint32_t, word::End> Words = {};

private:
  void beforeStep(const Executor &Running, const Step &) override {
    for (auto [Word, Holds] : enumerate(Words))
      Holds = Running.registers().lane(physicalSlot(Word), 0).Value;
    WatchesSteps = false;
  }
};

class SuspectFinder {
public:
  SuspectFinder(Attempt &A, const Inputs &Base);

  std::optional<Inputs> find(Cond Witness);

private:
  bool gather(Cond Witness);
  std::optional<std::string> symbolInLaneZero(Val V);
  std::string load(Val V);
  std::string someFunction(Val V);
  std::optional<std::string> inLaneZero(Val V);
  Inputs inputsFrom(ArrayRef<uint64_t> Values) const;

  Attempt &A;
  Graph &G;
  const Inputs &Base;
  const StartOfRun Start;
  /// The registers that the calling convention fills.
  WordSet Fixed;
  std::set<Val> Cone;
  SmtWriter Out;
  std::set<std::string> Functions;
  /// Those whose values make up the inputs.
  std::vector<Val> Registers, Loads;
};

SuspectFinder::SuspectFinder(Attempt &A, const Inputs &Base)
    : A(A), G(A.G), Base(Base), Start(A, Base), Out(G) {
  auto Fix = [&](ArrayRef<Slot> Words) {
    for (Slot Word : Words)
      Fixed.set(Word.Index + (Word.IsVector ? word::Vgpr0 : 0));
  };
  for (const Program *P : {&A.Before.P, &A.After.P})
    for (const Preload &Each : P->fixedPreloads())
      Fix(Each.Words);
  Fix(A.Before.P.PreloadedArguments);
  Fixed[word::StackPointer] = !A.Before.Frame.IsBottom;
}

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
  if (E.isFrom(Source::Exec) || E.isFrom(Source::LaneBit))
    return smtConstant(E.isFrom(Source::Exec));
  if (E.isFrom(Source::LaneConstant))
    return smtConstant((*A.LaneConstants[Index])[0]);
  if (E.isFrom(Source::Register) && Fixed[Index])
    return smtConstant(Start.Words[Index]);
  if (E.isFrom(Source::Register))
    Registers.push_back(V);
  return std::nullopt;
}

/// The word is read at its flat address, and must be aligned.
std::string SuspectFinder::load(Val V) {
  const Expr &E = G[V];
  Place Zero{AddressSpace(E.Number >> 8 & 0xff), 0, 0};
  Out.define(formatv("a{0}", V), "(_ BitVec 64)",
             formatv("(bvand (bvxor {0} {1}) {2})", smtName(E.Arguments[1]),
                     smtConstant(Zero.flat(), 64), smtConstant(~3ULL, 64)));
  Loads.push_back(V);
  return formatv(
      "(bvand (bvlshr (memory a{0}) (bvshl (bvand ((_ extract 31 0) {1}) "
      "#x00000003) #x00000003)) {2})",
      V, smtName(E.Arguments[1]), smtConstant(E.Possible));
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
  return formatv("(bvand {0} {1})", Result,
                 smtConstant(E.Possible, E.IsWide ? 64 : 32));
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
  for (; !Values.empty(); Values = Values.drop_front(2))
    Found.Words[Values[0]] = Values[1];
  return Found;
}

std::optional<Inputs> SuspectFinder::find(Cond Witness) {
  constexpr unsigned WorkLimit = 1'000'000;
  if (!gather(Witness))
    return std::nullopt;
  Out.Asked.Text = "(declare-fun memory ((_ BitVec 64)) (_ BitVec 32))";
  for (Val V : Cone)
    if (std::optional<std::string> Text = inLaneZero(V))
      Out.define(V, *Text);
    else
      Out.declare(V);
  Out.require(Out.nameOf(Witness));
  for (Val V : Registers)
    Out.Asked.Wanted.push_back(smtName(V));
  for (Val V : Loads)
    append_values(Out.Asked.Wanted, formatv("a{0}", V),
                  formatv("(memory a{0})", V));
  Solver::Answer Reply = A.Deeper->Asks.ask(Out.Asked, WorkLimit);
  if (Reply.Is != Solver::Answer::Possible)
    return std::nullopt;
  return inputsFrom(Reply.Values);
}

} // namespace

std::vector<Inputs> findSuspects(Attempt &A, Cond Witness) {
  if (Witness == Never)
    return {};
  Inputs Base{.Given = {{word::ExecLo, {1}}, {word::ExecHi, {0}}}};
  std::optional<Inputs> Found = SuspectFinder(A, Base).find(Witness);
  return Found ? std::vector{*Found} : std::vector<Inputs>();
}

} // namespace mirfix::proof
