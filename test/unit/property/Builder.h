// Turns patterns of instructions into a function of one of the three forms.
//
// The code works on a few variables. In SSA form each write makes a new virtual
// register; otherwise a variable keeps one virtual or physical register.
//
// In a pattern, `{...}` stands for one of the letters in it, picked at random.
// A capital letter is a write.
//
//   s d  32- and 64-bit scalar     i  inline constant     c  SCC
//   v w  32- and 64-bit vector     l  any 32-bit constant u  VCC, as an operand
//   m    lane mask                 q  any 64-bit constant y  VCC, if implicit
//   a    accumulator               t  a `v` that `T` writes too
//   e n  this construct's saved EXEC and loop counter
//   r    each lane's number of rounds, from 0 to 3
//   1-9  the pattern's nth source again
//
// `#` is the wave size, and `$exec#` is EXEC at that size. `?` is a number that
// is new in each use of a pattern. `[` and `]` are a bundle's braces.

#ifndef MIRFIX_TEST_UNIT_PROPERTY_BUILDER_H
#define MIRFIX_TEST_UNIT_PROPERTY_BUILDER_H

#include "test/unit/property/Generator.h"
#include "test/unit/property/Listing.h"

namespace mirfix::property {

class Builder {
public:
  /// The register that holds each variable.
  using Bindings = std::vector<std::string>;
  static constexpr unsigned MaxDepth = 3;

  Builder(const TestGpu &Target, Form F, Random &Rng);

  /// Appends the pattern's lines. Equal seeds pick the same sources.
  void emit(StringRef Pattern, uint32_t Seed);
  void emit(StringRef Pattern) { emit(Pattern, Rng.next()); }
  /// Gives a value to every variable, or only to those that a call clobbers.
  void initialize(bool AfterCall);

  unsigned currentBlock() const { return Blocks.size() - 1; }
  /// Starts a block that the current one falls into, or does not.
  unsigned startBlock(bool FallsInto = true);
  void addEdge(unsigned From, unsigned To);
  /// Adds the edge, and names To wherever From says `%bb.next`.
  void resolveBranch(unsigned From, unsigned To);
  /// In SSA form, adds a PHI for each variable that differs on the edge from
  /// Other, and for a few that do not. Previous is the other predecessor.
  void merge(unsigned Previous, unsigned Other, const Bindings &InOther);
  /// In SSA form, starts PHIs for some variables. closeLoop finishes them.
  std::vector<unsigned> openLoop();
  void closeLoop(unsigned Header, ArrayRef<unsigned> Carried);
  /// Takes the vector variables, or the others, back to these registers.
  void restore(const Bindings &Earlier, bool Vectors);

  /// Whether scalar variables are of a class without $m0.
  bool excludesM0() const { return ScalarClass != "sreg_32"; }
  std::vector<Block> takeBlocks() { return std::move(Blocks); }

  Bindings Current;
  /// How many constructs are open. It picks the variables `e` and `n`.
  unsigned Depth = 0;

private:
  struct Variable {
    char Letter;
    /// The number of its first register in allocated code.
    unsigned Home;
  };
  /// A variable, one half of it, or else fixed text.
  struct Operand {
    int Index = -1;
    int Half = -1;
    std::string Text;
  };

  bool isWide(const Variable &V) const;
  StringRef classOf(const Variable &V) const;
  std::vector<std::string> unitsOf(const Operand &Op) const;
  Operand choose(char Letter, bool IsDef, Random &From);
  void append(Instruction &I, const Operand &Op, bool IsDef);
  void emitLine(StringRef Line, Random &From, std::vector<Operand> &Sources);
  void addPhi(unsigned Index, unsigned Previous);
  void extendPhi(Instruction &Phi, const std::string &Register, unsigned From);

  const TestGpu &Target;
  Form F;
  Random &Rng;
  StringRef ScalarClass;
  std::vector<Variable> Variables;
  std::vector<Block> Blocks;
  unsigned NumRegisters = 0, NumPatterns = 0;
  /// While set, `{V}` and its like write this variable, and all its lanes.
  int Initializing = -1;
};

} // namespace mirfix::property

#endif
