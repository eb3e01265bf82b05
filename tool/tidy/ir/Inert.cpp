// The lists of attributes and metadata that serve only the IR optimiser, or
// only describe the source program.

#include "tool/tidy/ir/Inert.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

bool isInertAttribute(StringRef Word) {
  static constexpr StringRef Inert[] = {"alwaysinline",
                                        "argmemonly",
                                        "convergent",
                                        "inlinehint",
                                        "local_unnamed_addr",
                                        "mustprogress",
                                        "nocallback",
                                        "nocreateundeforpoison",
                                        "nofree",
                                        "noinline",
                                        "norecurse",
                                        "nosync",
                                        "nounwind",
                                        "readnone",
                                        "readonly",
                                        "speculatable",
                                        "unnamed_addr",
                                        "willreturn",
                                        "writeonly",
                                        R"("frame-pointer"="none")",
                                        R"("no-trapping-math"="true")",
                                        R"("uniform-work-group-size"="false")"};
  return is_contained(Inert, Word) || Word.starts_with("memory(") ||
         Word.starts_with(R"("stack-protector-buffer-size")");
}

bool isInertMetadata(StringRef Name, bool HasKernel) {
  // These go into the code object's description of a kernel.
  if (Name == "!opencl.ocl.version" ||
      (Name.starts_with("!kernel_arg_") && Name != "!kernel_arg_addr_space"))
    return !HasKernel;
  return is_contained({"!kernel_arg_addr_space", "!llvm.ident",
                       "!llvm.commandline", "!llvm.errno.tbaa",
                       "!opencl.spir.version"},
                      Name);
}

bool isInertModuleFlag(StringRef Text) {
  // AMDGPU code is always position-independent. The two versions matter only
  // while there is debug information, which keeps all flags.
  return is_contained({"wchar_size", "PIC Level", "frame-pointer",
                       "Dwarf Version", "Debug Info Version"},
                      Text.split('"').second.split('"').first);
}

bool isCallingConvention(StringRef Word) {
  return Word.starts_with("amdgpu_") || Word.starts_with("spir_") ||
         ((Word.starts_with("cc") || Word.ends_with("cc")) && Word != "ccc");
}

} // namespace mirfix
