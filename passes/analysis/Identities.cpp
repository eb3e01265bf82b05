#include "passes/analysis/Identities.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

namespace {
using Result = std::optional<Simplified>;
enum SourceIndex : unsigned { A, B, C };

class Rules {
public:
  Rules(const Semantics &S, Site Read, const MachineInstr &MI, Lanes &Exec,
        Values &Held, BitTracker &Tracker);

  Result apply();

private:
  Result logic();
  Result arithmetic();
  Result shift();
  Result compare();
  Result select();

  const MachineOperand &operand(unsigned I) const {
    return MI.getOperand(S.Sources[I].Operand);
  }
  static Result constant(uint64_t Value) { return {{nullptr, Value}}; }
  Result source(unsigned I) const;

  bool is(unsigned I, uint64_t Value) const {
    return Known[I].isKnown() && Known[I].ones() == Value;
  }
  bool same(unsigned I, unsigned J) {
    return Held.areEqual(operand(I), operand(J), Read);
  }
  /// Whether J has every bit that I may have.
  bool within(unsigned I, unsigned J) const {
    return (Known[I].possible() & ~Known[J].ones()) == 0;
  }
  bool disjoint(unsigned I, unsigned J) const {
    return (Known[I].possible() & Known[J].possible()) == 0;
  }
  bool isWithinExec(unsigned I, unsigned J);
  /// Applies a rule to A and B in both orders.
  static Result eitherWay(function_ref<Result(unsigned, unsigned)> Rule) {
    Result First = Rule(A, B);
    return First ? First : Rule(B, A);
  }

  const Semantics &S;
  Site Read;
  const MachineInstr &MI;
  Lanes &Exec;
  Values &Held;
  std::array<KnownValue, 3> Known;
  std::optional<bool> Flag;
};
} // namespace

Rules::Rules(const Semantics &S, Site Read, const MachineInstr &MI, Lanes &Exec,
             Values &Held, BitTracker &Tracker)
    : S(S), Read(Read), MI(MI), Exec(Exec), Held(Held),
      Flag(S.FlagIn ? Held.flagIn(S, Read) : false) {
  for (unsigned I : seq<unsigned>(S.NumSources)) {
    Known[I] = Tracker.source(S, I, Read);
    // This also takes a constant that some lanes leave undefined.
    if (!Known[I].isKnown() && S.IsVector)
      if (std::optional<uint64_t> Value = Held.constant(operand(I), Read))
        Known[I] = KnownValue::exactly(*Value);
  }
}

Result Rules::source(unsigned I) const {
  // V_MUL_U32_U24 and its kin read only part of a source.
  if (bitWidth(S.Sources[I].Type) != bitWidth(S.Result))
    return std::nullopt;
  if (Known[I].isKnown())
    return constant(Known[I].ones());
  if (operand(I).isImm())
    return std::nullopt;
  return {{&operand(I)}};
}

/// Whether J is EXEC, and I a lane mask with no bit outside it.
bool Rules::isWithinExec(unsigned I, unsigned J) {
  return !S.IsVector && !Exec.areHidden() && isExecUse(operand(J)) &&
         Exec.includes(operand(J), operand(I), Read.At);
}

Result Rules::logic() {
  uint64_t Ones = maskTrailingOnes<uint64_t>(bitWidth(S.Result));
  switch (S.Op) {
  case Operation::And: // x & m = x, if m has all the bits of x
    return eitherWay([&](unsigned X, unsigned M) {
      return within(X, M) || same(X, M) || isWithinExec(X, M) ? source(X)
                                                              : Result();
    });
  case Operation::Or: // x | m = x, if x has all the bits of m
    return eitherWay([&](unsigned X, unsigned M) {
      return within(M, X) || same(X, M) ? source(X) : Result();
    });
  case Operation::Xor: // x ^ x = 0, and x ^ 0 = x
    if (same(A, B))
      return constant(0);
    return eitherWay([&](unsigned X, unsigned M) {
      return is(M, 0) ? source(X) : Result();
    });
  case Operation::AndN2: // x & ~x = 0, and x & ~m = x if m clears nothing
    if (same(A, B))
      return constant(0);
    return disjoint(A, B) ? source(A) : Result();
  case Operation::OrN2: // x | ~x = -1, and x | ~-1 = x
    if (same(A, B))
      return constant(Ones);
    return is(B, Ones) ? source(A) : Result();
  case Operation::AndOr: // (a & b) | c = c, if a & b is 0
    return disjoint(A, B) ? source(C) : Result();
  case Operation::Bfi: // The mask picks one side only, or the sides are equal.
    if (is(A, Ones) || same(B, C))
      return source(B);
    return is(A, 0) ? source(C) : Result();
  default:
    return std::nullopt;
  }
}

Result Rules::arithmetic() {
  switch (S.Op) {
  case Operation::Add:
  case Operation::AddCarry: // x + 0 = x
    if (Flag != false)
      return std::nullopt;
    return eitherWay([&](unsigned X, unsigned Z) {
      return is(Z, 0) ? source(X) : Result();
    });
  case Operation::Sub:
  case Operation::SubBorrow: // x - x = 0, and x - 0 = x
    if (Flag != false)
      return std::nullopt;
    if (same(A, B))
      return constant(0);
    return is(B, 0) ? source(A) : Result();
  case Operation::Mul: // x * 0 = 0, and x * 1 = x
    return eitherWay([&](unsigned X, unsigned K) {
      if (is(K, 0))
        return constant(0);
      return is(K, 1) ? source(X) : Result();
    });
  case Operation::MulHi: // x * 0 has no high half
    return is(A, 0) || is(B, 0) ? constant(0) : Result();
  case Operation::Mad: // x * 0 + c = c
    return is(A, 0) || is(B, 0) ? source(C) : Result();
  case Operation::Min:
  case Operation::Max: // min(x, x) = x
    return same(A, B) ? source(A) : Result();
  case Operation::Add3:
  case Operation::Or3:
  case Operation::Xor3: // x + 0 + 0 = x
    for (unsigned X : {A, B, C})
      if (is((X + 1) % 3, 0) && is((X + 2) % 3, 0))
        return source(X);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

Result Rules::shift() {
  unsigned Size = bitWidth(S.Result);
  auto WrapsToZero = [&](unsigned I) {
    return (Known[I].possible() & (Size - 1)) == 0;
  };
  switch (S.Op) {
  case Operation::Shl:
  case Operation::LShr:
  case Operation::AShr: // 0 << n = 0, and x << 0 = x
    return is(A, 0) || WrapsToZero(B) ? source(A) : Result();
  case Operation::ShlOr:
  case Operation::ShlAdd: // (0 << n) + c = c
    return is(A, 0) ? source(C) : Result();
  case Operation::AlignBit: // a:b >> 0 = b
    return WrapsToZero(C) ? source(B) : Result();
  case Operation::Bfe: // A field from bit 0 that holds all the bits of x is x.
    return !isSigned(S.Sources[A].Type) && WrapsToZero(B) &&
                   Known[C].isKnown() &&
                   Known[A].possible() >> (Known[C].ones() % Size) == 0
               ? source(A)
               : Result();
  default:
    return std::nullopt;
  }
}

/// x < x is false, and x <= x is true.
Result Rules::compare() {
  return same(A, B) ? constant((S.Relations & Equal) != 0) : Result();
}

Result Rules::select() {
  if (Flag)
    return source(*Flag ? A : B);
  return same(A, B) ? source(A) : Result();
}

Result Rules::apply() {
  auto Sources = ArrayRef(Known).take_front(S.NumSources);
  if (Flag && all_of(Sources, [](KnownValue X) { return X.isKnown(); })) {
    Evaluated Value =
        evaluate(S, {Known[A].ones(), Known[B].ones(), Known[C].ones()}, *Flag);
    return constant(S.Result == ValueType::None ? Value.Flag : Value.Value);
  }
  if (S.Result == ValueType::None)
    return S.Op == Operation::Compare ? compare() : Result();
  if (KnownValue Value = BitTracker::result(S, Known); Value.isKnown())
    return constant(Value.ones());
  if (S.Op == Operation::Select)
    return select();
  for (auto Group : {&Rules::logic, &Rules::arithmetic, &Rules::shift})
    if (Result Found = (this->*Group)())
      return Found;
  return std::nullopt;
}

std::optional<Simplified> simplify(const Semantics &S, Site Read,
                                   const MachineInstr &MI, Lanes &Exec,
                                   Values &Held, BitTracker &Tracker) {
  return Rules(S, Read, MI, Exec, Held, Tracker).apply();
}

} // namespace mirfix
