// A function decoded for the interpreter. It does not refer to LLVM's function,
// so that may change or go away.

#ifndef MIRFIX_TOOL_INTERPRETER_PROGRAM_H
#define MIRFIX_TOOL_INTERPRETER_PROGRAM_H

#include "tool/interpreter/Interface.h"
#include "tool/interpreter/SourceFacts.h"
#include "tool/interpreter/StackFrame.h"
#include "tool/interpreter/Steps.h"
#include "tool/interpreter/Timing.h"
#include "tool/interpreter/launch/Region.h"

#include <bitset>
#include <map>

namespace mirfix {

class AddressMap;
class SourceMap;

/// A set of the words of Registers.h.
using WordSet = std::bitset<word::End>;

/// One instruction or block label of the function.
struct ListingEntry {
  enum Kind : uint8_t {
    Instruction,
    Label,
    /// It only lets some cycles pass, and the interpreter has no clock.
    Delay,
  };
  Kind Is = Instruction;
  /// Whether it does nothing while no lane is active.
  bool NeedsLanes = false;
  /// Whether it stands for instructions that are spelled otherwise.
  bool IsAbstract = false;
  bool CopiesVectorToScalar = false;
  /// Its MachineInstr::MIFlags, with those that the function's attributes add.
  uint32_t Flags = 0;
  /// If it has one, the operation that those flags are about.
  const Semantics *Main = nullptr;
  unsigned Opcode = 0;
  /// The ID of the intrinsic that a generic instruction calls, or 0.
  unsigned Intrinsic = 0;
  unsigned Block = 0;
  /// 0 if it is not known.
  unsigned Line = 0;
  /// Its range in Program::Names.
  unsigned FirstName = 0, EndName = 0;
  /// A hash of all that it says, but for the names of blocks and of virtual
  /// registers.
  uint64_t Shape = 0;
  /// Not 0 if it has no definition, or more right results than can be told. Two
  /// entries with the same key give the same results for the same inputs.
  uint64_t InexactKey = 0;
  /// Its range in Program::Constants.
  unsigned FirstConstant = 0, EndConstant = 0;

  /// Its intrinsic, or else its opcode.
  StringRef name() const;
};

/// What a trace shows of an instruction.
struct EntryText {
  std::string Text;
  std::vector<step::Event::Operand> Results;
};

/// A 64-bit immediate that the hardware would not read as it is written.
struct WideLiteral {
  SlotPair Where;
  uint64_t Written, Encoded;
};

struct ProgramBlock {
  /// Steps from Begin to Exit run until a branch is taken. Those from Exit to
  /// End, which feed scalar PHIs, run on every way out.
  unsigned Begin = 0, Exit = 0, End = 0;
  SmallVector<unsigned, 2> Successors;
};

/// What a launch tells a wave.
enum class AbiValue : uint8_t {
  ItemIdX,
  ItemIdY,
  ItemIdZ,
  GroupIdX,
  GroupIdY,
  GroupIdZ,
  WaveId,
  /// For those that may be anything, such as the wave's place in scratch.
  Zero,
  LdsKernelId,
  StaticLdsSize,
  // From here on they have 64 bits.
  DispatchId,

  DispatchPacket,
  Queue,
  Arguments,
  HiddenArguments,
  /// The two halves of the scratch descriptor.
  ScratchBase,
  ScratchFormat,
};

/// Slots that hold such a value when a wave starts.
struct Preload {
  AbiValue Holds;
  Slots Words;
  unsigned Shift = 0;
};

/// The constants that hold the layout of a frame, so that a run can take
/// another.
struct LayoutSlots {
  Slot Growth, AlignmentMask;
  /// By frame index.
  std::vector<Slot> Offsets;

  /// Calls Set with each slot and its value for this frame.
  void set(const StackFrame &Frame,
           function_ref<void(Slot, uint32_t)> Set) const;
};

struct ProgramFunction {
  bool HasBody = false;
  unsigned FirstBlock = 0;
  /// Its own scalar slots, then its own vector slots.
  std::array<unsigned, 2> FirstSlot = {}, EndSlot = {};
  WordSet Mentioned, CalleeSaved;
  Interface Signature;
  StackFrame Frame;
  /// Only until the frame is laid out.
  std::optional<LayoutSlots> Layout;

  /// Whether a caller finds all lanes of this register as it left them.
  bool keeps(unsigned Word) const {
    return CalleeSaved[Word] || Word == word::StackPointer ||
           Word == word::FramePointer;
  }
};

/// What the instructions say about the passes that a function has been through.
struct Evidence {
  bool IsLate = false, HasGeneric = false;
  bool HasFences = false, HasKills = false, HasLoweredKills = false;
  bool HasDemotes = false;
  bool HasFrameIndices = false, HasTrap = false;
  /// It takes the address of a variable in LDS that has none yet.
  bool UsesUnplacedLds = false;
  /// The real waits outside bundles, and whether any is not real yet.
  unsigned NumWaits = 0;
  bool HasSoftWaits = false;
  bool ReturnsThroughRegister = false;
  /// An SGPR that takes a VGPR's value through a COPY.
  bool HasVectorCopies = false;

  bool mayHaveAllWaits() const { return IsLate && !HasSoftWaits; }
};

struct Program {
  std::string Name, Path, Cpu, Features;
  unsigned WaveSize = 64, Generation = 9;
  /// How far to shift the stack pointer for an address of one lane.
  unsigned StackScale = 0;
  /// $mode on entry.
  uint32_t Mode = 0;
  /// Why the function can't be run. If set, only the listing is complete.
  std::string Unsupported;
  Evidence Stage;
  SourceFacts Source;
  /// A hash of what decides its behaviour but is in no instruction.
  uint64_t Context = 0;

  std::vector<ListingEntry> Listing;
  /// A number for each block, virtual register or stack object that an entry
  /// mentions.
  std::vector<unsigned> Names;
  unsigned NumNames = 0;
  /// The immediates that the entries mention, in 32-bit pieces.
  std::vector<uint32_t> Constants;

  /// In layout order: each falls through to the next.
  std::vector<ProgramBlock> Blocks;
  std::vector<Step> Steps;
  std::vector<AccessRules> Accesses;
  /// Only of late code: one for each entry of the listing.
  std::vector<Timing> Timings;
  /// Outside a launch, the constants that it mentions, by address.
  std::map<uint64_t, Region> ConstantMemory;
  uint32_t StaticLdsSize = 0;

  unsigned NumScalars = slot::NumFixedScalars;
  unsigned NumVectors = slot::NumFixedVectors;
  std::vector<std::pair<Slot, uint32_t>> ScalarConstants;
  std::vector<std::pair<Slot, LaneValues>> VectorConstants;
  std::vector<WideLiteral> WideLiterals;
  /// The physical registers that it mentions, and that it may read before
  /// writing them.
  WordSet Mentioned, LiveIn;

  /// The slots of the physical registers that have no words, by register unit.
  DenseMap<unsigned, Slot> SpecialSlots;

  /// Only a launch has more than one.
  std::vector<ProgramFunction> Functions;

  std::vector<Preload> Preloads;
  /// The registers that get the first words of the kernel's arguments.
  Slots PreloadedArguments;

  /// Only with KeepText: one for each entry of the listing.
  std::vector<EntryText> Texts;

  /// Those that go to physical registers, and so mean the same in any program.
  std::vector<Preload> fixedPreloads() const;
  /// The registers to which the calling convention gives their values.
  WordSet preloadedWords() const;
  const ProgramFunction &function() const { return Functions.front(); }
  /// Whether its workgroup may have other waves.
  bool mayShareGroup() const {
    return function().Signature.MaxGroupSize > WaveSize;
  }
  /// Those that run until a branch is taken.
  ArrayRef<Step> stepsBeforeExit(const ProgramBlock &Block) const {
    return ArrayRef(Steps).slice(Block.Begin, Block.Exit - Block.Begin);
  }
  /// The StoreKinds that a release must wait for on every GPU.
  uint8_t storesOrderedBy(const Synchronization &Strength) const;
  uint8_t storesOrderedBy(const step::Event &Fence) const;

  /// Whether the function may read what this register holds on entry.
  bool isInput(unsigned Word) const {
    return LiveIn[Word] && Mentioned[Word] && Word != word::ExecLo &&
           Word != word::ExecHi && Word != word::Mode;
  }
};

struct DecodeOptions {
  /// Gives lines and register names.
  const SourceMap *Map = nullptr;
  /// Needs Map.
  bool KeepText = false;
};

Program decodeFunction(const MachineFunction &MF,
                       const DecodeOptions &With = {});

/// Appends a function that has blocks. The first one decides the GPU and the
/// mode.
void addFunction(Program &Out, const MachineFunction &MF,
                 const DecodeOptions &With, AddressMap &Addresses);

/// "$sgpr4", "$vcc_lo" and so on.
std::string nameOfWord(unsigned Word);

} // namespace mirfix

#endif
