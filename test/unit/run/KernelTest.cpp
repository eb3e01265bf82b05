// The kernels of Inputs/kernels.cl must give the same bytes as MIR, at any
// stage and for any GPU, as when they are compiled for the host. CI takes one
// stage for each GPU, and MIRFIX_ALL_STAGES=1 every pair.

#include "test/unit/run/Launches.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"

#include <gtest/gtest.h>

#include <random>

namespace kernel_test {

using namespace mirfix;

namespace {

constexpr unsigned Items = 192, GroupSize = 96, OutBytes = 16 * Items;
const std::string Folder = MIRFIX_SOURCE_DIR "/test/unit/run/Inputs/";

struct Stage {
  const char *Name, *Optimisation;
  std::vector<std::string> Flags;
};

const Stage Stages[] = {
    {"selection", "-O2", {"-stop-after=amdgpu-isel"}},
    {"translation", "-O2", {"-global-isel", "-stop-after=irtranslator"}},
    {"allocated", "-O2", {"-stop-before=prologepilog"}},
    {"banks", "-O2", {"-global-isel", "-stop-before=instruction-select"}},
    {"final", "-O2", {"-stop-after=branch-relaxation"}},
    {"global-final", "-O2", {"-global-isel", "-stop-after=branch-relaxation"}},
    {"ssa", "-O2", {"-stop-before=phi-node-elimination"}},
    {"legal", "-O2", {"-global-isel", "-stop-after=legalizer"}},
    {"global-selection",
     "-O2",
     {"-global-isel", "-stop-after=instruction-select"}},
    {"O0-selection", "-O0", {"-O0", "-stop-after=finalize-isel"}},
    {"O0-final", "-O0", {"-O0", "-stop-after=branch-relaxation"}}};
const char *const Gpus[] = {"gfx803",  "gfx900",  "gfx942",
                            "gfx1030", "gfx1100", "gfx1200"};

std::string compileSource(const std::string &Triple,
                          const std::string &Optimisation,
                          std::vector<std::string> Flags) {
  append_range(Flags, std::vector<std::string>{
                          "-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc",
                          "-cl-fp32-correctly-rounded-divide-sqrt", "-w",
                          "--target=" + Triple, Optimisation,
                          Folder + "kernels.cl", "-o", "-"});
  return runLLVMTool("clang", Flags);
}

std::vector<std::string> kernelNames() {
  std::vector<std::string> Names;
  std::string Source = contentsOf(Folder + "kernels.cl");
  for (StringRef Part : drop_begin(split(Source, "\nKERNEL(")))
    Names.push_back(Part.split(')').first.str());
  return Names;
}

LaunchRequest makeRequest() {
  std::mt19937 Random(1);
  std::vector<uint32_t> Integers = {0,      1,      ~0U, 0x80000000, 0x7fffffff,
                                    0xffff, 0x8000, 100, 7};
  std::vector<float> Reals;
  while (Integers.size() < Items)
    Integers.push_back(uint32_t(Random()) >>
                       (Integers.size() % 3 ? 0 : Integers.size() % 29));
  while (Reals.size() < Items)
    Reals.push_back(
        std::ldexp(float(int32_t(Random()) | 1), int(Reals.size() % 24) - 44));
  KernelArgument Count = bufferOf(ValueType::U32, std::vector{Items});
  Count.IsArray = false;
  return {.Grid = Extent{Items, 1, 1},
          .Group = Extent{GroupSize, 1, 1},
          .Arguments = {bufferOf(ValueType::U8, std::vector<char>(OutBytes)),
                        bufferOf(ValueType::U32, Integers),
                        bufferOf(ValueType::F32, Reals), Count},
          .MaxSteps = 20'000'000};
}

/// Each kernel's output, one after another.
std::string runOnHost(ArrayRef<std::string> Names,
                      const LaunchRequest &Request) {
  std::string List = "-DKERNELS=";
  for (const std::string &Name : Names)
    List += "K(" + Name + ")";
  SmallString<64> Driver;
  if (sys::fs::createTemporaryFile("kernels", "bc", Driver))
    throw std::runtime_error("can't make a temporary file");
  FileRemover Remover(Driver);
  std::string Host =
      StringRef(runLLVMTool("clang", {"-dumpmachine"})).trim().str();
  runLLVMTool("clang", {"-c", "-emit-llvm", List, Folder + "host.c", "-o",
                        Driver.c_str()});
  std::string Linked = runLLVMTool(
      "llvm-link", {Driver.c_str(), "-"},
      compileSource(Host, "-O0",
                    {"-c", "-emit-llvm", "-Xclang", "-cl-ext=+cl_khr_fp16"}));
  std::ofstream(Driver.c_str(), std::ios::binary) << Linked;
  return runLLVMTool("lli", {"-O0", Driver.c_str()},
                     Request.Arguments[1].Bytes + Request.Arguments[2].Bytes);
}

} // namespace

TEST(Kernels, GiveTheHostsResults) {
  std::vector<std::string> Names = kernelNames();
  ASSERT_GE(Names.size(), 30U);
  LaunchRequest Request = makeRequest();
  std::string Expected = runOnHost(Names, Request);
  ASSERT_EQ(Expected.size(), Names.size() * OutBytes);

  unsigned Agreed = 0;
  for (auto [GpuIndex, Gpu] : enumerate(Gpus)) {
    std::map<std::string, std::string> IR;
    for (auto [StageIndex, At] : enumerate(Stages)) {
      if (StageIndex != GpuIndex && !std::getenv("MIRFIX_ALL_STAGES"))
        continue;
      // The kernels' ordinary functions would only double the work.
      std::string &Module = IR[At.Optimisation];
      if (Module.empty())
        Module = runLLVMTool(
            "opt",
            {"-passes=internalize,globaldce",
             "-internalize-public-api-list=many,bump,paths," +
                 join(Names, ",")},
            compileSource("amdgcn-amd-amdhsa", At.Optimisation,
                          {"-c", "-emit-llvm", "-nogpulib",
                           "-mcpu=" + std::string(Gpu), "-Xclang",
                           "-fdenormal-fp-math-f32=ieee",
                           // With version 5, llc's functions for gfx8 look for
                           // the apertures at address 0xc0.
                           GpuIndex == 0 ? "-mcode-object-version=4"
                                         : "-mcode-object-version=5"}));
      // GlobalISel can't select all of the kernels with 16-bit registers.
      bool AvoidsTrue16 = Gpu == StringRef("gfx1100") &&
                          StringRef(At.Name).starts_with("global");
      std::optional<CompiledKernels> Compiled;
      EXPECT_NO_THROW(Compiled.emplace(Module, Gpu, At.Flags,
                                       AvoidsTrue16 ? "-real-true16" : ""))
          << Gpu << " " << At.Name;
      for (size_t I = 0; Compiled && I < Names.size(); ++I) {
        try {
          std::string Found = Compiled->run(Names[I], Request);
          size_t Same =
              std::mismatch(Found.begin(), Found.end(), &Expected[I * OutBytes])
                  .first -
              Found.begin();
          if (Same != OutBytes)
            throw std::runtime_error("word " + utostr(Same / 4 % 4) +
                                     " of work-item " + utostr(Same / 16) +
                                     " differs");
          ++Agreed;
        } catch (const std::runtime_error &Cause) {
          ADD_FAILURE() << Gpu << " " << At.Name << " " << Names[I] << ": "
                        << Cause.what();
        }
      }
    }
  }
  outs() << Agreed << " launches of " << Names.size()
         << " kernels agree with the host\n";
  outs().flush();
}

} // namespace kernel_test
