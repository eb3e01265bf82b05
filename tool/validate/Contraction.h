// The flag `contract` lets a product and a sum be rounded once or twice. This
// notes the floats that the second version computes, and then lets the first
// take, of its two right results, the one that is among them. So the first
// version's run stays one that it allows.

#ifndef MIRFIX_TOOL_VALIDATE_CONTRACTION_H
#define MIRFIX_TOOL_VALIDATE_CONTRACTION_H

#include "tool/interpreter/Program.h"

#include "llvm/ADT/APFloat.h"

#include <map>
#include <unordered_set>

namespace mirfix {

APFloat asFloat(uint64_t Bits, ValueType Type);

class Contraction {
public:
  /// With FusesAny, an instruction needs no flag.
  explicit Contraction(bool FusesAny) : FusesAny(FusesAny) {}

  /// The entries of the first version that may be fused or split. None if both
  /// versions have as many fused operations.
  BitVector findCandidates(const Program &Before, const Program &After) const;

  /// Until then, it only notes results.
  void startChoosing() { IsChoosing = true; }
  /// Lane is MaxLanes for a scalar operation.
  uint64_t resultOf(const ListingEntry &Entry, unsigned Lane,
                    std::array<uint64_t, 3> Sources, uint64_t Result);

private:
  struct Factors {
    APFloat A, B;
  };

  bool hasFlag(const ListingEntry &Entry) const;
  bool mayContract(const ListingEntry &Entry) const;
  const Factors *productOf(uint64_t Bits, ValueType Type, unsigned Lane) const;
  std::optional<uint64_t> otherResult(const Factors &Product, uint64_t Addend,
                                      const Semantics &S, uint64_t Own) const;

  const bool FusesAny;
  bool IsChoosing = false;
  /// By magnitude, since a negation may move: the sums that were rounded twice,
  /// and those that were rounded once.
  std::array<std::unordered_set<uint64_t>, 2> Noted;
  std::map<std::pair<unsigned, uint64_t>, Factors> Products;
};

} // namespace mirfix

#endif
