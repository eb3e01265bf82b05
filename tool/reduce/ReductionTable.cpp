// The order saves test runs. What makes the test faster comes first. What the
// test may need for the sake of an instruction comes after the instructions,
// when few are left.

#include "tool/reduce/ReductionTable.h"

#include "tool/tidy/TidyPasses.h"

namespace mirfix {

ArrayRef<Reduction> repeatedReductions() {
  static const Reduction Table[] = {
      {"functions", removeFunctions},
      {"repair", &RepairPass},
      {"debug information", &StripDebugPass},
      {"default fields", &DropDefaultsPass},
      {"unused IR", &DropIRPass},
      {"comments", removeComments},
      {"branches", straightenBranches},
      {"blocks", removeBlocks},
      {"instructions", cutInstructions},
      {"stand-ins", deleteStandIns},
      {"bundles", openBundles},
      {"instructions", deleteInstructions, Expectation::MostChangesFail},
      {"blocks", removeBlocks},
      {"results", forwardOperands, Expectation::MostChangesFail},
      {"results", makeConstants, Expectation::MostChangesFail},
      {"cleanup", runCleanupPasses},
      {"PHI inputs", removePhiInputs},
      {"operands", removeImplicitOperands},
      {"stand-ins", makeImplicitDefs},
      {"stand-ins", shareImplicitDefs},
      {"live-ins", removeLiveIns},
      {"flags", removeAnnotations},
      {"fields", inlineRegisterClasses},
      {"fields", removeFields},
      {"fields", removeNestedFields},
      {"fields", removeInnermostFields},
      {"IR section", removeIRSection},
      {"IR section", hollowIRFunctions},
      {"IR section", simplifyIRFunctions},
      {"IR section", removeIRItems},
      {"IR section", removeIRAttributes},
  };
  return Table;
}

ArrayRef<Reduction> reviewReductions() {
  static const Reduction Table[] = {
      {"live-ins", readLiveIns},
      {"live-ins", shareLiveIns},
      {"stand-ins", defineByStandIns},
      {"fields", trackLiveness},
  };
  return Table;
}

ArrayRef<Reduction> finalReductions() {
  static const Reduction Table[] = {
      {"numbers", &RenumberPass},
      {"padding", removePadding},
  };
  return Table;
}

} // namespace mirfix
