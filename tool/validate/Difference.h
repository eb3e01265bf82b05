// Compares what two runs showed to the outside.

#ifndef MIRFIX_TOOL_VALIDATE_DIFFERENCE_H
#define MIRFIX_TOOL_VALIDATE_DIFFERENCE_H

#include "tool/interpreter/Wave.h"
#include "tool/validate/Changes.h"

namespace mirfix {

struct Difference {
  /// Counted from 0.
  size_t Event;
  /// Such as "%1 in lane 3 is 0x00000001 before and 0x00000002 after".
  std::string What;
  /// Whether a defined value has become undefined.
  bool LosesDefinition = false;
};

/// What an undefined bit after the rewrite stands for.
enum class UndefinedAfter { Differs, MightAgree };

/// The first difference between the waves' last runs, as far as both got.
/// Undefined bits before the rewrite may be anything after it.
std::optional<Difference> findDifference(const Wave &Before, const Wave &After,
                                         UndefinedAfter Meaning);

/// Whether the difference could come from how the runs happened to decide
/// undefined conditions, and so shows nothing.
bool mayBeChance(const Difference &Found, const Trace &Before,
                 const Trace &After, const ChangedEntries &Changed,
                 UndefinedAfter Meaning);

} // namespace mirfix

#endif
