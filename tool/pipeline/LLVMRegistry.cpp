#include "tool/pipeline/LLVMRegistry.h"

#include "passes/isa/Names.h"
#include "tool/support/Recovery.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

namespace mirfix {

static PassRegistry &registry() {
  static PassRegistry &Registry = []() -> PassRegistry & {
    PassRegistry &All = *PassRegistry::getPassRegistry();
    amdgpuTarget();
    initializeCore(All);
    initializeAnalysis(All);
    initializeCodeGen(All);
    initializeGlobalISel(All);
    initializeTarget(All);
    return All;
  }();
  return Registry;
}

static bool requiresAnalysis(const Pass &P, const char &ID) {
  AnalysisUsage Usage;
  P.getAnalysisUsage(Usage);
  return is_contained(Usage.getRequiredSet(), &ID);
}

std::unique_ptr<MachineFunctionPass> createLLVMPass(StringRef Name) {
  const PassInfo *Info = registry().getPassInfo(Name);
  if (!Info || !Info->getNormalCtor())
    return nullptr;
  std::unique_ptr<Pass> P;
  // Some passes refuse to be made outside a whole pipeline.
  bool IsMachinePass = false;
  runRecoverably([&] {
    P.reset(Info->createPass());
    IsMachinePass = P->getPassKind() == PT_Function &&
                    requiresAnalysis(*P, MachineModuleInfoWrapperPass::ID);
  });
  return std::unique_ptr<MachineFunctionPass>(
      IsMachinePass ? static_cast<MachineFunctionPass *>(P.release())
                    : nullptr);
}

bool isLLVMAnalysis(StringRef Name) {
  const PassInfo *Info = registry().getPassInfo(Name);
  return Info && Info->isAnalysis();
}

StringRef llvmPassTitle(StringRef Name) {
  return registry().getPassInfo(Name)->getPassName();
}

std::vector<StringRef> llvmPassNames() {
  struct : PassRegistrationListener {
    std::vector<StringRef> Names;
    void passEnumerate(const PassInfo *Info) override {
      Names.push_back(Info->getPassArgument());
    }
  } Listener;
  registry().enumerateWith(&Listener);
  sort(Listener.Names);
  return Listener.Names;
}

namespace {

/// Gives access to what a pass says of the forms that it takes and leaves.
struct PassProperties : MachineFunctionPass {
  static bool apply(const MachineFunctionPass &P,
                    MachineFunctionProperties &Form) {
    MachineFunctionProperties Required =
        (P.*&PassProperties::getRequiredProperties)();
    if (requiresAnalysis(P, LiveVariablesID))
      Required.setIsSSA();
    if (!Form.verifyRequiredProperties(Required))
      return false;
    Form.reset((P.*&PassProperties::getClearedProperties)());
    Form.set((P.*&PassProperties::getSetProperties)());
    return true;
  }
};

} // namespace

bool advanceForm(const MachineFunctionPass &P,
                 MachineFunctionProperties &Form) {
  return PassProperties::apply(P, Form);
}

} // namespace mirfix
