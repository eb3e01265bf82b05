// The results that the first version leaves open. The interpreter gives each
// instruction one result, but a compiler may give it another where it is poison
// or where fast-math flags allow. This arithmetic makes such bits undefined.

#ifndef MIRFIX_TOOL_VALIDATE_FREEDOM_H
#define MIRFIX_TOOL_VALIDATE_FREEDOM_H

#include "tool/interpreter/Executor.h"
#include "tool/validate/Contraction.h"

namespace mirfix {

class Freedom final : public Arithmetic {
public:
  explicit Freedom(const Program &P) : P(P) {}

  /// Whether flags and the rules of generic instructions count.
  bool HeedsFlags = true;
  /// Whether nuw and its kin count on selected instructions too. No later pass
  /// relies on them there, and they are not always true.
  bool HeedsSelectedFlags = false;
  /// If set, the entries whose results are all undefined.
  const BitVector *Undefined = nullptr;
  /// If set, it watches each operation on floats and may change its result.
  Contraction *Fuses = nullptr;

  void perform(const step::Compute &Does, unsigned Entry,
               RegisterFile &Registers, LaneSelection Lanes) override;

private:
  const Program &P;
};

} // namespace mirfix

#endif
