// Proves that the second version of a function refines the first: on every
// input, it shows the outside something that the first may show. docs/proofs.md
// says what such a proof trusts.
//
// Both versions are run on symbols, by the interpreter's steps and the formulas
// of passes/isa. Nothing here knows an opcode.
//
// Values. They go into one graph (Graph.h), in a normal form (Normaliser.h), so
// code that has not changed gives the same nodes. A copy makes no node, and so
// the names of registers do not matter.
//
// Lanes. A node is a value in one arbitrary lane. A lane mask is a condition
// on that lane (Masks.h), and so is being on a path through the blocks. Each
// block runs once, under the condition that it is reached. A write covers a
// slot where the path and EXEC hold, and a read looks only at the lanes that it
// needs (Layers.h). What other lanes hold is thus never compared.
//
// Effects. The second version runs first, and lists its stores and events. The
// first must then make the same ones, in the same lanes and with equal values,
// and may reorder only those that are independent (Effects.h). It runs last
// because its undefined values can be picked to suit (Choices.h).
//
// Loops. The versions go in step from one loop's boundary to the next. What a
// loop carries is guessed, and the guess is checked by induction (Induction.h).
//
// Waits. They are checked apart from all this, on the second version (Waits.h).
//
// The rest. Values that are not one node are compared by their shapes
// (Equality.h). If a solver is wanted, it gets the small questions that remain
// (Lemmas.h), or looks for inputs on which a failed goal is false (Suspects.h).
//
// Any step that is not modelled, any mismatch and the end of the budget all
// mean the same: there is no proof.

#ifndef MIRFIX_TOOL_PROVE_PROVE_H
#define MIRFIX_TOOL_PROVE_PROVE_H

#include "tool/interpreter/Inputs.h"

namespace mirfix {

struct ProofSide {
  const Program &P;
  /// Stack objects have the same addresses on both sides.
  const StackFrame &Frame;
  /// Whether the caller's registers count as restored, whatever they hold.
  bool CountsAsRestoring;
  /// Whether it must have each wait that it needs, and one for its arguments.
  bool HasWaits, AwaitsArguments;
};

struct ProofResult {
  bool IsProved = false;
  /// If not, why, and at which entry of which listing.
  std::string Obstacle;
  std::optional<unsigned> BeforeEntry, AfterEntry;
  /// Whether an attempt with the solver may get further.
  bool MayNeedSolver = false;
  /// Inputs on which the versions may differ. Only a run can tell.
  std::vector<Inputs> Suspects;
};

enum class ProofEffort : uint8_t { WithoutSolver, WithSolver };

/// Both programs must be supported, and have the same wave size.
ProofResult prove(const ProofSide &Before, const ProofSide &After,
                  ProofEffort Effort);

} // namespace mirfix

#endif
