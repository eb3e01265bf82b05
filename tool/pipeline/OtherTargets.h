// Text passes and LLVM's passes run for one target. These checks keep their
// result valid for each other target that a function was valid for.

#ifndef MIRFIX_TOOL_PIPELINE_OTHERTARGETS_H
#define MIRFIX_TOOL_PIPELINE_OTHERTARGETS_H

#include "tool/mir/Parts.h"

namespace mirfix {

/// The functions that LLVM accepts for the target in Before but not in After.
/// The two texts have the same functions, and Changed is asked about Before's.
Expected<InvalidFunctions> findBrokenFunctions(const MirFile &Before,
                                               const MirFile &After,
                                               const GpuTarget &Target,
                                               unsigned Jobs,
                                               FunctionFilter Changed);

/// The same, for passes that create instructions. The machine verifier accepts
/// an opcode or a register that the GPU lacks. So After may use only those that
/// Before does, or that the passes use when RunPasses runs them for the target.
Expected<InvalidFunctions> findUnportableFunctions(
    const MirFile &Before, const MirFile &After, const GpuTarget &Target,
    unsigned Jobs, FunctionFilter Changed,
    function_ref<Error(ParsedFile &, const ParsedFunction &)> RunPasses);

} // namespace mirfix

#endif
