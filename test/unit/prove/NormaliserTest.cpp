// The normaliser's rules are identities: by the solver for integers, by all
// values of 16 bits for floats, and by samples of random expressions and of
// every opcode's formula.

#include "passes/isa/Computation.h"
#include "passes/isa/FloatFunctions.h"
#include "passes/isa/FloatTerms.h"
#include "passes/isa/Names.h"
#include "test/unit/prove/Identities.h"
#include "tool/prove/Samples.h"

#include "llvm/MC/MCInstrInfo.h"

#include <gtest/gtest.h>

#include <random>

namespace normaliser_test {

using namespace mirfix;
using namespace mirfix::proof;

namespace {

/// Two ways to write one value.
struct Rule {
  const char *Text;
  std::pair<Term, Term> (*Build)(Term X, Term Y, Term Z, Term W);
};

Term k(Term Like, uint64_t Bits) { return Like.constant(Bits); }
Term wide(Term Low, Term High) { return joinWords(Low, High); }
Term sar(Term A, uint64_t Amount) { return shiftRightSigned(A, Amount); }
Term slt(Term A, auto B) { return isLessSigned(A, B); }
/// As V_ADD_CO_U32 and V_ADDC_U32 do it.
Term addByWords(Term A, Term B) {
  Term Low = lowWord(A) + lowWord(B);
  return wide(Low, highWord(A) + highWord(B) + isBelow(Low, lowWord(A)));
}

#define RULE(LEFT, RIGHT)                                                      \
  {#LEFT " = " #RIGHT, []([[maybe_unused]] Term X, [[maybe_unused]] Term Y,    \
                          [[maybe_unused]] Term Z, [[maybe_unused]] Term W) {  \
     return std::pair(LEFT, RIGHT);                                            \
   }}

// NOLINTBEGIN(misc-redundant-expression)
const Rule IntegerRules[] = {
    // Truths and choices.
    RULE(isBelow(X, Y) & isBelow(Y, Z), !((!isBelow(Y, Z)) | (!isBelow(X, Y)))),
    RULE(equals(choose(isBelow(X, Y), k(X, 5), k(X, 9)) + 1, 6), isBelow(X, Y)),
    RULE(choose(X, isBelow(Y, Z), k(X, 0)), (!equals(X, 0)) & isBelow(Y, Z)),
    RULE(choose(X, choose(X, Y, Z), W), choose(X, Y, W)),
    RULE(choose(slt(X, Y), X, Y), choose(slt(Y, X), Y, X)),
    RULE(choose(isBelow(X, Y), Y, X), choose(isBelow(Y, X), X, Y)),
    RULE(choose(slt(X, 8), k(X, 7), X), choose(slt(X, 7), k(X, 7), X)),
    // Logic.
    RULE(X &X, X),
    RULE(X | X, X),
    RULE(X ^ X, k(X, 0)),
    RULE(X &Y, Y &X),
    RULE((X ^ 5) ^ Y, (Y ^ X) ^ 5),
    RULE((X ^ 5) ^ 6, X ^ 3),
    RULE((X | 5) | 6, X | 7),
    RULE((X & 0xf0) | (X & 0xf), X & 0xff),
    RULE((X & 3) | 7, k(X, 7)),
    RULE(X >> 24 & 0xfff, X >> 24),
    RULE(X >> 24 & 0xf0f, X >> 24 & 0xf),
    RULE((X << 16 | Y) & 0xffff, Y & 0xffff),
    RULE((X ^ Y << 8) & 0xff, X & 0xff),
    RULE(sar(X << 16, 16) & 0xffff, X & 0xffff),
    RULE(sar(X, 8) & 0xff, X >> 8 & 0xff),
    // The bits that may be set.
    RULE(((X & 0xff) + (Y & 0xff)) & 0x1ff, (X & 0xff) + (Y & 0xff)),
    RULE(((X << 2) + (Y << 3)) & 3, k(X, 0)),
    RULE((X & 0x1c) * (Y & 6) & 0xf8, (X & 0x1c) * (Y & 6)),
    RULE((X & 0xff) >> Y & 0xff, (X & 0xff) >> Y),
    RULE(X.owner().apply(Primitive::LeadingZeros, X) >> 7, k(X, 0)),
    // Sums and products.
    RULE((X + 3) + 4, X + 7),
    RULE((X + 3) + Y, X + (Y + 3)),
    RULE(X + X, X << 1),
    RULE(X - X, k(X, 0)),
    RULE(X - 3, X + -3),
    RULE((X + 3) - (Y + 1), (X - Y) + 2),
    RULE((X + Y) - X, Y),
    RULE((X + Y) - Y, X),
    RULE(X * 0, k(X, 0)),
    RULE(X * 1, X),
    RULE(X * 8, X << 3),
    RULE(lowWord(wide(X, Y) * wide(Z, W)), X *Z),
    // Shifts.
    RULE(X << (Y & 31), X << Y),
    RULE(X << (Y << 5), X),
    RULE(k(X, 0) << Y, k(X, 0)),
    RULE(X << 35, X << 3),
    RULE(sar(X >> 1, 3), X >> 4),
    RULE(X << 3 << 4, X << 7),
    RULE(X >> 20 >> 20, k(X, 0)),
    RULE(sar(sar(X, 20), 20), sar(X, 31)),
    RULE((X & 0xff0) >> 4, X >> 4 & 0xff),
    RULE((X & 0xff) << 4, X << 4 & 0xff0),
    RULE(X << 8 >> 8, X & 0xffffff),
    RULE(X << 8 >> 12, X >> 4 & 0xfffff),
    RULE(X >> 8 << 4, X >> 4 & 0xffffff0),
    RULE(packHalves(X, Y) >> 16, Y & 0xffff),
    RULE((X + 3) << 2, (X << 2) + 12),
    RULE(((X & 0xfff0) + 35) >> 4, ((X & 0xfff0) >> 4) + 2),
    RULE(((X << 4) + 23) & -16, (X << 4) + 16),
    RULE(wide(X, Y) << wide(Z, W), wide(X, Y) << Z),
    // Comparisons.
    RULE(equals(X, X), k(X, 1)),
    RULE(equals(X & 0xf, 16), k(X, 0)),
    RULE(equals(X + 3, 5), equals(X, 2)),
    RULE(equals(X ^ 3, 5), equals(X, 6)),
    RULE(equals(X & 8, 8), !equals(X & 8, 0)),
    RULE(equals(X ^ Y, 0), equals(Y, X)),
    RULE(equals(X - Y, 0), equals(X, Y)),
    RULE(slt(X, X), k(X, 0)),
    RULE(slt(X >> 1, Y >> 1), isBelow(X >> 1, Y >> 1)),
    RULE(slt(k(X, 5), X), !slt(X, 6)),
    RULE(isBelow(k(X, 0), X), !equals(X, 0)),
    RULE(slt(k(X, INT32_MAX), X), k(X, 0)),
    RULE(isBelow(k(X, -1), X), k(X, 0)),
    RULE(isBelow(X, 0), k(X, 0)),
    RULE(slt(X, 0x80000001), equals(X, 0x80000000)),
    RULE(isBelow(X & 0xff, 256), k(X, 1)),
    RULE(isBelow(X + Y, X), isBelow(X + Y, Y)),
    RULE(isBelow(X + 5, X), isBelow(X + 5, 5)),
    RULE(isBelow(X + Y + 3, Y + 1), isBelow(X + Y + 3, X + 2)),
    // Wide values.
    RULE(equals(wide(X, Y), wide(Z, W)), equals(X, Z) & equals(Y, W)),
    RULE(wide(X, Y) + wide(Z, W), addByWords(wide(X, Y), wide(Z, W))),
    RULE(wide(X, Y) - wide(Z, W), wide(X - Z, Y - W - isBelow(X, Z))),
    RULE(wide(X, Y) + 16 + 4, wide(X, Y) + 20),
    RULE(wide(X, Y) + 1 + -9, wide(X, Y) + -8),
    RULE(wide(X, k(X, 7)) + 16 + 4, wide(X, k(X, 7)) + 20),
    RULE(wide(X, Y) << 3, wide(X << 3, Y << 3 | X >> 29)),
    RULE(wide(X, Y) << 35, wide(k(X, 0), X << 3)),
    RULE(wide(X, Y) >> 3, wide(X >> 3 | Y << 29, Y >> 3)),
    RULE(wide(X, Y) >> 35, wide(Y >> 3, k(X, 0))),
    RULE(sar(wide(X, Y), 3), wide(X >> 3 | Y << 29, sar(Y, 3))),
    RULE(sar(wide(X, Y), 32), wide(Y, sar(Y, 31))),
};
// NOLINTEND(misc-redundant-expression)

/// Compares the normal form with the formula, on samples.
void expectSameValues(const Formula &F, uint64_t Seed) {
  TestGraph In;
  PerInput<Val> Words = In.symbols();
  PerOutput<Val> Results = In.normalised(F);
  SmallVector<uint64_t> Constants;
  for (const Node &N : F.Nodes)
    Constants.push_back(N.Number);
  Samples Tried(In.G, Seed, Constants);
  for (Val V = Undefined + 1; V < In.G.size(); ++V)
    In.G[V].Is == Form::Symbol ? Tried.addOpen(V) : Tried.add(V);
  for (unsigned I = 0; I < Samples::Count; ++I) {
    PerInput<uint32_t> Given;
    for (auto [Bits, Word] : zip(Given, Words))
      Bits = Tried[Word][I];
    for (auto [Expected, Result] : zip(evaluate(F, Given), Results))
      if (Result) {
        ASSERT_EQ(Tried[Result][I], Expected) << "seed " << Seed;
        ASSERT_EQ(Expected & ~In.G[Result].Possible, 0U) << "seed " << Seed;
      }
  }
}

/// Half of the arguments are constants or recent results, so that rules apply.
Formula randomFormula(std::mt19937 &Random) {
  using enum Primitive;
  constexpr uint64_t Constants[] = {
      0,          1,          2,          3,     4,     8,          16,
      24,         31,         32,         33,    0xff,  0xffff,     0xffff0000,
      0x7fffffff, 0x80000000, 0x80000001, ~0ULL, ~1ULL, ~0ULL << 63};
  constexpr Primitive Ops[] = {
      And, And, Or,   Xor,  Select,           Add,   Add,   Add,  Sub,  Mul,
      Shl, Shl, LShr, AShr, Primitive::Equal, ULess, SLess, Join, High, Low};
  FormulaBuilder B;
  std::vector<Term> Made = {B.input(0), B.input(1), B.input(2)};
  auto Pick = [&](bool IsWide, bool MayBeConstant) {
    if (MayBeConstant && Random() % 2)
      return B.constant(Constants[Random() % std::size(Constants)], IsWide);
    Term T = Made.rbegin()[Random() % (Random() % 2 ? 2 : Made.size())];
    return T.isWide() == IsWide ? T
           : IsWide             ? joinWords(T, Made[1])
                                : highWord(T);
  };
  for (unsigned Count = 2 + Random() % 8; Count; --Count) {
    Primitive Op = Ops[Random() % std::size(Ops)];
    bool IsUnary = Op == High || Op == Low;
    bool IsWide = IsUnary || (Op != Join && Op != Select && Random() % 4 == 0);
    Term First = Pick(IsWide, Random() % 4 == 0),
         Second = IsUnary ? Term() : Pick(IsWide, true);
    Made.push_back(
        B.apply(Op, First, Second, Op == Select ? Pick(false, true) : Term()));
  }
  return B.finish(Made.back(), {});
}

/// Rounding is Nearest or TowardZero, and each side is flushed or not.
std::vector<FloatMode> someModes() {
  return {FloatMode(0x3f0), FloatMode(0x300), FloatMode(0x35f),
          FloatMode(0x3a0)};
}

} // namespace

TEST(Normaliser, SolverProvesEachIntegerRule) {
  Solver Asks;
  for (const Rule &Each : IntegerRules) {
    FormulaBuilder B;
    auto [Left, Right] =
        Each.Build(B.input(0), B.input(1), B.input(2), B.input(3));
    Formula From = B.finish(Left, {}), To = B.finish(Right, {});
    TestGraph In;
    PerOutput<Val> Normal = In.normalised(From);
    EXPECT_EQ(Normal, In.normalised(To)) << "no rule gives " << Each.Text;
    EXPECT_TRUE(In.areEqual(Asks, In.plain(From, In.symbols()), Normal))
        << Each.Text;
  }
}

TEST(Normaliser, SolverRefusesWhatIsFalse) {
  FormulaBuilder B;
  Term X = B.input(0);
  Formula From = B.finish(choose(equals(X * 3, 0x12345678), X + 1, X), {});
  TestGraph In;
  Solver Asks;
  EXPECT_FALSE(
      In.areEqual(Asks, In.plain(From, In.symbols())[0], In.symbols()[0]));
}

TEST(Normaliser, RandomExpressionsKeepTheirValues) {
  std::mt19937 Random(1);
  const char *Wanted = std::getenv("MIRFIX_EXPRESSIONS");
  for (uint64_t I = 0, End = Wanted ? std::stoull(Wanted) : 10'000;
       I < End && !HasFailure(); ++I)
    expectSameValues(randomFormula(Random), I);
}

TEST(Normaliser, EveryOpcodeKeepsItsValues) {
  unsigned Count = 0;
  for (unsigned Opcode = 0; Opcode < opcodeTable().getNumOpcodes(); ++Opcode)
    if (const Semantics *S = semanticsOf(Opcode)) {
      SCOPED_TRACE(opcodeTable().getName(Opcode).str());
      expectSameValues(Computation::get(*S).formula(someModes()[Opcode % 2]),
                       Opcode);
      ++Count;
    }
  EXPECT_GT(Count, 1000U);
}

/// The solver's own definitions, against the interpreter's.
TEST(Normaliser, SolverKnowsEachPrimitive) {
  using enum Primitive;
  TestGraph In;
  Graph &G = In.G;
  std::vector<Val> Nodes, Expected;
  auto Check = [&](Expr E, bool ReadsWide, uint64_t A, uint64_t B,
                   bool IsUnary) {
    E.Is = Form::Operation;
    E.Arguments = {G.constant(A, ReadsWide),
                   IsUnary ? NoValue : G.constant(B, ReadsWide)};
    Nodes.push_back(G.add(E));
    Expected.push_back(G.constant(
        evaluateOperation(E, ReadsWide,
                          {G[E.Arguments[0]].Number, G[E.Arguments[1]].Number}),
        E.IsWide));
  };
  constexpr uint64_t Integers[] = {0, 5, 37, 0x80000000, 0xfedcba9876543210};
  for (auto Op = And; Op < Float; Op = Primitive(unsigned(Op) + 1))
    for (bool IsWide : {false, true})
      for (uint64_t A : Integers)
        for (uint64_t B : Integers)
          if (Op != Select && (!IsWide || Op >= Add))
            Check({.Op = Op, .IsWide = IsWide && Op < Primitive::Equal}, IsWide,
                  A, B, Op == BitReverse || Op >= PopCount);
  for (ValueType Type : {ValueType::F16, ValueType::F32, ValueType::F64})
    for (bool Flushes : {false, true}) {
      FloatFunction AtMost{
          Type,    ValueType::U1, FloatFunction::Compare, Rounding::Nearest,
          Flushes, false,         Less | Relation::Equal};
      uint64_t Sign = signBit(Type), Infinity = infinityBits(Type),
               Normal = 1ULL << fractionWidth(Type);
      const uint64_t Floats[] = {
          0,      Sign,          1,        Sign + 1,        Normal - 1,
          Normal, Sign + Normal, Infinity, Sign + Infinity, Infinity + 1};
      for (uint64_t A : Floats)
        for (uint64_t B : Floats)
          Check({.Op = Float, .Number = numberOf(AtMost)},
                Type == ValueType::F64, A, B, false);
    }
  Solver Asks;
  EXPECT_TRUE(In.areEqual(Asks, Nodes, Expected));
}

/// One argument takes every value, and the other one of each class. With
/// MIRFIX_ALL_HALVES both take every value, which takes an hour.
TEST(Normaliser, FloatRulesHoldForEveryHalf) {
  using Fn = FloatFunction;
  std::vector<uint64_t> Others = {0,      0x8000, 1,      0x83ff, 0x3c01,
                                  0xfbff, 0x7c00, 0x7c01, 0xfe00};
  if (std::getenv("MIRFIX_ALL_HALVES"))
    std::iota((Others.resize(0x10000), Others.begin()), Others.end(), 0);
  FormulaBuilder Unused;
  for (FloatMode Mode : someModes()) {
    FloatTerms Half(Unused, ValueType::F16, Mode);
    auto Of = [&](Fn::Kind Is) { return Half.function(Is, ValueType::F16); };
    auto Related = [&](uint8_t Relations, uint64_t A, uint64_t B) {
      Fn F = Half.function(Fn::Compare, ValueType::U1);
      F.Relations = Relations;
      return computeFloat(F, {A, B});
    };
    bool KeepsResults = Of(Fn::Max).FlushesResult || !Of(Fn::Max).FlushesInputs;
    unsigned Wrong = 0;
    for (uint64_t A = 0; A < 0x10000; ++A)
      for (uint64_t B : Others) {
        for (Fn::Kind Is : {Fn::Add, Fn::Mul, Fn::Fma, Fn::Min, Fn::Max})
          Wrong += computeFloat(Of(Is), {A, B, A ^ B}) !=
                   computeFloat(Of(Is), {B, A, A ^ B});
        uint64_t AtMost = Related(Less | Equal, A, B),
                 AtLeast = Related(Less | Equal, B, A);
        uint8_t Holds = AtMost    ? (AtLeast ? Equal : Less)
                        : AtLeast ? Greater
                                  : Unordered;
        Wrong += !Related(Holds, A, B) || Related(Holds ^ 15, A, B);
        for (Fn::Kind Is : {Fn::Add, Fn::Mul, Fn::Fma, Fn::Ldexp}) {
          uint64_t X = computeFloat(
              Of(Is), {A, Is == Fn::Ldexp ? Lo_32(B % 64 - 32) : B, A ^ B});
          Wrong += (X & 0x7fff) > 0x7c00 && X != arithmeticNaN(ValueType::F16);
          for (Fn::Kind Extreme : {Fn::Min, Fn::Max})
            Wrong += KeepsResults && computeFloat(Of(Extreme), {X, X}) != X;
        }
      }
    EXPECT_EQ(Wrong, 0U);
  }
}

TEST(Normaliser, FloatRulesApplyOnlyWhereTheyHold) {
  for (FloatMode Mode : someModes()) {
    FormulaBuilder B;
    FloatTerms Single(B, ValueType::F32, Mode);
    Term X = B.input(0), Sum = Single.apply(FloatFunction::Add, X, B.input(1));
    TestGraph In;
    auto Normal = [&](Term T) { return In.normalised(B.finish(T, {}))[0]; };
    auto Greatest = [&](Term T) {
      return Single.apply(FloatFunction::Max, T, T);
    };
    EXPECT_EQ(Normal(Single.isSignalling(Sum)), In.G.Zero);
    EXPECT_NE(Normal(Single.isSignalling(X)), In.G.Zero);
    EXPECT_NE(Normal(Single.isNaN(Sum)), In.G.Zero);
    EXPECT_NE(Normal(Greatest(X)), Normal(X));
    EXPECT_EQ(Normal(Greatest(Sum)) == Normal(Sum),
              Mode.flushesResults(ValueType::F32) ||
                  !Mode.flushesInputs(ValueType::F32));
  }
}

} // namespace normaliser_test
