// The values of both versions of a function, as one graph in which equal
// expressions are one node.
//
// A node stands for a word, or for 64 bits, in each lane. Nearly all are
// functions of their arguments in the same lane, so that reasoning about one
// arbitrary lane covers them all. A truth is a choice between 1 and 0 by a
// condition, and the variables of conditions are nodes again: its *atoms*.

#ifndef MIRFIX_TOOL_PROVE_GRAPH_H
#define MIRFIX_TOOL_PROVE_GRAPH_H

#include "passes/isa/Formula.h"
#include "tool/prove/Conditions.h"

#include "llvm/ADT/ArrayRef.h"

namespace mirfix::proof {

/// The number of a node. A node's arguments and atoms have lower ones.
using Val = uint32_t;

constexpr Val NoValue = 0;
/// Only the first version has it, and only as a whole value or as an arm of a
/// Merge. See Choices.h.
constexpr Val Undefined = 1;

enum class Form : uint8_t {
  Nothing,
  Constant,
  Symbol,
  /// Expr::Op of the arguments. A comparison is an atom.
  Operation,
  /// Where ? first : second. An instruction makes a Select, and a Merge comes
  /// from a few writes to different lanes or on different paths.
  Select,
  Merge,
  /// What a memory, the first argument, holds at the second.
  Load,
  /// Some function of the arguments, which Number names.
  Opaque,
  /// An atom: the bit of the argument that belongs to this lane, modulo 32.
  OwnBit,
  // The rest look at other lanes.
  /// Half of the mask of the lanes in Where. Number is 1 for the upper half.
  Ballot,
  /// An atom: whether Where holds in any lane.
  AnyLane,
  /// The first argument in the lane that the second names.
  AtLane,
  /// The argument in the first lane of Where.
  FirstLane,
};

/// What a symbol stands for. It may be any value.
enum class Source : uint8_t {
  /// What the register with this word holds on entry.
  Register,
  SpecialRegister,
  Preload,
  LaneConstant,
  /// The lane's number, and one of its bits. Nothing relates the two.
  LaneNumber,
  LaneBit,
  /// Whether the lane is active on entry.
  Exec,
  // No two of the following are the same.
  /// An undefined value of the second version.
  Junk,
  /// One of the first version, which the proof may pick.
  Choice,
  /// The state of memory, the result of an event, or a value in a loop.
  Other,
};

struct Expr {
  Form Is = Form::Nothing;
  Primitive Op = Primitive::Input;
  bool IsWide = false;
  /// It is the same in every lane. False says nothing.
  bool IsUniform = true;
  std::array<Val, 3> Arguments = {};
  Cond Where = Always;
  uint64_t Number = 0;
  // These follow from the rest.
  /// The bits that may be set.
  uint64_t Possible = 0;
  /// The variable of an atom, once it has one.
  Cond Atom = Always;

  bool is(Primitive Which) const {
    return Is == Form::Operation && Op == Which;
  }
  bool isChoice() const { return Is == Form::Select || Is == Form::Merge; }
  bool isFrom(Source Which) const {
    return Is == Form::Symbol && Source(Number >> 32) == Which;
  }
  unsigned width() const { return IsWide ? 64 : 32; }
  uint64_t allBits() const { return IsWide ? UINT64_MAX : UINT32_MAX; }
  bool isCommutative() const;
  FloatFunction floatFunction() const;
};

/// Names a float function, in Expr::Number.
uint64_t numberOf(const FloatFunction &F);

/// What an operation gives for these arguments.
uint64_t evaluateOperation(const Expr &E, bool ReadsWide,
                           std::array<uint64_t, 3> Arguments);

/// A value, and where it is the one that counts.
struct Arm {
  Val Holds;
  Cond Where;
};
using Arms = SmallVector<Arm, 4>;

class Graph {
public:
  Graph(Budget &Work, unsigned WaveSize);

  /// The reference lasts until a node is added.
  const Expr &operator[](Val V) const { return Nodes[V]; }
  unsigned size() const { return Nodes.size(); }
  /// The node as it is, without any rule.
  Val add(Expr E);

  Val constant(uint64_t Bits, bool IsWide = false);
  std::optional<uint64_t> constantIn(Val V) const {
    return Nodes[V].Is == Form::Constant ? std::optional(Nodes[V].Number)
                                         : std::nullopt;
  }
  /// In either version.
  bool isUndefined(Val V) const {
    return V == Undefined || Nodes[V].isFrom(Source::Junk);
  }
  Val symbol(Source From, uint32_t Index, bool IsUniform,
             uint32_t Possible = UINT32_MAX);
  Val newSymbol(Source From, bool IsUniform, uint32_t Possible = UINT32_MAX) {
    return symbol(From, size(), IsUniform, Possible);
  }

  /// The variable for a node that is 0 or 1.
  Cond atom(Val V);
  Val atomOf(unsigned Variable) const { return Atoms[Variable]; }
  Cond newCondition() { return atom(newSymbol(Source::Other, false, 1)); }
  Val truth(Cond C) { return select(C, One, Zero); }
  Val select(Cond C, Val IfSet, Val IfClear, Form As = Form::Select);

  /// Adds the values that V has within Care, none of which is a Merge.
  void split(Val V, Cond Care, Arms &Into);
  /// The opposite. The arms exclude each other, and their order does not count.
  Val merge(Arms &Parts);
  /// Leaves one arm for each value, in the order of the values.
  void uniteEqualArms(Arms &Parts);
  /// V, without the arms that lie outside Care.
  Val within(Val V, Cond Care);

  Budget &Work;
  Conditions Conds;
  const unsigned WaveSize;
  Val Zero, One;

private:
  Val &placeOf(const Expr &E);
  uint64_t possibleBits(const Expr &E) const;
  Form formOfMerge(ArrayRef<Arm> Parts) const;

  std::vector<Expr> Nodes;
  /// Open addressing, over the numbers of the nodes.
  std::vector<Val> Table;
  std::vector<Val> Atoms;
};

} // namespace mirfix::proof

#endif
