#include "tool/mir/Input.h"

#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"
#include "tool/support/Shell.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace mirfix {

/// An error if the name is that of something that a compiler turns into MIR.
static Error adviseOnSource(const InputRequest &Request) {
  StringRef Extension = sys::path::extension(Request.Name);
  StringRef Gpu = Request.Target.Flags.CPU;
  if (Gpu.empty())
    Gpu = "gfx900";
  std::string Files =
      quoteForShell(Request.Name) + " -o " +
      quoteForShell(StringRef(Request.Name).drop_back(Extension.size()).str() +
                    ".mir");
  auto Advise = [&](StringRef Language, const char *Command) {
    return errorIn(Request.Name, "this is " + Language +
                                     ", not MIR; to make MIR of it, run: " +
                                     formatv(Command, Gpu, Files));
  };
  if (Extension == ".ll" || Extension == ".bc")
    return Advise("LLVM IR", "llc -mtriple=amdgcn-amd-amdhsa -mcpu={0} "
                             "-stop-after=finalize-isel {1}");
  if (is_contained({".cl", ".c", ".cpp"}, Extension))
    return Advise("source code",
                  "clang -target amdgcn-amd-amdhsa -mcpu={0} -nogpulib -O2 -S "
                  "-mllvm -stop-after=finalize-isel {1}");
  if (Extension == ".hip")
    return Advise("source code",
                  "clang --offload-arch={0} --offload-device-only -O2 -S "
                  "-mllvm -stop-after=finalize-isel {1}");
  return Error::success();
}

Expected<MirInput> MirInput::read(const InputRequest &Request) {
  Expected<std::unique_ptr<MemoryBuffer>> Bytes = readInput(Request.Path);
  if (!Bytes) {
    // Bitcode is not text.
    if (Request.Name.ends_with(".bc") && sys::fs::exists(Request.Path)) {
      consumeError(Bytes.takeError());
      return adviseOnSource(Request);
    }
    return Bytes.takeError();
  }
  MirInput Input(std::move(*Bytes), Request);
  // MIR is taken under any name.
  if (Input.File.irDocument().empty() &&
      none_of(Input.File.functions(),
              [](const FunctionText &F) { return F.field("name"); }))
    if (Error E = adviseOnSource(Request))
      return E;
  return Input;
}

std::string describeTarget(const GpuTarget &Target) {
  return (Target.CPU.empty() ? "the generic GPU" : Target.CPU) +
         (Target.Features.empty() ? "" : " with " + Target.Features);
}

Error withValidTarget(const MirFile &File, ArrayRef<GpuTarget> Targets,
                      function_ref<Error(ArrayRef<GpuTarget>)> Work) {
  auto Order = filter_to_vector<2>(Targets, std::mem_fn(&GpuTarget::isAmdgcn));
  std::optional<Diagnostic> First;
  for (size_t Tries = 0; Tries < Order.size(); ++Tries) {
    Error E = Work(Order);
    if (!E)
      return E;
    Diagnostic Failure = toDiagnostic(std::move(E));
    if (!Failure.IsInvalidInput)
      return toError(std::move(Failure));
    if (!First)
      First = std::move(Failure);
    std::rotate(Order.begin(), Order.begin() + 1, Order.end());
  }
  return First ? toError(std::move(*First))
               : errorIn(File.path(), "this file is not for amdgcn");
}

} // namespace mirfix
