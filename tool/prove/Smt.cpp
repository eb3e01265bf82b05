#include "tool/prove/Smt.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix::proof {

using enum Primitive;

std::string smtName(Val V) { return "v" + std::to_string(V); }

std::string smtName(Cond C) {
  std::string Name =
      C.isConstant() ? "true" : "c" + std::to_string(C.decision());
  return C.isNegated() ? "(not " + Name + ")" : Name;
}

std::string smtConstant(uint64_t Bits, unsigned Width) {
  return formatv("(_ bv{0} {1})", Bits, Width);
}

std::string smtSort(const Expr &E) {
  return E.IsWide ? "(_ BitVec 64)" : "(_ BitVec 32)";
}

bool hasSmtDefinition(const Expr &E) {
  if (E.is(Float))
    return E.floatFunction().Is == FloatFunction::Compare;
  return E.Is == Form::Constant || E.Is == Form::Operation || E.isChoice();
}

static std::string truthOf(const std::string &Formula) {
  return "(ite " + Formula + " #x00000001 #x00000000)";
}

/// Floats that are no NaNs are in the order of their signed magnitudes.
static std::string floatAtMost(const Expr &E) {
  FloatFunction F = E.floatFunction();
  assert(F.Relations == (Less | Relation::Equal) && "not in normal form");
  auto Bits = [&](uint64_t Number) {
    return smtConstant(Number, bitWidth(F.From) > 32 ? 64 : 32);
  };
  std::array<std::string, 2> Keys, AreNumbers;
  for (unsigned I : {0, 1}) {
    std::string X = smtName(E.Arguments[I]),
                Size = formatv("(bvand {0} {1})", X, Bits(signBit(F.From) - 1));
    AreNumbers[I] =
        formatv("(bvule {0} {1})", Size, Bits(infinityBits(F.From)));
    if (F.FlushesInputs)
      Size = formatv("(ite (bvule {0} {1}) {2} {0})", Size,
                     Bits(lowBitMask(fractionWidth(F.From))), Bits(0))
                 .str();
    Keys[I] = formatv("(ite (= (bvand {0} {1}) {2}) {3} (bvneg {3}))", X,
                      Bits(signBit(F.From)), Bits(0), Size);
  }
  return truthOf(formatv("(and {0} {1} (bvsle {2} {3}))", AreNumbers[0],
                         AreNumbers[1], Keys[0], Keys[1]));
}

/// The operations that SMT-LIB lacks.
static std::string bitByBit(Primitive Op, const std::string &A,
                            unsigned Width) {
  auto Bit = [&](unsigned I) {
    return formatv("((_ extract {0} {0}) {1})", I, A).str();
  };
  std::string Text = Op == LeadingZeros ? smtConstant(Width)
                     : Op == PopCount   ? "(bvadd"
                                        : "(concat";
  for (unsigned I = 0; I < Width; ++I)
    if (Op == LeadingZeros)
      Text = formatv("(ite (= {0} #b1) {1} {2})", Bit(I),
                     smtConstant(Width - 1 - I), Text)
                 .str();
    else
      Text += Op == PopCount ? " ((_ zero_extend 31) " + Bit(I) + ")"
                             : " " + Bit(I);
  return Op == LeadingZeros ? Text : Text + ")";
}

std::string smtDefinition(const Graph &G, Val V) {
  const Expr &E = G[V];
  assert(hasSmtDefinition(E));
  if (E.Is == Form::Constant)
    return smtConstant(E.Number, E.width());
  std::string A = smtName(E.Arguments[0]), B = smtName(E.Arguments[1]);
  if (E.isChoice())
    return formatv("(ite {0} {1} {2})", smtName(E.Where), A, B);
  unsigned Width = G[E.Arguments[0]].width();
  auto Call = [&](StringRef Name) {
    return formatv("({0} {1} {2})", Name, A, B).str();
  };
  if (E.Op >= Shl && E.Op <= AShr) {
    if (Width == 64 && !G[E.Arguments[1]].IsWide)
      B = "((_ zero_extend 32) " + B + ")";
    B = formatv("(bvand {0} {1})", B, smtConstant(Width - 1, Width)).str();
  }
  // clang-format off
  switch (E.Op) {
  case Join:             return formatv("(concat {0} {1})", B, A);
  case Low:              return "((_ extract 31 0) " + A + ")";
  case High:             return "((_ extract 63 32) " + A + ")";
  case And:              return Call("bvand");
  case Or:               return Call("bvor");
  case Xor:              return Call("bvxor");
  case Add:              return Call("bvadd");
  case Sub:              return Call("bvsub");
  case Mul:              return Call("bvmul");
  case UDiv:             return Call("bvudiv");
  case Shl:              return Call("bvshl");
  case LShr:             return Call("bvlshr");
  case AShr:             return Call("bvashr");
  case Primitive::Equal: return truthOf(Call("="));
  case ULess:            return truthOf(Call("bvult"));
  case SLess:            return truthOf(Call("bvslt"));
  case Float:            return floatAtMost(E);
  default:               return bitByBit(E.Op, A, Width);
  }
  // clang-format on
}

/// Z3 4.8 can take exponential time to read a chain of define-fun, and counts
/// none of it as work.
void SmtWriter::define(const std::string &Name, StringRef Sort,
                       const std::string &As) {
  Asked.Text +=
      formatv("(declare-const {0} {1})(assert (= {0} {2}))", Name, Sort, As);
}

void SmtWriter::declare(Val V) {
  const Expr &E = G[V];
  bool IsFree = E.Possible == E.allBits();
  Asked.Text +=
      formatv("(declare-const {0}{1} {2})", IsFree ? 'v' : 'u', V, smtSort(E));
  if (!IsFree)
    define(smtName(V), smtSort(E),
           formatv("(bvand u{0} {1})", V, smtConstant(E.Possible, E.width())));
}

void SmtWriter::define(Val V, const std::string &As) {
  nameOf(G[V].Where);
  define(smtName(V), smtSort(G[V]), As);
}

std::string SmtWriter::nameOf(Cond C) {
  SmallVector<unsigned> New, Waiting = {C.decision()};
  while (!Waiting.empty())
    if (unsigned Number = Waiting.pop_back_val();
        Number && Decisions.insert(Number).second) {
      New.push_back(Number);
      Waiting.append({G.Conds[Number].IfSet.decision(),
                      G.Conds[Number].IfClear.decision()});
    }
  sort(New);
  for (unsigned Number : New) {
    const Conditions::Decision &D = G.Conds[Number];
    define(smtName(Cond{2 * Number}), "Bool",
           formatv("(ite (= {0} #x00000000) {1} {2})",
                   smtName(G.atomOf(D.Variable)), smtName(D.IfClear),
                   smtName(D.IfSet)));
  }
  return smtName(C);
}

void SmtWriter::require(const Twine &Formula) {
  Asked.Text += ("(assert " + Formula + ")").str();
}

} // namespace mirfix::proof
