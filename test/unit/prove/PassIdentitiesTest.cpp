// Has the solver prove the identities of passes/analysis/Identities.cpp, for
// the formula of every opcode that they may be used on.

#include "passes/isa/Computation.h"
#include "passes/isa/Names.h"
#include "test/unit/prove/Identities.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCInstrInfo.h"

#include <gtest/gtest.h>

namespace pass_identities_test {

using namespace mirfix;
using namespace mirfix::proof;

namespace {

using enum Operation;

/// The sources, and the result that they give. A condition on known bits is met
/// by masking: X & Y has no bit that Y lacks. Width is that of the result.
struct Identity {
  SmallVector<Operation, 3> Ops;
  const char *Text;
  std::vector<Term> (*Build)(Term X, Term Y, Term Z, Term Zero, unsigned Width);
  /// The incoming flag, unless any will do.
  std::optional<bool> Flag = false;
};

#define GIVES(RESULT, ...)                                                     \
  #__VA_ARGS__ " gives " #RESULT,                                              \
      []([[maybe_unused]] Term X, [[maybe_unused]] Term Y,                     \
         [[maybe_unused]] Term Z, [[maybe_unused]] Term Zero,                  \
         [[maybe_unused]] unsigned Width) -> std::vector<Term> {               \
        return {RESULT, __VA_ARGS__};                                          \
      }

Term lowBits(Term X, Term Count) { return X & ((X.constant(1) << Count) - 1); }

const Identity Identities[] = {
    {{And}, GIVES(X & Y, X &Y, Y)},
    {{And}, GIVES(X & Y, Y, X &Y)},
    {{Or}, GIVES(Y, X &Y, Y)},
    {{Or}, GIVES(Y, Y, X &Y)},
    {{And, Or, Min, Max}, GIVES(X, X, X)},
    {{Xor, AndN2, Sub, SubBorrow}, GIVES(Zero, X, X)},
    {{Xor, Add, AddCarry, Sub, SubBorrow}, GIVES(X, X, Zero)},
    {{Xor, Add, AddCarry}, GIVES(X, Zero, X)},
    {{AndN2}, GIVES(X & Y, X &Y, Z & ~Y)},
    {{OrN2}, GIVES(~Zero, X, X)},
    {{OrN2}, GIVES(X, X, ~Zero)},
    {{AndOr}, GIVES(Z, X &Y, ~X, Z)},
    {{Bfi}, GIVES(X, ~Zero, X, Y)},
    {{Bfi}, GIVES(Y, Zero, X, Y)},
    {{Bfi}, GIVES(Y, X, Y, Y)},
    {{Mul, MulHi}, GIVES(Zero, X, Zero)},
    {{Mul, MulHi, Shl, LShr, AShr}, GIVES(Zero, Zero, X)},
    {{Mul}, GIVES(X, X, Zero + 1)},
    {{Mul}, GIVES(X, Zero + 1, X)},
    {{Mad}, GIVES(Z, X, Zero, Z)},
    {{Mad, ShlOr, ShlAdd}, GIVES(Z, Zero, X, Z)},
    {{Add3, Or3, Xor3}, GIVES(X, X, Zero, Zero)},
    {{Add3, Or3, Xor3}, GIVES(X, Zero, X, Zero)},
    {{Add3, Or3, Xor3}, GIVES(X, Zero, Zero, X)},
    {{Shl, LShr, AShr}, GIVES(X, X, Y *Width)},
    {{AlignBit}, GIVES(Y, X, Y, Z *Width)},
    {{Bfe},
     GIVES(lowBits(X, Z &(Width - 1)), lowBits(X, Z &(Width - 1)), Y *Width,
           Z)},
    {{Select}, GIVES(X, X, Y), true},
    {{Select}, GIVES(Y, X, Y), false},
    {{Select}, GIVES(X, X, X), std::nullopt},
    // The result is the flag, and is right if the relations hold Equal.
    {{Compare}, GIVES(Zero + 1, X, X)},
};

void check(Solver &Asks, const Identity &Rule, const Semantics &S) {
  FormulaBuilder B;
  auto Free = [&](unsigned I) {
    return joinWords(B.input(2 * I), B.input(2 * I + 1));
  };
  std::vector<Term> Terms = Rule.Build(Free(0), Free(1), Free(2),
                                       B.constant(0, true), bitWidth(S.Result));
  // A source that is narrower than the result is never taken for it.
  for (auto [Given, Place] : zip(drop_begin(Terms), S.Sources))
    if (Given.index() == Terms[0].index() &&
        Given.node().Op != Primitive::Constant &&

        bitWidth(Place.Type) != bitWidth(S.Result) && S.Op != Compare)
      return;
  TestGraph In;
  PerInput<Val> Symbols = In.symbols(), Words = Symbols;
  for (auto [I, Given] : enumerate(drop_begin(Terms))) {
    PerOutput<Val> Halves = In.plain(B.finish(Given, {}), Symbols);
    Words[input::sourceWord(I, false)] = Halves[0];
    Words[input::sourceWord(I, true)] = Halves[1];
  }
  if (Rule.Flag)
    Words[input::Flag] = In.G.constant(*Rule.Flag);
  PerOutput<Val> Results = In.plain(Computation::get(S).formula(), Words),
                 Expected = In.plain(B.finish(Terms[0], {}), Symbols);
  if (S.Op == Compare)
    EXPECT_TRUE(In.areEqual(Asks, Results[Formula::Flag],
                            In.G.constant((S.Relations & Equal) != 0)));
  else
    EXPECT_TRUE(In.areEqual(
        Asks, ArrayRef(Results).take_front(bitWidth(S.Result) / 32), Expected))
        << Rule.Text;
}

} // namespace

TEST(PassIdentities, SolverProvesEachForEveryOpcode) {
  Solver Asks;
  for (const Identity &Rule : Identities)
    for (Operation Op : Rule.Ops) {
      StringSet<> Stems;
      for (unsigned Opcode = 0; Opcode < opcodeTable().getNumOpcodes();
           ++Opcode) {
        const Semantics *S = semanticsOf(Opcode);
        if (!S || !S->IsFoldable || S->Op != Op ||
            (Op == Bfe && isSigned(S->Sources[0].Type)) ||
            !Stems.insert(opcodeStem(Opcode)).second)
          continue;
        SCOPED_TRACE(opcodeStem(Opcode).str());
        check(Asks, Rule, *S);
      }
      EXPECT_FALSE(Stems.empty())
          << Rule.Text << ", operation " << unsigned(Op);
    }
}

} // namespace pass_identities_test
