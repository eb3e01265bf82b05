// Compares every row of the semantics table with the host, flags included, and
// shows that a wrong row would not pass.

#include "passes/isa/SemanticsTable.h"
#include "passes/isa/SmallFloats.h"
#include "test/unit/isa/HostReference.h"
#include "test/unit/isa/Samples.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <set>

namespace semantics_test {

using namespace mirfix;

namespace {

/// An opcode under some row, with inputs in the order of its operands.
class Subject {
public:
  explicit Subject(const Semantics &S) : S(S) {
    Modifiers With{.Table = 0xca};
    if (S.IsPacked || S.SelectsElements)
      With.OfSource.fill(modifier::OpSelHi);
    Plain = buildFormula(S, With, FloatMode());
    With.Clamp = true;
    if (S.Clamp != NoOperand && !isFloat(S.Result) && bitWidth(S.Result) < 64)
      Clamped = buildFormula(S, With, FloatMode());
  }

  static bool isReversed(const Semantics &S) {
    return S.NumSources > 1 && S.Sources[1].Operand < S.Sources[0].Operand;
  }

  HostResult run(HostInputs In) const {
    if (isReversed(S))
      std::swap(In.Sources[0], In.Sources[1]);
    auto [A, B, C] = In.Sources;
    PerInput<uint32_t> Words = {Lo_32(A), Hi_32(A),      Lo_32(B),
                                Hi_32(B), Lo_32(C),      Hi_32(C),
                                In.Flag,  Lo_32(In.Old), Hi_32(In.Old)};
    auto [Low, High, Flag] = evaluate(Plain, Words);
    HostResult Result{Make_64(High, Low), Flag && !S.ClobbersFlag};
    if (Clamped)
      Result.Saturated = evaluate(*Clamped, Words)[Formula::Low];
    return Result;
  }

private:
  Semantics S;
  Formula Plain;
  std::optional<Formula> Clamped;
};

/// One opcode's inputs, and what the host makes of them.
class Expectations {
public:
  Expectations(const std::string &Stem, unsigned Opcode, unsigned Seed,
               unsigned Count)
      : Stem(Stem), Right(*semanticsOf(Opcode)) {
    HostFunction Host = hostReferenceFor(Stem);
    if (!Host)
      throw std::runtime_error(Stem + " has no reference");
    std::mt19937_64 Random(Seed);
    while (Cases.size() < Count) {
      PerInput<uint32_t> W = sampleInputs(Right, Random);
      HostInputs In{
          {Make_64(W[1], W[0]), Make_64(W[3], W[2]), Make_64(W[5], W[4])},
          W[input::Flag] != 0,
          Make_64(W[8], W[7])};
      if (Subject::isReversed(Right))
        std::swap(In.Sources[0], In.Sources[1]);
      if (HostResult Result = Host(In); !Result.IsMissing)
        Cases.emplace_back(In, Result);
    }
  }

  /// The first way in which S departs from the host or from the opcode's name.
  std::optional<std::string> findFault(const Semantics &S) const {
    StringRef Name = Stem;
    if (S.WritesExec != containsAny({"V_CMPX", "V_CMPSX"}) ||
        S.HasShortImmediate !=
            (Name.starts_with("S_") && Name.split("K_").first.size() < 7 &&
             Name.contains("K_") && !Name.contains("PACK") &&
             !Name.contains("FMA")) ||
        S.has(WritesHighHalf) != Name.contains("MIXHI") ||
        S.has(MixedPrecision) != Name.contains("_MIX") ||
        S.has(RoundsToNearest) !=
            containsAny({"CVT_PK_F16_F", "CVT_PK_BF16_F"}) ||
        S.has(NegMeansSigned) != Name.contains("_IU") ||
        S.has(Approximate) !=
            (containsAny({"_RCP_", "_RSQ_", "_SQRT_", "_SIN_", "_COS_", "_LOG_",
                          "V_EXP_", "S_EXP_"}) ||
             (Name.contains("DOT") && containsAny({"F16", "F32"}))))
      return "a trait does not match the name";
    // The immediate of a SOPK is extended as the last letter of its type says.
    if (S.HasShortImmediate && (immediateBits(S, S.NumSources - 1, 0x8000) !=
                                0x8000) != Name.ends_with("I32"))
      return "its immediate is extended wrongly";
    Subject Ours(S);
    for (const auto &[In, Expected] : Cases) {
      HostResult Found = Ours.run(In);
      bool HasFlag = (Right.FlagOut || Right.WritesExec) && !Right.ClobbersFlag;
      if (!isSame(Expected.Bits, Found.Bits) ||
          (HasFlag && Expected.Flag != Found.Flag) ||
          (Expected.Saturated && Found.Saturated &&
           Expected.Saturated != Found.Saturated))
        return formatv("for {0:x}, {1:x}, {2:x} and flag {3} the host gives "
                       "{4:x} and flag {5}, not {6:x} and {7}",
                       In.Sources[0], In.Sources[1], In.Sources[2], In.Flag,
                       Expected.Bits, Expected.Flag, Found.Bits, Found.Flag);
    }
    return std::nullopt;
  }

private:
  bool containsAny(std::initializer_list<StringRef> Parts) const {
    return any_of(
        Parts, [&](StringRef Part) { return StringRef(Stem).contains(Part); });
  }

  /// Any NaN will do, and for an approximation the neighbouring float.
  bool isSame(uint64_t Expected, uint64_t Found) const {
    ValueType Type = Right.Result;
    if (Expected == Found || Type == ValueType::None || !isFloat(Type))
      return Expected == Found || Type == ValueType::None;
    for (unsigned Offset = 0; Offset < 64; Offset += bitWidth(Type)) {
      uint64_t X = Expected >> Offset & bitMask(Type),
               Y = Found >> Offset & bitMask(Type);
      auto IsNaN = [&](uint64_t Bits) {
        return (Bits & ~signBit(Type)) > infinityBits(Type);
      };
      if (AbsoluteDifference(X, Y) > Right.has(Approximate) &&
          !(IsNaN(X) && IsNaN(Y)))
        return false;
    }
    return true;
  }

  std::string Stem;
  const Semantics &Right;
  std::vector<std::pair<HostInputs, HostResult>> Cases;
};

constexpr unsigned NumCases = 1500;

/// Rows that differ from this one in one respect. Others lends the operations
/// that fit the same types.
std::vector<SemanticsRow> mutantsOf(const SemanticsRow &Row,
                                    ArrayRef<SemanticsRow> Others) {
  std::vector<SemanticsRow> Mutants;
  auto Mutant = [&]() -> SemanticsRow & { return Mutants.emplace_back(Row); };
  std::set<std::pair<Operation, uint8_t>> Seen = {{Row.Op, Row.Parameter}};
  for (const SemanticsRow &Other : Others)
    if (Row.Op != Operation::Compare && Other.Result == Row.Result &&
        Other.Sources == Row.Sources &&
        !((Other.Traits ^ Row.Traits) & SemanticsRow::Packed) &&
        Seen.insert({Other.Op, Other.Parameter}).second) {
      Mutant().Op = Other.Op;
      Mutants.back().Parameter = Other.Parameter;
    }
  for (unsigned Bit = 0;
       Row.Op == Operation::Compare && Bit < 3U + isFloat(Row.Sources[0]);
       ++Bit)
    Mutant().Parameter ^= 1 << Bit;

  SemanticsRow Flipped = Row;
  auto Flip = [](ValueType &Type) {
    if (Type != ValueType::None && !isFloat(Type))
      Type = integerType(bitWidth(Type), !isSigned(Type));
  };
  Flip(Flipped.Result);
  for (auto [I, Type] : enumerate(Row.Sources)) {
    Flip(Flipped.Sources[I]);
    if (!isFloat(Type) && (bitWidth(Type) == 32 || bitWidth(Type) == 24))
      Mutant().Sources[I] = integerType(bitWidth(Type) - 8, isSigned(Type));
    if (Type == ValueType::F16 && Row.Op != Operation::Dot && I == 0)
      Mutant().Sources[I] = ValueType::BF16;
  }
  if (Flipped.Result != Row.Result || Flipped.Sources != Row.Sources)
    Mutants.push_back(Flipped);

  if (Row.Sources[1] != ValueType::None)
    Mutant().Traits ^= SemanticsRow::Reversed;
  if (isFloat(Row.Sources[0]) && !(Row.Traits & AlwaysFlushes))
    Mutant().Traits |= AlwaysFlushes;
  for (uint32_t Trait = 1; Trait; Trait <<= 1)
    if (Row.Traits & Trait &
        ~(SemanticsRow::NoFold | SemanticsRow::WideImmediate |
          SemanticsRow::Reversed))
      Mutant().Traits ^= Trait;
  return Mutants;
}

} // namespace

TEST(Semantics, EveryRowAgreesWithTheHost) {
  std::map<std::string, unsigned> Stems = definedStems();
  EXPECT_GT(Stems.size(), 700U);
  for (const auto &[Stem, Opcode] : Stems)
    EXPECT_EQ(
        Expectations(Stem, Opcode, 1, NumCases).findFault(*semanticsOf(Opcode)),
        std::nullopt)
        << Stem;
}

TEST(Semantics, TheModeCanLimitAnOverflowButNoTrueInfinity) {
  constexpr uint32_t Greatest = 0x7bff, Infinity = 0x7c00, Minus = 0x8000;
  auto Compute = [](StringRef Name, bool Limits, uint32_t A, uint32_t B = 0) {
    FloatMode Mode = FloatMode().with(Limits ? FloatMode::LimitsOverflow : 0U);
    return evaluate(buildFormula(*semanticsOf(opcodeNamed(Name)), {}, Mode),
                    PerInput<uint32_t>{A, 0, B})[Formula::Low];
  };
  EXPECT_EQ(Compute("V_ADD_F16_e32", false, Greatest, Greatest), Infinity);
  EXPECT_EQ(Compute("V_ADD_F16_e32", true, Greatest, Greatest), Greatest);
  EXPECT_EQ(Compute("V_MUL_F16_e32", true, Greatest, Minus | Greatest),
            Minus | Greatest);
  EXPECT_EQ(Compute("V_ADD_F16_e32", true, Greatest, Infinity), Infinity);
  EXPECT_EQ(Compute("V_RCP_F16_e32", true, 0), Infinity);
  EXPECT_EQ(Compute("V_RCP_F16_e32", true, 1), Greatest);
  EXPECT_EQ(Compute("V_CVT_F16_U16_e32", true, 0xffff), Greatest);
  EXPECT_EQ(Compute("V_CVT_PK_F16_F32_e64", true, 0x7f800000, 0x7f000000),
            Greatest << 16 | Infinity);
  EXPECT_EQ(Compute("V_ADD_F32_e32", true, 0x7f7fffff, 0x7f7fffff),
            0x7f800000U);

  // A float of eight bits has its infinities limited too.
  Signature ToBf8 = {
      Operation::Narrow, ValueType::U8, {ValueType::F32, ValueType::F32}, Bf8};
  for (uint32_t Large : {0x7f000000, 0x7f800000})
    for (bool Limits : {false, true})
      EXPECT_EQ(
          evaluate(buildFormula(semanticsOf(ToBf8), {},
                                FloatMode().with(
                                    Limits ? FloatMode::LimitsOverflow : 0U)),
                   PerInput<uint32_t>{Large, 0, 0x3f800000})[Formula::Low],
          Limits ? 0x7bU : 0x7cU);
}

TEST(Semantics, EveryEncodingFitsItsRow) {
  std::vector<StringRef> Misfits;
  for (unsigned Opcode = 0; Opcode < opcodeTable().getNumOpcodes(); ++Opcode)
    if (opcodeTable().get(Opcode).isPseudo() &&
        findSemanticsRow(opcodeStem(Opcode)) && !semanticsOf(Opcode))
      Misfits.push_back(opcodeTable().getName(Opcode));
  EXPECT_EQ(join(Misfits, " "), "");
}

/// A mutant that passes must mean the same as its row, as a swap of the sources
/// of a sum does. So it has to pass on other inputs too. CI takes every fourth
/// opcode, and MIRFIX_ALL_MUTANTS=1 all of them.
TEST(Semantics, AWrongRowFails) {
  std::map<std::string, unsigned> Stems = definedStems();
  std::vector<SemanticsRow> Rows;
  Rows.reserve(Stems.size());
  for (const auto &[Stem, Opcode] : Stems)
    Rows.push_back(*findSemanticsRow(Stem));
  unsigned Index = 0, Caught = 0, Equivalent = 0,
           Stride = std::getenv("MIRFIX_ALL_MUTANTS") ? 1 : 4;
  for (const auto &[Stem, Opcode] : Stems) {
    if (Index++ % Stride)
      continue;
    Expectations Usual(Stem, Opcode, 1, NumCases),
        More(Stem, Opcode, 2, 2 * NumCases);
    for (const SemanticsRow &Mutant : mutantsOf(Rows[Index - 1], Rows)) {
      std::optional<Semantics> S = semanticsFromRow(Opcode, Mutant);
      if (!S || Usual.findFault(*S)) {
        ++Caught;
        continue;
      }
      ++Equivalent;
      EXPECT_EQ(More.findFault(*S), std::nullopt)
          << "a mutant of " << Stem << " escapes";
    }
  }
  outs() << formatv("{0} mutants of {1} opcodes: {2} caught, {3} equivalent\n",
                    Caught + Equivalent, divideCeil(Stems.size(), Stride),
                    Caught, Equivalent);
  outs().flush();
  EXPECT_GT(Caught, 3 * Equivalent);
}

} // namespace semantics_test
