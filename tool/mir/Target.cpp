#include "tool/mir/Target.h"

#include "passes/isa/Gpu.h"
#include "passes/isa/Names.h"
#include "tool/syntax/RunLines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

bool GpuTarget::isAmdgcn() const {
  return StringRef(splitGpuTriple(Triple).first).split('-').first == "amdgcn";
}

bool isKnownGpu(StringRef CPU) { return Gpu::exists(linkedGpuName(CPU)); }

std::optional<StringRef> findUnknownFeature(StringRef Features) {
  std::unique_ptr<MCSubtargetInfo> Info(
      amdgpuTarget().createMCSubtargetInfo(Triple("amdgcn"), "", ""));
  for (StringRef Feature : split(Features, ','))
    if (!Feature.empty() &&
        none_of(Info->getAllProcessorFeatures(),
                [&](const SubtargetFeatureKV &Known) {
                  return Feature.ltrim("+-").equals_insensitive(Known.Key);
                }))
      return Feature;
  return std::nullopt;
}

bool isSupportedGpu(StringRef CPU) {
  return Gpu::canRewriteFor(linkedGpuName(CPU));
}

std::string firstSupportedGpu(ArrayRef<GpuTarget> Targets) {
  for (const GpuTarget &Target : Targets)
    if (Target.isAmdgcn() && isSupportedGpu(Target.CPU))
      return Target.CPU.empty() ? "generic" : Target.CPU;
  return "";
}

/// Moves a GPU that the triple names to CPU, unless that names one too.
static GpuTarget withLinkedTriple(const GpuTarget &Target) {
  auto [Triple, CPU] = splitGpuTriple(Target.Triple);
  return {Triple, Target.CPU.empty() ? CPU : linkedGpuName(Target.CPU).str(),
          Target.Features};
}

static GpuTarget targetOf(const LlcCall &Call) {
  GpuTarget Target = {Call.value("mtriple").str(), Call.value("mcpu").str(),
                      join(Call.values("mattr"), ",")};
  // -march replaces the first part of the triple.
  StringRef Arch = Call.value("march");
  if (!Arch.empty() && !(Arch == "amdgcn" && Target.Triple.empty()))
    Target.Triple.replace(0, Target.Triple.find('-'), Arch);
  return withLinkedTriple(Target);
}

std::vector<GpuTarget> runLineTargets(StringRef Text) {
  std::vector<GpuTarget> Targets;
  for (const LlcCall &Call : llcCalls(Text))
    Targets.push_back(targetOf(Call));
  return Targets;
}

static StringRef firstGiven(std::initializer_list<StringRef> Values) {
  const auto *Found = find_if(Values, [](StringRef V) { return !V.empty(); });
  return Found == Values.end() ? "" : *Found;
}

/// Of the features for another GPU, those that still make sense on CPU.
static std::string waveSizeFor(StringRef CPU, StringRef Features) {
  SmallVector<StringRef, 2> Kept;
  if (Gpu::hasWaveSizeChoice(CPU))
    copy_if(split(Features, ','), std::back_inserter(Kept),
            [](StringRef F) { return F.contains("wavefrontsize"); });
  return join(Kept, ",");
}

/// Narrows the RUN lines' targets to the GPU that -mcpu picks.
static void pickGpu(std::vector<GpuTarget> &Targets, StringRef CPU) {
  auto KeepIfAny = [&](auto Wanted) {
    if (any_of(Targets, Wanted))
      erase_if(Targets, std::not_fn(Wanted));
  };
  KeepIfAny([](const GpuTarget &T) { return T.isAmdgcn(); });
  KeepIfAny([&](const GpuTarget &T) { return T.CPU == CPU; });
  for (GpuTarget &Target : Targets) {
    if (!Target.CPU.empty() && Target.CPU != CPU)
      Target.Features = waveSizeFor(CPU, Target.Features);
    Target.CPU = CPU;
  }
}

std::vector<GpuTarget> findTargets(const MirFile &File,
                                   const TargetChoice &Choice) {
  GpuTarget Flags = withLinkedTriple(Choice.Flags);
  GpuTarget Defaults = withLinkedTriple(Choice.Defaults);
  GpuTarget InIR =
      withLinkedTriple({findStringValue(File.ir(), "target triple").str()});

  std::vector<GpuTarget> Targets = runLineTargets(File.text());
  if (Targets.empty()) {
    StringRef CPU =
        firstGiven({linkedGpuName(findStringValue(File.ir(), "\"target-cpu\"")),
                    InIR.CPU});
    Targets = {{"", firstGiven({CPU, Defaults.CPU, "gfx900"}).str(),
                CPU.empty() ? Defaults.Features : ""}};
  }
  for (GpuTarget &Target : Targets) {
    if (Target.Triple.empty() && Target.CPU.empty())
      Target.CPU = InIR.CPU;
    Target.Triple = std::string(firstGiven(
        {Flags.Triple, Target.Triple, InIR.Triple, Defaults.Triple, "amdgcn"}));
  }
  if (!Flags.CPU.empty())
    pickGpu(Targets, Flags.CPU);

  std::vector<GpuTarget> Distinct;
  for (GpuTarget &Target : Targets) {
    if (!Flags.Features.empty())
      Target.Features = Flags.Features;
    if (!is_contained(Distinct, Target))
      Distinct.push_back(Target);
  }
  return Distinct;
}

TargetMachine &targetMachine(const GpuTarget &Target) {
  static auto &Machines = *new StringMap<TargetMachine *>;
  Triple Normal(Triple::normalize(Target.Triple));
  TargetMachine *&Machine =
      Machines[Normal.str() + " " + Target.CPU + " " + Target.Features];
  if (!Machine) {
    TargetOptions Options;
    // Without this the parser refuses a file that has call site information.
    Options.EmitCallSiteInfo = true;
    Machine = amdgpuTarget().createTargetMachine(
        Normal, Target.CPU, Target.Features, Options, std::nullopt);
  }
  return *Machine;
}

} // namespace mirfix
