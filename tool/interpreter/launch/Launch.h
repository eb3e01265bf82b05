// Runs a kernel as the GPU would: a grid of workgroups, whose waves share LDS
// and meet at barriers, on buffers with given contents.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_LAUNCH_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_LAUNCH_H

#include "tool/interpreter/Interface.h"
#include "tool/interpreter/launch/Region.h"
#include "tool/mir/ParsedFile.h"

namespace mirfix {

struct KernelArgument {
  ValueType Type;
  /// If not, it is one value.
  bool IsArray;
  std::string Bytes;
};

struct LaunchRequest {
  /// In work-items. Either is chosen to suit the other if it is missing.
  std::optional<Extent> Grid, Group;
  /// How many of the three were given.
  unsigned Dimensions = 1;
  std::vector<KernelArgument> Arguments;
  /// For all waves together.
  uint64_t MaxSteps = 1'000'000'000;
};

struct LaunchResult {
  struct Buffer {
    unsigned Argument;
    Region Contents;
  };
  struct Remark {
    enum Kind : uint8_t {
      Note,
      /// Some results are unknown because of it.
      Limitation,
      /// The kernel did something wrong, and was stopped.
      Fault,
    };
    Kind Is;
    /// 0 if it is about no line.
    unsigned Line;
    std::string Text;
  };

  /// Empty if the kernel did not run to its end.
  std::vector<Buffer> Buffers;
  std::vector<Remark> Remarks;
};

/// An error says why the request does not suit the kernel.
Expected<LaunchResult> launch(const ParsedFile &File,
                              const ParsedFunction &Kernel,
                              const LaunchRequest &Request);

} // namespace mirfix

#endif
