// The one model of a GPU. Every question whose answer depends on the GPU or its
// features is asked here.

#ifndef MIRFIX_PASSES_ISA_GPU_H
#define MIRFIX_PASSES_ISA_GPU_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {

/// The GPUs on which a pass may create an opcode. LLVM's verifier does not
/// check that a GPU has an opcode, so GpuTest assembles every such pair.
enum class Availability : uint8_t {
  NeverCreated,
  Everywhere,
  WithAgprs,
  WithMadMac,
  WithFmac,
  WithFmaLiterals,
  WithCarrylessAdd,
  BeforeGfx10,
  Gfx8And9,
  Gfx8To10,
};

Availability availabilityOf(unsigned Opcode);

/// Small, and cheap to build and to copy.
class Gpu {
public:
  /// The first one built also checks LlvmNumbers.h, and stops the program if
  /// that is wrong.
  explicit Gpu(const TargetSubtargetInfo &Subtarget);

  /// Whether LLVM knows a GPU of this name.
  static bool exists(StringRef CPU);
  /// Whether the rewriting passes support it. False for an unknown name.
  static bool canRewriteFor(StringRef CPU);
  /// Whether it has both wave sizes, so that a feature picks one.
  static bool hasWaveSizeChoice(StringRef CPU);

  bool canRewrite() const { return Rewritable; }
  /// Whether the interpreter is right for it.
  bool canExecute() const { return Executable; }

  /// 6 for gfx6 and LLVM's generic GPU, up to 12. 0 for an unknown name.
  unsigned generation() const { return Generation; }
  unsigned waveSize() const { return Wave32 ? 32 : 64; }
  bool isWave32() const { return Wave32; }

  unsigned numAgprs() const { return has(Agprs) ? 256 : 0; }

  /// Whether a tuple of VGPRs must start at an even one.
  bool alignsVgprTuples() const { return has(AlignedVgprs); }

  bool vop3TakesLiteral() const { return has(Vop3Literal); }
  /// Whether 1/(2 pi) is an inline constant.
  bool hasInlineInversePi() const { return has(InlineInversePi); }
  /// How many SGPRs and literals this vector opcode may read.
  unsigned constantBusLimit(unsigned Opcode) const;

  /// Whether this opcode, whose result has 16 bits, sets the other half of its
  /// register to 0. If not, it leaves that half alone.
  bool zeroesHighHalf(unsigned Opcode) const;
  /// Whether $mode has the bits `ieee` and `dx10-clamp`.
  bool hasIeeeModeBits() const { return Generation < 12; }

  /// Whether an SGPR that a vector instruction has read needs waits that
  /// LLVM's hazard recognizer does not know of.
  bool hasSgprReadHazards() const { return Generation == 12; }
  /// Whether the code can take over waiting for vector results.
  bool hasSchedulingModes() const { return Generation >= 12; }
  /// Whether LLVM's hazard recognizer may insert a wait that is there already.
  bool getsRepeatedWaits() const { return Generation >= 11; }
  /// Whether V_WRITELANE_B32 needs $m0 to read a second scalar.
  bool writesLanesThroughM0() const { return Generation < 10; }

  /// Whether its floats of eight bits are those of gfx942, and not OCP's.
  bool hasFnuzFloats() const {
    return has(Gfx940Opcodes) && !has(Gfx950Opcodes);
  }
  /// Whether min and max flush denormals as the mode says. Older ones never do.
  bool minMaxFlushDenormals() const { return Generation >= 9; }
  /// Whether DPP moves src1 of this opcode between lanes, and not src0.
  bool dppMovesSecondSource(unsigned Opcode) const;

  /// The lanes within which DS_PERMUTE and DS_BPERMUTE move values.
  unsigned permuteWidth() const {
    return Generation == 10 || Generation == 11 ? 32 : waveSize();
  }
  /// The bytes in one unit of a scalar load's immediate offset.
  unsigned scalarOffsetUnit() const { return Generation < 8 ? 4 : 1; }

  /// Whether the stack pointer counts bytes of one lane, as flat scratch
  /// instructions do, and not of the whole wave, as buffer instructions do.
  bool usesFlatScratch() const {
    return has(ArchitectedScratch) || (has(FlatScratch) && Generation >= 9);
  }
  /// Whether the workgroup ids are in $ttmp7 and $ttmp9.
  bool hasWorkgroupIdsInTrapRegisters() const { return has(ArchitectedSgprs); }

  bool mayCreate(unsigned Opcode) const;

private:
  enum Feature : uint8_t {
    Agprs,
    AlignedVgprs,
    ArchitectedScratch,
    ArchitectedSgprs,
    CarrylessAdd,
    FlatScratch,
    Fmac,
    Gfx940Opcodes,
    Gfx950Opcodes,
    HighVgprs,
    InlineInversePi,
    MadMac,
    Vop3Literal,
    WideLiterals,
    NumFeatures
  };
  bool has(Feature F) const { return Features >> F & 1; }

  uint32_t Features = 0;
  uint8_t Generation;
  bool Wave32, Rewritable, Executable;
};

} // namespace mirfix

#endif
