// Where in a launch a wave is, and so what its preloaded registers hold.

#ifndef MIRFIX_TOOL_INTERPRETER_LAUNCH_WAVEPLACE_H
#define MIRFIX_TOOL_INTERPRETER_LAUNCH_WAVEPLACE_H

#include "tool/interpreter/RegisterFile.h"
#include "tool/interpreter/launch/Dispatch.h"

namespace mirfix {

struct WavePlace {
  const Dispatch &Setup;
  Extent GroupId, GroupSize;
  /// Among the waves of its workgroup.
  unsigned Index;

  Extent itemIdOf(unsigned Lane, unsigned WaveSize) const;
  void preload(ArrayRef<Preload> Inputs, RegisterFile &Registers,
               unsigned WaveSize) const;

private:
  uint64_t valueOf(AbiValue Which, unsigned Lane, unsigned WaveSize) const;
};

} // namespace mirfix

#endif
