#include "passes/isa/Counters.h"

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

using enum Counter;

Counter counterOn(unsigned Generation, Counter C) {
  if (Generation >= 12)
    return C;
  if (C == Sample || C == Bvh || (C == Store && Generation < 10))
    return Load;
  return C == Scalar ? Ds : C;
}

StringRef nameOfCounter(unsigned Generation, Counter C) {
  constexpr StringLiteral Old[] = {"vmcnt",   "vscnt",   "vmcnt", "vmcnt",
                                   "lgkmcnt", "lgkmcnt", "expcnt"},
                          New[] = {"loadcnt", "storecnt", "samplecnt", "bvhcnt",
                                   "dscnt",   "kmcnt",    "expcnt"};
  return (Generation < 12 ? Old : New)[unsigned(C)];
}

bool isSoftWait(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  return Name.starts_with("S_WAIT") &&
         (Name.ends_with("_soft") || Name.ends_with("_lds_direct"));
}

/// The operand of S_WAITCNT. A field of all ones needs no special case, since
/// the hardware stalls before it has more instructions unfinished than that.
static WaitCounts unpack(unsigned Bits, unsigned Generation) {
  auto Field = [&](unsigned Offset, unsigned Width) {
    return Bits >> Offset & ((1U << Width) - 1);
  };
  WaitCounts Counts;
  if (Generation == 11) {
    Counts[Load] = Field(10, 6);
    Counts[Ds] = Field(4, 6);
    Counts[Export] = Field(0, 3);
  } else {
    Counts[Load] = Field(0, 4) | (Generation >= 9 ? Field(14, 2) << 4 : 0);
    Counts[Ds] = Field(8, Generation == 10 ? 6 : 4);
    Counts[Export] = Field(4, 3);
  }
  return Counts;
}

std::optional<WaitCounts> waitCountsOf(const MachineInstr &MI, const Gpu &G) {
  StringRef Name = opcodeName(MI);
  WaitCounts Counts;
  if (Name == "S_WAIT_IDLE" || (Name == "S_WAITCNT" && G.generation() >= 12)) {
    Counts.Left.fill(0);
    return Counts;
  }
  bool Interpolates = Name.starts_with("V_INTERP_") && Name.contains("_inreg");
  if ((!Name.consume_front("S_WAIT") && !Interpolates) ||
      MI.explicit_operands().empty())
    return std::nullopt;
  const MachineOperand &Last = MI.getOperand(MI.getNumExplicitOperands() - 1);
  if (!Last.isImm())
    return std::nullopt;
  unsigned Bits = Last.getImm() & 0xffff;
  Name.consume_back("_soft");
  if (Name == "CNT")
    return unpack(Bits, G.generation());
  if (Name.size() > strlen("_DSCNT") && Name.consume_back("_DSCNT")) {
    Counts[Ds] = Bits % 64;
    Bits >>= 8;
  }
  std::optional<Counter> Which =
      StringSwitch<std::optional<Counter>>(Name)
          .Cases({"_LOADCNT", "CNT_VMCNT"}, Load)
          .Cases({"_STORECNT", "CNT_VSCNT"}, Store)
          .Case("_SAMPLECNT", Sample)
          .Case("_BVHCNT", Bvh)
          .Cases({"_DSCNT", "CNT_LGKMCNT"}, Ds)
          .Case("_KMCNT", Scalar)
          .Cases({"_EXPCNT", "CNT_EXPCNT"}, Export)
          .Default(Interpolates ? std::optional(Export) : std::nullopt);
  if (!Which)
    return std::nullopt;
  Counts[*Which] = Bits % 64;
  return Counts;
}

static Counter vectorCounterOf(const MachineInstr &MI, StringRef Name) {
  if (startsWithAny(Name, {"IMAGE_SAMPLE", "IMAGE_GATHER", "IMAGE_GET_LOD",
                           "IMAGE_MSAA_LOAD"}))
    return Sample;
  if (Name.starts_with("IMAGE_BVH"))
    return Bvh;
  bool Returns = MI.getNumExplicitDefs() || Name == "GLOBAL_INV" ||
                 (Name.contains("_LOAD_") && Name.contains("_LDS"));
  return Returns ? Load : Store;
}

/// A flat access finishes on the counter of the memory that it reaches. Before
/// gfx10, that puts it out of order on both.
static Latency flatLatencyOf(const MachineInstr &MI, Counter Vector,
                             unsigned Generation) {
  auto MayReach = [&](bool Lds) {
    return MI.memoperands_empty() ||
           any_of(MI.memoperands(), [&](const MachineMemOperand *Memory) {
             unsigned Space = Memory->getAddrSpace();
             return Space == AMDGPUAS::FLAT_ADDRESS ||
                    (Space == AMDGPUAS::LOCAL_ADDRESS) == Lds;
           });
  };
  bool ReachesBoth = MayReach(true) && MayReach(false);
  Latency Flat{.WriteOrder = uint8_t(!MayReach(true) && Generation < 12),
               .OrderOutsideLds = uint8_t(Generation < 12)};
  for (bool Lds : {false, true})
    if (MayReach(Lds))
      Flat.Counters.push_back(
          {Lds ? Ds : Vector, !ReachesBoth || Generation >= 10});
  return Flat;
}

Latency latencyOf(const MachineInstr &MI, const Gpu &G) {
  const MCInstrDesc &Desc = MI.getDesc();
  StringRef Name = opcodeName(MI);
  unsigned Generation = G.generation();
  if (hasFormat(Desc, EXPORT) || Name.ends_with("_PARAM_LOAD") ||
      Name.ends_with("_DIRECT_LOAD"))
    return {{{Export, true}}, 1 + unsigned(Export)};
  if (hasFormat(Desc, DS))
    return {{{Ds, true}}, 1 + unsigned(Ds)};
  if (hasFormat(Desc, SMEM) ||
      startsWithAny(Name, {"S_SENDMSG_RTN", "S_GET_BARRIER_STATE"}))
    return {{{counterOn(Generation, Scalar), false}}};
  bool ControlsCache =
      !Desc.mayLoad() && !MI.getNumExplicitDefs() &&
      startsWithAny(Name, {"BUFFER_WB", "BUFFER_INV", "BUFFER_GL"});
  if (ControlsCache ||
      (!hasFormat(Desc, MUBUF | MTBUF | FLAT) && !Name.starts_with("IMAGE_")))
    return {};
  Counter Kind = vectorCounterOf(MI, Name), By = counterOn(Generation, Kind);
  if (Name.starts_with("FLAT_"))
    return flatLatencyOf(MI, By, Generation);
  // From gfx10 on, samples and ray tests may overtake other loads in writing
  // their registers, and on gfx12 any load may.
  unsigned Order = Generation < 10 ? 1 : 1 + unsigned(Kind);
  return {{{By, true}}, uint8_t(Generation < 12 ? Order : 0)};
}

} // namespace mirfix
