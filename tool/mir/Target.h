// Which GPUs a file is for, and LLVM's description of each.

#ifndef MIRFIX_TOOL_MIR_TARGET_H
#define MIRFIX_TOOL_MIR_TARGET_H

#include "tool/syntax/MirFile.h"

namespace llvm {
class TargetMachine;
class TargetSubtargetInfo;
} // namespace llvm

namespace mirfix {

/// -mtriple, -mcpu and -mattr. An empty CPU is LLVM's generic GPU.
struct GpuTarget {
  std::string Triple, CPU, Features;

  bool operator==(const GpuTarget &) const = default;
  bool isAmdgcn() const;
};

/// What the user said. An empty string says nothing.
struct TargetChoice {
  /// From the command line. These win over the file.
  GpuTarget Flags;
  /// From a configuration file. These apply where the file says nothing.
  GpuTarget Defaults;
};

/// The target of each llc call in the RUN lines, as written there.
std::vector<GpuTarget> runLineTargets(StringRef Text);

/// The distinct targets of a file, in the order of its RUN lines. Never empty.
std::vector<GpuTarget> findTargets(const MirFile &File,
                                   const TargetChoice &Choice = {});

/// Whether LLVM knows an amdgcn GPU of this name.
bool isKnownGpu(StringRef CPU);

/// The first item in a value of -mattr that LLVM would ignore, if any.
std::optional<StringRef> findUnknownFeature(StringRef Features);

/// Whether the rewriting passes support the GPU: gfx6 to gfx12.0.
bool isSupportedGpu(StringRef CPU);

/// The name of the first GPU among these that they support, or else nothing.
std::string firstSupportedGpu(ArrayRef<GpuTarget> Targets);

/// The machine for an amdgcn target. It is made once and never freed.
TargetMachine &targetMachine(const GpuTarget &Target);

} // namespace mirfix

#endif
