#include "tool/prove/SymbolicWave.h"

namespace mirfix::proof {
namespace {

/// The domain of nodes, for a formula.
struct NodeDomain {
  using Value = Val;
  Attempt &A;
  const PerInput<Val> &Words;
  /// Only for a scalar step.
  std::optional<Cond> Path;

  Val input(unsigned Word) const { return Words[Word]; }
  Val constant(uint64_t Bits, bool IsWide) const {
    return A.G.constant(Bits, IsWide);
  }
  Val apply(const Node &N, Val X, Val Y, Val Z) const {
    using enum Primitive;
    if (N.Op == Float)
      return A.Rules.apply(N.Float, {X, Y, Z});
    if (is_contained({Low, High, BitReverse, PopCount, LeadingZeros}, N.Op))
      Y = NoValue;
    return Path ? A.Lanes.applyToScalars(N.Op, X, Y, Z, *Path)
                : A.Rules.apply(N.Op, X, Y, Z);
  }
};

} // namespace

void SymbolicWave::runBlock(unsigned Index) {
  const ProgramBlock &Block = P.Blocks[Index];
  setPath(std::exchange(Reaches[Index], Never));
  Left = Never;
  runSteps(Block.Begin, Block.Exit);
  if (Path != Never && !A.hasFailed())
    Reaches[Index + 1] = Conds.either(Reaches[Index + 1], Path);
  setPath(Conds.either(Left, Path));
  runSteps(Block.Exit, Block.End);
}

void SymbolicWave::runSteps(unsigned Begin, unsigned End) {
  for (unsigned I = Begin; I < End && Path != Never && !A.hasFailed(); ++I) {
    Current = &P.Steps[I];
    G.Work.spend();
    Conds.noteStep();
    if (Current->Lanes == Reach::WholeQuads)
      return refuse("it runs in whole quads");
    std::visit([this](const auto &Does) { this->perform(Does); },
               Current->Does);
  }
}

void SymbolicWave::refuse(StringRef What) {
  Obstacle Found{What};
  (IsFirstVersion ? Found.BeforeEntry : Found.AfterEntry) = Current->Origin;
  A.fail(Found);
}

void SymbolicWave::setPath(Cond To) {
  Path = To;
  Active.reset();
}

Cond SymbolicWave::activeOn(Cond OnPath) {
  setPath(OnPath);
  return active();
}

Cond SymbolicWave::active() {
  if (!Active) {
    perform(step::Freeze{slot::Exec});
    Val Low = read(slot::Exec.Lo, Path);
    Active = Conds.both(Path, A.Lanes.ownBit(Low, read(slot::Exec.Hi, Path)));
  }
  return *Active;
}

Cond SymbolicWave::lanes() {
  return Current->Lanes == Reach::All ? Path : active();
}

/// Each read of what is undefined gives another value.
Val SymbolicWave::read(Slot S, Cond Care) {
  if (S == slot::Undefined)
    return Registers.undefined(/*IsUniform=*/true);
  if (S == slot::MemoryVersion)
    return Outside.load(
        {.Origin = Current->Origin, .Path = Path, .Lanes = Care},
        IsFirstVersion);
  return Registers.read(S, Care);
}

Val SymbolicWave::defined(Val Read, Slot From, Cond Care, uint64_t Key) {
  if (!A.Picks.mayBeUndefined(Read))
    return Read;
  Choices::Use Made{Read, Care, Key, !From.IsVector && Care == Path};
  if (IsFirstVersion)
    return A.Picks.pick(Made);
  A.Picks.note(Made);
  return Read;
}

void SymbolicWave::noteWrite(Slot S) {
  if (S == slot::Exec.Lo || S == slot::Exec.Hi)
    Active.reset();
}

void SymbolicWave::write(Slot S, Val Holds, Cond Where) {
  noteWrite(S);
  Registers.write(S, Holds, Where);
}

void SymbolicWave::writeMask(SlotPair To, Cond Lanes) {
  write(To.Lo, A.Lanes.ballot(Lanes, 0), Path);
  write(To.Hi, A.Lanes.ballot(Lanes, 1), Path);
}

Cond SymbolicWave::isZero(SlotPair Condition) {
  Val Low = use(Condition.Lo, Path);
  return A.Lanes.areZero(Low, use(Condition.Hi, Path), Path);
}

/// With no lane in Lanes, it is lane 0.
Val SymbolicWave::inFirstLane(Slot From, Cond Lanes) {
  if (!From.IsVector)
    return use(From, Path);
  Cond IfNone = Conds.both(Path, ~A.Lanes.inAnyLane(Lanes));
  Cond Among = Conds.either(Lanes, Conds.both(IfNone, A.Lanes.isLane(0)));
  Val Each = use(From, Among);
  return G[Each].IsUniform ? Each
                           : G.add({.Is = Form::FirstLane,
                                    .Arguments = {Each},
                                    .Where = Among,
                                    .Possible = G[Each].Possible});
}

void SymbolicWave::perform(const step::Copy &Copy) {
  Cond Care = careFor(Copy.To);
  if (Copy.From == slot::Undefined)
    return write(Copy.To, Registers.undefined(!Copy.To.IsVector), Care);
  if (Copy.To.IsVector || !Copy.From.IsVector) {
    noteWrite(Copy.To);
    return Registers.copy(Copy.To, Copy.From, Care);
  }
  // It is undefined unless there are lanes, and they agree.
  Cond Lanes = lanes();
  if (Val Each = read(Copy.From, Lanes); Each != Undefined) {
    write(Copy.From, Each = defined(Each, Copy.From, Lanes, 0), Lanes);
    Val First = inFirstLane(Copy.From, Lanes);
    Cond Disagree =
        A.Lanes.inAnyLane(Conds.both(Lanes, ~A.Rules.areEqual(Each, First)));
    Cond Agree = Conds.both(A.Lanes.inAnyLane(Lanes), ~Disagree);
    write(Copy.To, Registers.undefined(true), Path);
    return write(Copy.To, First, Conds.both(Path, Agree));
  }
  write(Copy.To, Undefined, Path);
}

const Formula *SymbolicWave::formulaOf(const Computation &Does) {
  if (std::optional<uint64_t> Mode = G.constantIn(read(slot::Mode, Path)))
    return &Does.formula(FloatMode(*Mode));
  const Formula *Usual = &Does.formula();
  return Usual == &Does.formula(FloatMode(0)) ? Usual : nullptr;
}

/// With a solver, a result of the first version is replaced by one of the
/// second that can be proved equal. What follows from it is then the same
/// again.
Val SymbolicWave::shared(Val Result, Cond Care) {
  if (!A.Deeper)
    return Result;
  if (!IsFirstVersion) {
    A.Deeper->offer(Result);
    return Result;
  }
  for (Val Other : A.Deeper->findLookalikes(Result))
    if (A.Equal.holds(Result, Other, Care, Path)) {
      A.Deeper->take(Other);
      return G.within(Other, Care);
    }
  return Result;
}

PerInput<Val> SymbolicWave::inputsOf(const step::Compute &Compute,
                                     const Formula &F, Cond Care) {
  PerInput<Val> Words = {};
  uint64_t Key = uint64_t(Compute.Does->semantics().Op);
  F.forEachWordInput([&](unsigned I) {
    Words[I] = Compute.IsPerLane && Compute.Inputs[I] == slot::Undefined
                   ? Registers.undefined(false)
                   : read(Compute.Inputs[I], Care);
    if (!A.Picks.mayBeUndefined(Words[I]))
      Key += mix(1, Words[I]);
  });
  F.forEachWordInput([&](unsigned I) {
    Words[I] = defined(Words[I], Compute.Inputs[I], Care, Key + I % 2);
  });
  if (F.reads(input::Flag)) {
    Val Low = use(Compute.FlagIn.Lo, Care, Key);
    Cond Flag = Compute.IsPerLane
                    ? A.Lanes.ownBit(Low, use(Compute.FlagIn.Hi, Care, Key + 1))
                    : A.Rules.isNonZero(A.Rules.masked(Low, 1));
    Words[input::Flag] = G.truth(Conds.simplify(Flag, Care));
  }
  return Words;
}

void SymbolicWave::perform(const step::Compute &Compute) {
  const Formula *F = formulaOf(*Compute.Does);
  if (!F)
    return refuse("the float mode is not known");
  Cond Care = Compute.IsPerLane ? lanes() : Path;
  if (Care == Never)
    return writeMask(Compute.FlagOut, Never);
  PerInput<Val> Words = inputsOf(Compute, *F, Care);
  NodeDomain Domain{A, Words,
                    Compute.IsPerLane ? std::nullopt : std::optional(Path)};
  auto [Low, High, Flag] = evaluateOver(Domain, *F);
  auto Deliver = [&](Slot To, Val Result) {
    if (To != slot::Zero && (Result || !Compute.IsPerLane))
      write(To, Result ? shared(G.within(Result, Care), Care) : G.Zero, Care);
  };
  if (!Compute.IsPerLane) {
    Deliver(Compute.Result.Lo, Low);
    Deliver(Compute.Result.Hi, High);
    Deliver(Compute.FlagOut.Lo, Flag);
    return Deliver(Compute.FlagOut.Hi, NoValue);
  }
  if (!Flag) {
    // The interpreter leaves it alone unless no lane is active.
    write(Compute.FlagOut.Lo, NoValue, Path);
    write(Compute.FlagOut.Hi, NoValue, Path);
  } else if (Compute.FlagOut.Lo != slot::Zero) {
    writeMask(Compute.FlagOut,
              Conds.both(Care, A.Rules.isNonZero(shared(Flag, Care))));
  }
  Deliver(Compute.Result.Lo, Low);
  if (Compute.Result.Hi.IsVector)
    Deliver(Compute.Result.Hi, High);
}

void SymbolicWave::perform(const step::Uninterpreted &Unknown) {
  if (Unknown.Results.empty())
    return;
  bool IsVector = Unknown.Results[0].IsVector;
  Cond Care = careFor(Unknown.Results[0]);
  SmallVector<std::pair<uint32_t, Val>> Inputs;
  for (auto [From, Role] : Unknown.Inputs) {
    if (From.IsVector && !IsVector)
      return refuse("it makes a scalar of a vector");
    Inputs.emplace_back(Role, use(From, Care, Unknown.Key + Role));
  }
  sort(Inputs);
  Val All = G.Zero;
  for (auto [Role, Holds] : Inputs)
    All = G.add({.Is = Form::Opaque,
                 .Arguments = {All, Holds},
                 .Number = Role,
                 .Possible = UINT32_MAX});
  uint64_t Key = mix(Unknown.Key, 2 * unsigned(Unknown.Looks) + IsVector);
  for (auto [I, To] : enumerate(Unknown.Results))
    write(To,
          G.add({.Is = Form::Opaque,
                 .Arguments = {All, NoValue, G.constant(I)},
                 .Number = Key,
                 .Possible = UINT32_MAX}),
          Care);
}

void SymbolicWave::perform(const step::ReadLane &Read) {
  if (!Read.To.IsVector && Read.Lane.IsVector)
    return refuse("a vector names its lane");
  Cond Care = careFor(Read.To);
  Val Lane = A.Rules.masked(use(Read.Lane, Care), P.WaveSize - 1);
  Cond Among = Read.SkipsInactive ? lanes() : Path;
  if (std::optional<uint64_t> Number = G.constantIn(Lane))
    Among = Conds.both(Among, A.Lanes.isLane(*Number));
  Val Each = use(Read.From, Among);
  if (Read.SkipsInactive)
    Each = G.select(lanes(), Each, G.Zero);
  write(Read.To,
        G[Each].IsUniform ? Each
                          : G.add({.Is = Form::AtLane,
                                   .Arguments = {Each, Lane},
                                   .Possible = G[Each].Possible}),
        Care);
}

void SymbolicWave::perform(const step::ReadFirstLane &Read) {
  write(Read.To, inFirstLane(Read.From, lanes()), Path);
}

void SymbolicWave::perform(const step::WriteLane &Write) {
  Val Lane = inFirstLane(Write.Lane, lanes());
  write(Write.To,
        Write.From.IsVector ? inFirstLane(Write.From, lanes())
                            : read(Write.From, Path),
        Write.To.IsVector ? Conds.both(Path, A.Lanes.isNamedBy(Lane)) : Path);
}

void SymbolicWave::perform(const step::Indexed &Move) {
  Slot Result = Move.IsWrite ? Move.Words[0] : Move.Value;
  auto IsVector = [](Slot Word) { return Word.IsVector != 0; };
  if (!Result.IsVector && (Move.Index.IsVector || Move.Value.IsVector ||
                           any_of(Move.Words, IsVector)))
    return refuse("it makes a scalar of a vector");
  Cond Care = careFor(Result), Beyond = Care;
  Val Index = use(Move.Index, Care);
  Arms Parts;
  for (auto [I, Word] : enumerate(Move.Words)) {
    Cond Here = Conds.both(
        Beyond, A.Rules.areEqual(Index, G.constant(I - Move.Offset)));
    Parts.push_back({read(Move.IsWrite ? Move.Value : Word, Here), Here});
    Beyond = Conds.both(Beyond, ~Here);
  }
  for (auto [Word, Part] : zip(Move.Words, Parts))
    write(Move.IsWrite ? Word : Move.Value, Part.Holds, Part.Where);
  for (Slot Word : Move.IsWrite ? Move.Words : Slots{Move.Value})
    write(Word, Registers.undefined(!Word.IsVector), Beyond);
}

void SymbolicWave::perform(const step::Freeze &Freeze) {
  for (Slot Word : {Freeze.Value.Lo, Freeze.Value.Hi}) {
    Val Read = read(Word, Path);
    if (Val Frozen = defined(Read, Word, Path, 0); Frozen != Read)
      write(Word, Frozen, Path);
  }
}

void SymbolicWave::perform(const step::Branch &Branch) {
  Cond Zero = isZero(Branch.Condition);
  Cond Taken = Conds.both(Path, Branch.IfZero ? Zero : ~Zero);
  Reaches[Branch.Target] = Conds.either(Reaches[Branch.Target], Taken);
  Left = Conds.either(Left, Taken);
  setPath(Conds.both(Path, ~Taken));
}

} // namespace mirfix::proof
