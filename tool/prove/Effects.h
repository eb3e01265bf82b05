// Pairs what the two versions do to memory and show to the outside, within one
// *segment*: the code from one loop's boundary to the next.
//
// The second version lists its effects, and each of its loads reads the memory
// as it is after a number of them. Each effect of the first version must then
// be equal to one in that list, and each of its loads takes the value of one at
// the same address. Whatever then is in another order must be independent, by
// what the first version promises.

#ifndef MIRFIX_TOOL_PROVE_EFFECTS_H
#define MIRFIX_TOOL_PROVE_EFFECTS_H

#include "tool/prove/Attempt.h"

namespace mirfix::proof {

/// An event or an access.
struct Action {
  /// A word that the outside sees where Care holds.
  struct Shown {
    Val Holds;
    Cond Care;
  };

  /// One of these two, unless it is a load that has no definition.
  const step::Event *Event = nullptr;
  const step::Access *Access = nullptr;
  const AccessRules *Rules = nullptr;
  /// Of an atomic.
  const Computation *Update = nullptr;
  unsigned Origin;
  Cond Path, Lanes;
  /// It has 64 bits.
  Val Address = NoValue;
  /// The data of an access. For an event, the words of its operands and then
  /// any registers of the caller.
  SmallVector<Shown, 2> Words;
};

class Effects {
public:
  explicit Effects(Attempt &A) : A(A), G(A.G) {}

  /// Returns a symbol that names the effect, for its results to depend on.
  Val perform(Action Made, bool IsFirstVersion);
  /// Of a load that nothing outside sees.
  Val load(const Action &Load, bool IsFirstVersion);
  /// Checks that nothing is left over, and starts the next segment.
  void finishSegment();

private:
  struct Listed {
    Action New;
    Val Name;
    std::optional<Action> Old;
    /// The first version's loads that come before it there, and after it in the
    /// second version.
    std::vector<Action> Overtaken;
  };
  struct Loaded {
    /// How many effects come before it.
    unsigned Position;
    Val Holds;
    bool IsTaken = false;
  };
  /// An access that is meant to stay within a stack object.
  struct Aimed {
    Val Offset;
    const StackObject *Object;
    Cond Lanes, Path;
    unsigned Origin;
  };

  Val match(Action Old);
  void skipSettled(size_t End);
  std::optional<size_t> findPartner(const Action &Old);
  void reportMismatch(const Action &Old, const Action &New);
  Val valueOf(const Action &Load, Val Memory);
  Val memoryAt(unsigned Position);
  Loaded *findPartner(const Action &Load, MutableArrayRef<Loaded> Others);
  Val matchLoad(const Action &Load);
  void noteAim(const Action &Made, bool IsFirstVersion);
  void checkAims();

  Attempt &A;
  Graph &G;
  std::vector<Listed> List;
  /// The first that has no partner yet, and the one after the last that has.
  size_t FirstOpen = 0, EndOfPaired = 0;
  DenseMap<unsigned, Val> Memories;
  /// The second version's loads, by their value in no particular memory.
  DenseMap<Val, SmallVector<Loaded, 1>> Loads;
  std::vector<Aimed> OldAims, NewAims;
};

} // namespace mirfix::proof

#endif
