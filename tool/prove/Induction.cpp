#include "tool/prove/Induction.h"

namespace mirfix::proof {

constexpr unsigned MostGuesses = 2;

static unsigned firstEntryOf(const LoopSide &S) {
  const Program &P = S.Wave.P;
  const ProgramBlock &Block = P.Blocks[S.Header];
  return P.Steps[std::min<size_t>(Block.Begin, P.Steps.size() - 1)].Origin;
}

void Induction::fail(StringRef What, Cond Was, Cond Is) {
  A.fail({What, firstEntryOf(Old), firstEntryOf(New), true,
          Conds.differ(Was, Is)});
}

Induction::Regions Induction::regionsOf(Cond OnPath, Cond Lanes) const {
  return {Lanes, Conds.both(Conds.both(OnPath, Entered), ~Lanes),
          Conds.both(OnPath, ~Entered)};
}

Cond Induction::careOf(const Carried &Each, unsigned R,
                       const Regions &In) const {
  return Each.numCells() > 1
             ? In[R]
             : Conds.either(Conds.either(In[Active], In[Left]), In[Outside]);
}

void Induction::enter() {
  Path = New.Wave.Reaches[New.Header];
  Cond OldPath = Old.Wave.Reaches[Old.Header];
  if (!A.Equal.holds(OldPath, Path, Always, Always))
    return fail("the loop may be entered on other paths", OldPath, Path);
  Entered = New.Wave.activeOn(Path);
  if (Cond Lanes = Old.Wave.activeOn(Path);
      !A.Equal.holds(Lanes, Entered, Path, Path))
    return fail("other lanes may enter the loop", Lanes, Entered);
  for (Side &S : Sides) {
    S.NumWritesOnEntry = S.Wave.Registers.history().size();
    for (Carried &Each : S.Slots) {
      Each.OnEntry = S.Wave.Registers.stateOf(Each.Where);
      for (Cell &C : Each.Cells) {
        C.Entry = NoValue;
        C.GuessesLeft = C.Is == Cell::Varies ? 0 : MostGuesses;
      }
    }
  }
}

/// What a cell holds, given what its slot does.
Val Induction::valueIn(Side &S, const Carried &Each, Val Read, Cond OnPath,
                       Cond Care) {
  if (Care == Never)
    return G.Zero;
  if (!Each.Half || Read == Undefined)
    return Read;
  Val Word = S.Wave.defined(Read, Each.Where, OnPath, 0);
  return G.truth(Conds.simplify(A.Lanes.bitOf(Word, *Each.Half), Care));
}

/// No lane has left on entry.
Val Induction::entryOf(Side &S, Carried &Each, unsigned R) {
  Val &Entry = Each.Cells[R].Entry;
  if (Entry)
    return Entry;
  if (R == Left)
    return Entry = Undefined;
  Cond Care = careOf(Each, R, regionsOf(Path, Entered));
  Val Read =
      S.Wave.Registers.read(Each.Where, Each.OnEntry, Each.Half ? Path : Care);
  return Entry = valueIn(S, Each, Read, Path, Care);
}

Val Induction::assumed(Side &S, Carried &Each, unsigned R) {
  const Cell &C = Each.Cells[R];
  if (C.Is == Cell::Unchanged)
    return entryOf(S, Each, R);
  if (C.Is == Cell::Guessed)
    return C.Guess;
  if (C.Is == Cell::Unset)
    return G.Zero;
  Val &Symbol = Symbols[C.Class];
  if (Symbol)
    return Symbol;
  Val Own =
      G.newSymbol(Source::Other, C.Sort == Scalar, Each.Half ? 1 : UINT32_MAX);
  if (A.Deeper)
    A.FirstValues[Own] = entryOf(S, Each, R);
  return Symbol = Each.Half ? G.truth(G.atom(Own)) : Own;
}

void Induction::assume(Side &S, Carried &Each) {
  Layers &Registers = S.Wave.Registers;
  if (!Each.Half) {
    for (unsigned R = 0; R < Each.numCells(); ++R)
      if (Each.Cells[R].Is != Cell::Unchanged) {
        Cond Care = careOf(Each, R, Now);
        Registers.write(Each.Where, G.within(assumed(S, Each, R), Care), Care);
      }
    return;
  }
  Cond Bits = Never;
  for (unsigned R = 0; R < NumRegions; ++R) {
    Val Truth = assumed(S, Each, R);
    Cond Bit = Truth == Undefined ? G.newCondition() : A.Rules.isNonZero(Truth);
    Bits = Conds.either(Bits, Conds.both(Now[R], Bit));
  }
  Registers.write(Each.Where, A.Lanes.ballot(Bits, *Each.Half), Path);
}

void Induction::assume() {
  Cond Lanes = Entered;
  if (Shrinks) {
    Val Stays = G.newSymbol(Source::Other, false, 1);
    A.FirstValues[Stays] = G.One;
    Lanes = Conds.both(Entered, G.atom(Stays));
  }
  Now = regionsOf(Path, Lanes);
  Symbols.clear();
  for (Side &S : Sides) {
    Layers &Registers = S.Wave.Registers;
    Registers.undoFrom(S.NumWritesOnEntry);
    S.Wave.Reaches[S.Header] = Path;
    Registers.write(slot::Exec.Lo, A.Lanes.ballot(Lanes, 0), Path);
    if (G.WaveSize > 32)
      Registers.write(slot::Exec.Hi, A.Lanes.ballot(Lanes, 1), Path);
    for (Slot Word : S.Scratch)
      Registers.write(Word, NoValue, Path);
    for (Carried &Each : S.Slots)
      assume(S, Each);
  }
}

/// A slot that is not listed is assumed to be unchanged. Returns whether the
/// list was complete.
bool Induction::findWrites(Side &S) {
  constexpr unsigned IsScratch = ~0U;
  const Layers &Registers = S.Wave.Registers;
  bool WasComplete = true;
  for (auto [To, Where, Before] :
       Registers.history().drop_front(S.NumWritesOnEntry)) {
    G.Work.spend();
    if (To == slot::Exec.Lo || (To == slot::Exec.Hi && G.WaveSize > 32))
      continue;
    unsigned Index = Registers.indexOf(To);
    auto [Place, IsNew] = S.Places.try_emplace(
        Index,
        S.Uncarried.isTemporary(Index, S.Header) ? IsScratch : S.Slots.size());
    if (IsNew && Place->second == IsScratch) {
      S.Scratch.push_back(To);
      WasComplete = false;
    } else if (IsNew) {
      Carried &Added = S.Slots.emplace_back(Carried{To, Before});
      for (Cell &C : Added.Cells)
        C.GuessesLeft = MostGuesses;
      Added.Cells[Left].Is = Cell::Unset;
      // Its lanes that have left were taken to be as on entry.
      WasComplete &= !Shrinks || !To.IsVector;
    }
    if (To.IsVector && Place->second != IsScratch &&
        !Conds.implies(Where, Entered))
      S.Slots[Place->second].ReachesOutside = true;
  }
  return WasComplete;
}

bool Induction::confirmLanes(Cond &Back, Cond &Lanes) {
  Back = std::exchange(New.Wave.Reaches[New.Header], Never);
  Cond OldBack = std::exchange(Old.Wave.Reaches[Old.Header], Never);
  if (!A.Equal.holds(OldBack, Back, Path, Path))
    fail("the loop may repeat under another condition", OldBack, Back);
  Lanes = New.Wave.activeOn(Back);
  if (Cond OldLanes = Old.Wave.activeOn(Back);
      !A.Equal.holds(OldLanes, Lanes, Back, Back))
    fail("other lanes may repeat the loop", OldLanes, Lanes);
  if (!Conds.implies(Lanes, Entered))
    A.fail({"lanes may join the loop", std::nullopt, firstEntryOf(New)});
  return Lanes == Conds.both(Back, Entered) || std::exchange(Shrinks, true);
}

/// Returns false if the slot has turned out to be a mask.
bool Induction::findNext(Side &S, Carried &Each, Cond Back,
                         const Regions &Next) {
  Layers &Registers = S.Wave.Registers;
  Val Scalar = Each.Where.IsVector ? NoValue : Registers.read(Each.Where, Back);
  bool BecomesMask = Scalar && !Each.Half && A.Lanes.halfOf(Scalar);
  if (BecomesMask) {
    Each.Half = A.Lanes.halfOf(Scalar);
    Each.Cells.fill({.GuessesLeft = MostGuesses});
    Each.Cells[Left].Is = Cell::Unset;
  }
  for (unsigned R = 0; R < Each.numCells(); ++R) {
    Cond Care = careOf(Each, R, Next);
    // What was assumed of the lanes that had left before says nothing yet.
    if (R == Left && Each.Cells[R].Is == Cell::Unset)
      Care = Conds.both(Care, Now[Active]);
    Each.Cells[R].Next =
        valueIn(S, Each, Scalar ? Scalar : Registers.read(Each.Where, Care),
                Back, Care);
  }
  return !BecomesMask;
}

struct Induction::Group {
  Kind Sort;
  Val Entry, Next;
  /// It is the active lanes of a vector.
  bool IsActive = false;
};

/// Puts the cells that vary into classes. One of the first version joins any
/// class of the second whose values are among those that it may have.
class Induction::Grouping {
public:
  Grouping(Attempt &A, Cond Path, Cond Back) : A(A), Path(Path), Back(Back) {}

  /// Likely is the class that a cell was in with the first of its kind.
  std::optional<unsigned> find(const Group &Own, bool IsFirstVersion,
                               std::optional<unsigned> Likely, Cond OnEntry,
                               Cond OnWayBack) {
    auto Fits = [&](unsigned Class) {
      const Group &Other = Groups[Class];
      return A.Work.spend() &&
             (Own.IsActive ? Other.Sort == Vector || Other.Sort == Scalar
                           : Other.Sort == Own.Sort) &&
             A.Equal.holdsPlainly(Own.Entry, Other.Entry, OnEntry, Path) &&
             A.Equal.holdsPlainly(Own.Next, Other.Next, OnWayBack, Back);
    };
    if (Likely && *Likely < NumOfSecond && Fits(*Likely))
      return Likely;
    auto Found = Numbers.find({Own.Sort, Own.Entry, Own.Next});
    if (Found != Numbers.end())
      return Found->second;
    // What starts undefined and is written in part fits several classes. The
    // right one keeps the rest of its first value too.
    auto KeepsEntry = [&](const Group &Cell) {
      return A.G[Cell.Next].Is == Form::Merge &&
             is_contained(A.G[Cell.Next].Arguments, Cell.Entry);
    };
    for (unsigned Class = 0;
         IsFirstVersion && KeepsEntry(Own) && Class < NumOfSecond; ++Class)
      if (KeepsEntry(Groups[Class]) && Fits(Class))
        return Class;
    for (unsigned Class = 0; IsFirstVersion && Class < NumOfSecond; ++Class)
      if (Fits(Class))
        return Class;
    return std::nullopt;
  }
  unsigned add(const Group &Own, bool IsFirstVersion) {
    Numbers[{Own.Sort, Own.Entry, Own.Next}] = Groups.size();
    Groups.push_back(Own);
    NumOfSecond += !IsFirstVersion;
    return Groups.size() - 1;
  }

  Kind kindOf(unsigned Class) const { return Groups[Class].Sort; }
  Val nextOf(unsigned Class) const { return Groups[Class].Next; }

private:
  Attempt &A;
  const Cond Path, Back;
  std::vector<Group> Groups;
  DenseMap<std::tuple<unsigned, Val, Val>, unsigned> Numbers;
  unsigned NumOfSecond = 0;
};

/// What one run of the loops' bodies has shown.
struct Induction::Round {
  /// The path back to the header.
  Cond Back;
  Regions OnEntry, OnWayBack;
  Grouping Classes;
  /// For each class that was assumed, the one that its first cell is in now.
  DenseMap<unsigned, unsigned> NewClasses{};
};

/// A cell of the first version that enters with a value and comes back
/// undefined on some path could be said to keep the value. But if the second
/// version has junk there, the cell must vary with it.
bool Induction::variesWithJunk(Carried &Each, unsigned R, Round &Ran) {
  const Cell &C = Each.Cells[R];
  Cond Care = careOf(Each, R, Ran.OnWayBack);
  if (C.Is != Cell::Unchanged || C.Entry == Undefined ||
      !A.Picks.hasUndefinedArm(C.Next, Care))
    return false;
  std::optional<unsigned> Class = Ran.Classes.find(
      {Each.kindOf(R), C.Entry, C.Next, Each.kindOf(R) == Vector},
      /*IsFirstVersion=*/true, std::nullopt, careOf(Each, R, Ran.OnEntry),
      Care);
  return Class && A.Picks.hasUndefinedArm(Ran.Classes.nextOf(*Class), Care);
}

/// Whether a cell that was assumed to have a fixed value has it again.
bool Induction::keepsValue(Side &S, Carried &Each, unsigned R, Round &Ran) {
  const Cell &C = Each.Cells[R];
  Cond Care = careOf(Each, R, Ran.OnWayBack);
  Val Entry = entryOf(S, Each, R);
  A.Equal.fixChoices();
  return C.Is != Cell::Varies &&
         (Care == Never || (C.Is != Cell::Unset &&
                            A.Equal.holdsPlainly(C.Next, assumed(S, Each, R),
                                                 Care, Ran.Back))) &&
         (C.Is != Cell::Guessed || Entry == Undefined) &&
         !(S.Wave.IsFirstVersion && variesWithJunk(Each, R, Ran));
}

/// Gives any other cell a class, or a guess at its value. Returns whether that
/// is what was assumed.
bool Induction::classify(Side &S, Carried &Each, unsigned R, Round &Ran) {
  Cell &C = Each.Cells[R];
  bool IsOld = S.Wave.IsFirstVersion, Varied = C.Is == Cell::Varies;
  Group Own{Each.kindOf(R), C.Entry, C.Next, Each.kindOf(R) == Vector};
  if (Own.IsActive && G[C.Entry].IsUniform && G[C.Next].IsUniform &&
      (!Varied || C.Sort == Scalar))
    Own.Sort = Scalar;
  std::optional<unsigned> Likely, Class;
  if (Varied && Ran.NewClasses.contains(C.Class))
    Likely = Ran.NewClasses[C.Class];
  bool MayGuess = !Varied && C.Entry == Undefined && C.GuessesLeft;
  if (IsOld || !MayGuess)
    Class = Ran.Classes.find(Own, IsOld, Likely, careOf(Each, R, Ran.OnEntry),
                             careOf(Each, R, Ran.OnWayBack));
  if (!Class && MayGuess) {
    C.GuessesLeft = C.Is == Cell::Guessed || R == Left ? 0 : C.GuessesLeft - 1;
    C.Is = Cell::Guessed;
    C.Guess = C.Next;
    return false;
  }
  unsigned Number = Class ? *Class : Ran.Classes.add(Own, IsOld);
  bool IsAsAssumed =
      Varied && C.Sort == Ran.Classes.kindOf(Number) &&
      Ran.NewClasses.try_emplace(C.Class, Number).first->second == Number;
  C.Sort = Ran.Classes.kindOf(Number);
  C.Is = Cell::Varies;
  C.Class = Number;
  return IsAsAssumed;
}

bool Induction::confirm() {
  Cond Back, Lanes;
  bool Holds = confirmLanes(Back, Lanes);
  Round Ran{
      Back, regionsOf(Path, Entered), regionsOf(Back, Lanes), {A, Path, Back}};
  for (Side &S : Sides) {
    Holds &= findWrites(S);
    for (Carried &Each : S.Slots) {
      Holds &= findNext(S, Each, Back, Ran.OnWayBack);
      for (unsigned R = 0; R < Each.numCells() && !A.hasFailed(); ++R)
        Holds &= keepsValue(S, Each, R, Ran) || classify(S, Each, R, Ran);
    }
  }
  return Holds;
}

} // namespace mirfix::proof
