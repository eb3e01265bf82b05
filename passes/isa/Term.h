// Builds a Formula from ordinary expressions.

#ifndef MIRFIX_PASSES_ISA_TERM_H
#define MIRFIX_PASSES_ISA_TERM_H

#include "passes/isa/Formula.h"

namespace mirfix {

class FormulaBuilder;

/// A node of a formula that is being built. The two sides of an operator are
/// equally wide, but for the amount of a shift.
class Term {
public:
  Term() = default;
  Term(FormulaBuilder &Owner, unsigned Index) : Owner(&Owner), Index(Index) {}

  bool exists() const { return Owner != nullptr; }
  FormulaBuilder &owner() const { return *Owner; }
  unsigned index() const { return Index; }
  const Node &node() const;
  bool isWide() const { return node().IsWide; }
  unsigned width() const { return isWide() ? 64 : 32; }
  /// A constant as wide as this term.
  Term constant(uint64_t Bits) const;

private:
  FormulaBuilder *Owner = nullptr;
  unsigned Index = 0;
};

/// Folds constants and shares equal nodes as it goes.
class FormulaBuilder {
public:
  Term input(unsigned Word);
  Term constant(uint64_t Bits, bool IsWide = false);
  Term apply(Primitive Op, Term A, Term B = {}, Term C = {});
  Term apply(FloatFunction Function, Term A, Term B = {}, Term C = {});

  /// Keeps the nodes that the results need. Either result may be missing.
  Formula finish(Term Result, Term Flag);

private:
  friend Term;
  Term add(Node N, Term A, Term B, Term C);
  Term simplified(Primitive Op, Term A, Term B, Term C);

  std::vector<Node> Nodes;
};

#define MIRFIX_BINARY(NAME, OP)                                                \
  inline Term NAME(Term A, Term B) {                                           \
    return A.owner().apply(Primitive::OP, A, B);                               \
  }                                                                            \
  inline Term NAME(Term A, uint64_t B) { return NAME(A, A.constant(B)); }
MIRFIX_BINARY(operator&, And)
MIRFIX_BINARY(operator|, Or)
MIRFIX_BINARY(operator^, Xor)
MIRFIX_BINARY(operator+, Add)
MIRFIX_BINARY(operator-, Sub)
MIRFIX_BINARY(operator*, Mul)
MIRFIX_BINARY(operator/, UDiv)
MIRFIX_BINARY(operator<<, Shl)
MIRFIX_BINARY(operator>>, LShr)
MIRFIX_BINARY(shiftRightSigned, AShr)
MIRFIX_BINARY(equals, Equal)
MIRFIX_BINARY(isBelow, ULess)
MIRFIX_BINARY(isLessSigned, SLess)
#undef MIRFIX_BINARY

inline Term operator~(Term A) { return A ^ ~uint64_t(0); }
inline Term operator-(Term A) { return A.constant(0) - A; }
/// For truths.
inline Term operator!(Term A) { return A ^ 1; }

inline Term choose(Term Truth, Term IfTrue, Term IfFalse) {
  return Truth.owner().apply(Primitive::Select, Truth, IfTrue, IfFalse);
}
inline Term joinWords(Term Low, Term High) {
  return Low.owner().apply(Primitive::Join, Low, High);
}
inline Term lowWord(Term A) {
  return A.isWide() ? A.owner().apply(Primitive::Low, A) : A;
}
inline Term highWord(Term A) { return A.owner().apply(Primitive::High, A); }

/// The low bits of A that the type has, extended to a word or a wide value as
/// the type says.
Term extendFrom(ValueType Type, Term A, bool ToWide);

/// The element of this type at a constant bit offset, extended to a word.
inline Term elementAt(Term A, unsigned Offset, ValueType Type) {
  return extendFrom(Type, A >> Offset, false);
}

/// Base, with Width bits from Offset on replaced by the low bits of Value.
inline Term insertBits(Term Base, Term Value, unsigned Offset, unsigned Width) {
  uint64_t Mask = lowBitMask(Width) << Offset;
  return (Base & ~Mask) | (Value << Offset & Mask);
}

/// Two 16-bit values in one word.
inline Term packHalves(Term Low, Term High) {
  return (Low & 0xffff) | High << 16;
}

} // namespace mirfix

#endif
