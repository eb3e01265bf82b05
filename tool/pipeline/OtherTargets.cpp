#include "tool/pipeline/OtherTargets.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#include <set>

namespace mirfix {

Expected<InvalidFunctions> findBrokenFunctions(const MirFile &Before,
                                               const MirFile &After,
                                               const GpuTarget &Target,
                                               unsigned Jobs,
                                               FunctionFilter Changed) {
  assert(Before.functions().size() == After.functions().size());
  InvalidFunctions Broken, InvalidBefore;
  auto IsChanged = [&](const FunctionText &Function) {
    return Changed(Before.functions()[indexOf(After, Function)]);
  };
  auto IsBroken = [&](const FunctionText &Function) {
    return Broken.contains(indexOf(Before, Function));
  };
  if (Error E = readFunctions(After, Target, Jobs, IsChanged, &Broken))
    return E;
  if (Broken.empty())
    return Broken;
  if (Error E = readFunctions(Before, Target, Jobs, IsBroken, &InvalidBefore))
    return E;
  for (unsigned Index : make_first_range(InvalidBefore))
    Broken.erase(Index);
  return Broken;
}

/// The names of the target's opcodes and of the reserved registers that the
/// function uses. A register that the GPU lacks is reserved.
static std::set<StringRef> opcodesAndReserved(const MachineFunction &MF) {
  const TargetSubtargetInfo &Gpu = MF.getSubtarget();
  std::set<StringRef> Names;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (isTargetSpecificOpcode(MI.getOpcode()))
        Names.insert(Gpu.getInstrInfo()->getName(MI.getOpcode()));
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getReg().isPhysical() &&
            MF.getRegInfo().isReserved(MO.getReg()))
          Names.insert(Gpu.getRegisterInfo()->getName(MO.getReg()));
    }
  return Names;
}

Expected<InvalidFunctions> findUnportableFunctions(
    const MirFile &Before, const MirFile &After, const GpuTarget &Target,
    unsigned Jobs, FunctionFilter Changed,
    function_ref<Error(ParsedFile &, const ParsedFunction &)> RunPasses) {
  assert(Before.functions().size() == After.functions().size());
  InvalidFunctions InvalidAfter, InvalidBefore;
  auto Listed = mapFunctions(
      After, Target, Jobs,
      [&](const ParsedFunction &New) {
        std::set<StringRef> Names = opcodesAndReserved(New.MF);
        return std::pair(indexOf(After, New.Text),
                         std::vector<std::string>(Names.begin(), Names.end()));
      },
      [&](const FunctionText &Function) {
        return Changed(Before.functions()[indexOf(After, Function)]);
      },
      &InvalidAfter);
  if (!Listed)
    return Listed.takeError();
  std::map<unsigned, std::vector<std::string>> Used(Listed->begin(),
                                                    Listed->end());

  using Faults = std::vector<std::pair<unsigned, Diagnostic>>;
  auto CheckPart = [&](ParsedFile &Part) -> Expected<Faults> {
    Faults Found;
    for (const ParsedFunction &Old : Part.functions()) {
      unsigned Index = indexOf(Before, Old.Text);
      if (InvalidAfter.contains(Index))
        Found.emplace_back(Index, InvalidAfter[Index]);
      std::vector<std::string> Unknown = Used[Index];
      auto AllAreKnown = [&] {
        std::set<StringRef> Known = opcodesAndReserved(Old.MF);
        erase_if(Unknown, [&](StringRef Name) { return Known.contains(Name); });
        return Unknown.empty();
      };
      if (Unknown.empty() || AllAreKnown())
        continue;
      if (Error E = RunPasses(Part, Old))
        return E;
      if (!AllAreKnown())
        Found.push_back(
            {Index,
             {.Message = "it uses " + Unknown.front() +
                         ", which the passes do not use for that GPU"}});
    }
    return Found;
  };
  auto Parts =
      mapParts(Before, Target, Jobs, CheckPart, Changed, &InvalidBefore);
  if (!Parts)
    return Parts.takeError();
  InvalidFunctions Unportable;
  for (const Faults &Part : *Parts)
    Unportable.insert(Part.begin(), Part.end());
  return Unportable;
}

} // namespace mirfix
