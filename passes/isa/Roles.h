// The opcodes that have no Semantics, because they are no function of one
// lane's sources, and that an interpreter must therefore know one by one.

#ifndef MIRFIX_PASSES_ISA_ROLES_H
#define MIRFIX_PASSES_ISA_ROLES_H

#include "passes/isa/Semantics.h"

namespace mirfix {

/// Those of Traits::Steers are not repeated here.
enum class Role : uint8_t {
  None,
  // EXEC, the mode and branches.
  SaveExec, ///< S_*_SAVEEXEC_* and S_*_WREXEC_*
  InitExec,
  InitExecFromInput,
  InitWholeWave,
  EnterWholeWave,
  EnterWholeQuads,
  ExitWholeLanes,
  SetRegister,
  GetRegister,
  SetRounding,
  SetDenormals,
  UndefinedBranch,
  WaterfallLoop,
  EarlyTerminate,
  // Copies.
  StrictWholeWave,
  StrictWholeQuads,
  SoftWholeQuads,
  WholeQuads,
  WholeWaveCopy,
  LiveMask,
  Swap,
  SetInactive,
  ScalarSpill,
  VectorSpill,
  WholeWaveSpill,
  /// Two vector instructions in one, which dualHalves() gives.
  Dual,
  // Moves between lanes.
  ReadLane,
  WriteLane,
  ReadFirstLane,
  CountBelowLow, ///< V_MBCNT_LO
  CountBelowHigh,
  BackwardPermute,
  ForwardPermute,
  Swizzle,
  Dpp8,
  PermuteInRow,
  PermuteAcrossRows,
  PermuteHalves,
  SwapRows,
  SwapHalves,
  /// WAVE_REDUCE_*, which reductionOf() describes.
  Reduce,
  // Registers that an index picks.
  IndexedRead,        ///< The index is an operand; then comes an offset.
  IndexedWrite,       ///< The index and offset come before the value.
  IndexedReadPseudo,  ///< The index is an operand; then comes a subregister.
  IndexedWritePseudo, ///< The value, any index, and a subregister.
  RelativeRead,       ///< M0 is added to the source's number.
  RelativeWrite,      ///< M0 is added to the destination's number.
  IndexingOff,
  // Addresses.
  ProgramCounter,
  RelativeAddress,
  StaticLdsSize,
  // Events.
  End,
  /// A return that does not name its target.
  PlainReturn,
  Trap,
  Message,
  /// S_BARRIER, or the second half of one on gfx12.
  Barrier,
  BarrierSignal,
  WaveBarrier,
  /// Any other instruction for the barriers of gfx12.
  NamedBarrier,
  Fence,
  /// It only takes time. With implicit operands, a NOP is a use as well.
  Wait,
  Nop,
  /// It acts on a cache or on the wave's speed, and changes no value.
  Advice,
  /// It only guides the compiler or a prefetch.
  Hint,
};

Role roleOf(unsigned Opcode);

struct SaveExecForm {
  /// Of the source and EXEC, or of EXEC and the source if Swapped.
  Operation Op;
  bool Swapped, IsWide;
  /// The result is the new EXEC, and not the old one.
  bool GivesNew;
};

SaveExecForm saveExecFormOf(unsigned Opcode);

/// The opcodes that a Dual one combines. It has the two results, then the
/// sources of each half.
std::array<unsigned, 2> dualHalves(unsigned Opcode);

/// An operation over all active lanes, from the lowest up.
struct WaveReduction {
  Signature Does;
  uint64_t Start;
};

/// For a name such as UMIN, and values of 32 or 64 bits.
std::optional<WaveReduction> reductionNamed(StringRef Name, unsigned Width);
WaveReduction reductionOf(unsigned Opcode);

/// V_QSAD_* and V_MQSAD_*: four sums of this many bits.
struct QuadSad {
  Operation Op;
  unsigned SumWidth;
};

std::optional<QuadSad> quadSadNamed(StringRef Stem);

/// Whether the opcode's last operand picks a byte, in place of op_sel.
bool hasByteSelector(unsigned Opcode);

/// What can be told of a pure opcode without a definition, so that its forms
/// that mean the same can be given the same stand-in.
struct UninterpretedForm {
  /// The same for all its encodings, and with its sources either way round.
  std::string Name;
  bool IsReversed, IsSymmetric;
  /// F32 or F64 if the result is one, and else U32.
  ValueType Result;
};

UninterpretedForm uninterpretedFormOf(unsigned Opcode);

} // namespace mirfix

#endif
