// The hypothesis about a pair of loops, one in each version.
//
// At the header, the lanes fall into three regions: those that are active,
// those that have left the loop, and those that never entered it. A *cell* is a
// slot in one region. That goes for a lane mask too, while any other scalar is
// one cell. The hypothesis says of each cell that it has a fixed value, or puts
// it in a class of cells that are equal, which get one new symbol.
//
// It starts as "nothing changes". Both loops are run once from it, and cells
// are then put in classes by what they hold on entry and on the way back to the
// header. When a round has confirmed all that it assumed, the hypothesis holds
// in every iteration. That round then stands for any iteration, and so for the
// last, from which the code after the loop goes on. The loops go back under the
// same condition, so one ends exactly when the other does.

#ifndef MIRFIX_TOOL_PROVE_INDUCTION_H
#define MIRFIX_TOOL_PROVE_INDUCTION_H

#include "tool/prove/SymbolicWave.h"
#include "tool/prove/Temporaries.h"

namespace mirfix::proof {

/// One version's half of a pair of loops.
struct LoopSide {
  SymbolicWave &Wave;
  const Temporaries &Uncarried;
  unsigned Header;
};

class Induction {
public:
  /// Second is the second version.
  Induction(Attempt &A, LoopSide First, LoopSide Second)
      : A(A), G(A.G), Conds(G.Conds), Sides{Second, First} {}

  Induction(const Induction &) = delete;
  Induction &operator=(const Induction &) = delete;

  /// Both waves have come to the header. When an outer loop comes here again,
  /// what was given up before stays so.
  void enter();
  /// Puts the waves at the header, in the state that the hypothesis describes.
  void assume();
  /// After they have run the body. If it fails, the hypothesis is revised.
  bool confirm();

private:
  enum Region : uint8_t { Active, Left, Outside, NumRegions };
  using Regions = std::array<Cond, NumRegions>;

  /// Cells of different kinds are never in one class. The active lanes of a
  /// vector count as a scalar if they agree.
  enum Kind : uint8_t {
    Vector,
    Mask = Vector + unsigned(NumRegions),
    Scalar = Mask + unsigned(NumRegions)
  };

  struct Cell {
    enum : uint8_t { Unchanged, Guessed, Varies, Unset } Is = Unchanged;
    uint8_t GuessesLeft = 0;
    unsigned Class = 0;
    /// Of its class.
    Kind Sort = Scalar;
    /// For a mask, these are truths. Entry is Undefined if any value will do.
    Val Entry = NoValue, Guess = NoValue, Next = NoValue;
  };
  struct Carried {
    Slot Where;
    Layers::State OnEntry;
    /// If it is half of a lane mask.
    std::optional<unsigned> Half;
    /// The loop writes to lanes that have not entered it.
    bool ReachesOutside = false;
    std::array<Cell, NumRegions> Cells;

    unsigned numCells() const {
      return Half || ReachesOutside ? 3 : Where.IsVector ? 2 : 1;
    }
    Kind kindOf(unsigned R) const {
      return Half ? Kind(Mask + R) : Where.IsVector ? Kind(Vector + R) : Scalar;
    }
  };
  struct Side : LoopSide {
    Side(LoopSide Own) : LoopSide(Own) {}

    std::vector<Carried> Slots;
    DenseMap<unsigned, unsigned> Places;
    std::vector<Slot> Scratch;
    size_t NumWritesOnEntry = 0;
  };
  struct Group;
  class Grouping;
  struct Round;

  Regions regionsOf(Cond OnPath, Cond Lanes) const;
  Cond careOf(const Carried &Each, unsigned R, const Regions &In) const;
  Val valueIn(Side &S, const Carried &Each, Val Read, Cond OnPath, Cond Care);
  Val entryOf(Side &S, Carried &Each, unsigned R);
  Val assumed(Side &S, Carried &Each, unsigned R);
  void assume(Side &S, Carried &Each);
  bool findWrites(Side &S);
  bool findNext(Side &S, Carried &Each, Cond Back, const Regions &Next);
  bool confirmLanes(Cond &Back, Cond &Lanes);
  bool variesWithJunk(Carried &Each, unsigned R, Round &Ran);
  bool keepsValue(Side &S, Carried &Each, unsigned R, Round &Ran);
  bool classify(Side &S, Carried &Each, unsigned R, Round &Ran);
  void fail(StringRef What, Cond Was, Cond Is);

  Attempt &A;
  Graph &G;
  Conditions &Conds;
  /// The second version comes first.
  std::array<Side, 2> Sides;
  const LoopSide &New = Sides[0], &Old = Sides[1];
  /// The path to the header, and the active lanes there.
  Cond Path = Never, Entered = Never;
  /// Whether lanes leave the loop one by one.
  bool Shrinks = false;
  Regions Now;
  DenseMap<unsigned, Val> Symbols;
};

} // namespace mirfix::proof

#endif
