#include "tool/syntax/Keys.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {

// From MIRYamlMapping.h and SIMachineFunctionInfo.h.
static constexpr StringRef LinkedKeys =
    // A function
    "name alignment exposesReturnsTwice legalized regBankSelected selected "
    "failedISel tracksRegLiveness hasWinCFI noPhis isSSA noVRegs hasFakeUses "
    "callsEHReturn callsUnwindInit hasEHContTarget hasEHScopes hasEHFunclets "
    "isOutlined debugInstrRef failsVerification tracksDebugUserValues "
    "registers liveins calleeSavedRegisters frameInfo fixedStack stack "
    "entry_values callSites debugValueSubstitutions constants "
    "machineFunctionInfo jumpTable machineMetadataNodes calledGlobals body "
    // The entries of its lists
    "id class preferred-register flags reg virtual-reg type offset size "
    "stack-id callee-saved-register callee-saved-restored local-offset "
    "isImmutable isAliased debug-info-variable debug-info-expression "
    "debug-info-location entry-value-register arg bb fwdArgRegs calleeTypeIds "
    "srcinst srcop dstinst dstop subreg value isTargetSpecific blocks callee "
    "point kind entries "
    // frameInfo
    "isFrameAddressTaken isReturnAddressTaken hasStackMap hasPatchPoint "
    "stackSize offsetAdjustment maxAlignment adjustsStack hasCalls "
    "stackProtector functionContext maxCallFrameSize "
    "cvBytesOfCalleeSavedRegisters hasOpaqueSPAdjustment hasVAStart "
    "hasMustTailInVarArgFunc hasTailCall isCalleeSavedInfoValid localFrameSize "
    "savePoint restorePoint "
    // machineFunctionInfo
    "explicitKernArgSize maxKernArgAlign ldsSize gdsSize dynLDSAlign "
    "isEntryFunction isChainFunction noSignedZerosFPMath memoryBound "
    "waveLimiter hasSpilledSGPRs hasSpilledVGPRs numWaveDispatchSGPRs "
    "numWaveDispatchVGPRs scratchRSrcReg frameOffsetReg stackPtrOffsetReg "
    "bytesInStackArgArea returnsVoid argumentInfo psInputAddr psInputEnable "
    "maxMemoryClusterDWords mode highBitsOf32BitAddress occupancy "
    "spillPhysVGPRs wwmReservedRegs scavengeFI vgprForAGPRCopy sgprForEXECCopy "
    "longBranchReservedReg hasInitWholeWave dynamicVGPRBlockSize "
    "scratchReservedForDynamicVGPRs numKernargPreloadSGPRs isWholeWaveFunction "
    // argumentInfo and mode
    "privateSegmentBuffer dispatchPtr queuePtr kernargSegmentPtr dispatchID "
    "flatScratchInit privateSegmentSize firstKernArgPreloadReg workGroupIDX "
    "workGroupIDY workGroupIDZ workGroupInfo LDSKernelId "
    "privateSegmentWaveByteOffset implicitArgPtr implicitBufferPtr workItemIDX "
    "workItemIDY workItemIDZ mask ieee dx10-clamp fp32-input-denormals "
    "fp32-output-denormals fp64-fp16-input-denormals "
    "fp64-fp16-output-denormals";

bool isLinkedField(const Field &F) {
  static const DenseSet<StringRef> Keys = [] {
    DenseSet<StringRef> Result(256);
    for (StringRef Key : split(LinkedKeys, ' '))
      Result.insert(Key);
    return Result;
  }();
  if (F.Key == "savePoint" || F.Key == "restorePoint")
    return F.isList() || F.Value.empty();
  return Keys.contains(F.Key);
}

static void visitWithInner(const Mapping &Map, size_t RegisterLines,
                           unsigned Depth,
                           function_ref<void(const Mapping &)> Visit) {
  Visit(Map);
  // LLVM's mappings are no deeper.
  if (Depth == 3)
    return;
  for (Field F : Map.Members) {
    if ((F.Nested.empty() && !F.Value.contains(':')) || F.Key == "body" ||
        !isLinkedField(F))
      continue;
    if (!F.isList()) {
      visitWithInner(Mapping::valueOf(F), RegisterLines, Depth + 1, Visit);
      continue;
    }
    if (F.Key == "registers") {
      StringRef Rest = F.Nested;
      for (size_t Lines = 0; Lines < RegisterLines && !Rest.empty(); ++Lines)
        takeLine(Rest);
      F.Text = F.Text.drop_back(Rest.size());
    }
    for (StringRef Entry : splitEntries(F))
      visitWithInner(Mapping::ofEntry(Entry), RegisterLines, Depth + 1, Visit);
  }
}

void forEachMapping(const FunctionText &Function, size_t RegisterLines,
                    function_ref<void(const Mapping &)> Visit) {
  visitWithInner({Function.Fields}, RegisterLines, 0, Visit);
}

} // namespace mirfix
