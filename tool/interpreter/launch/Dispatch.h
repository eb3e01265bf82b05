// What the runtime sets up for a kernel: the shape of the grid, the buffers,
// the argument segment with its hidden arguments, the dispatch packet and the
// queue.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_DISPATCH_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_DISPATCH_H

#include "tool/interpreter/launch/AddressMap.h"
#include "tool/interpreter/launch/Launch.h"

namespace mirfix {

/// The bytes of a kernel's hidden arguments.
constexpr unsigned HiddenSize = 256;

struct Dispatch {
  Extent Grid, Group;
  unsigned Dimensions = 3;
  uint64_t Id = 0, Arguments = 0, HiddenArguments = 0, Packet = 0, Queue = 0;
  uint32_t StaticLdsSize = 0, LdsSize = 0, LdsKernelId = 0;
  /// The numbers and addresses of the arguments that are buffers in global
  /// memory.
  std::vector<std::pair<unsigned, uint64_t>> Buffers;
};

Region dispatchPacketFor(const Dispatch &D);
Region queueForDispatch();
/// Those that describe the launch, in the layout of code object version 5.
void addHiddenArguments(Region &Segment, uint64_t At, const Dispatch &D);

/// The module's variables in LDS must have their addresses by now.
Expected<Dispatch> prepareDispatch(const Function &Kernel,
                                   const Interface &Signature,
                                   const LaunchRequest &Request,
                                   AddressMap &Addresses);

} // namespace mirfix

#endif
