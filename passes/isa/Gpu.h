// The supported GPUs, and which of the opcodes that passes create each one has.
// LLVM's verifier does not check that.

#ifndef MIRFIX_PASSES_ISA_GPU_H
#define MIRFIX_PASSES_ISA_GPU_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {

/// GPUs with the same opcodes, as far as the passes care. Each is one bit.
enum Family : uint8_t {
  Gfx900 = 1,
  Gfx908 = 2,
  Gfx90a = 4,
  Gfx942 = 8,
  Gfx1010 = 16,
  Gfx1030 = 32,
  AnyGfx9 = Gfx900 | Gfx908 | Gfx90a | Gfx942,
  AnyGfx10 = Gfx1010 | Gfx1030,
};

/// Nothing if the passes do not support this GPU.
std::optional<Family> familyOf(StringRef CPU);

bool isWave32(const TargetSubtargetInfo &Subtarget);

/// The families on which a pass may create the opcode. GpuTest assembles every
/// such pair.
unsigned familiesWith(unsigned Opcode);

} // namespace mirfix

#endif
