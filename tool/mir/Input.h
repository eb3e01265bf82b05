// An input as every command sees it: the bytes that were read, their outline,
// and the targets that the file is for.

#ifndef MIRFIX_TOOL_MIR_INPUT_H
#define MIRFIX_TOOL_MIR_INPUT_H

#include "tool/mir/Target.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mirfix {

struct InputRequest {
  /// Where to read, and the name to show. They differ for standard input.
  std::string Path, Name;
  TargetChoice Target;
};

class MirInput {
public:
  /// LLVM IR or source code gets an error that says how to make MIR of it.
  static Expected<MirInput> read(const InputRequest &Request);

  const MirFile &file() const { return File; }
  const TargetChoice &choice() const { return Choice; }

private:
  MirInput(std::unique_ptr<MemoryBuffer> Bytes, const InputRequest &Request)
      : Bytes(std::move(Bytes)), File(Request.Name, this->Bytes->getBuffer()),
        Choice(Request.Target) {}

  std::unique_ptr<MemoryBuffer> Bytes;
  MirFile File;
  TargetChoice Choice;
};

/// Such as "gfx1030 with +wavefrontsize64", for a message.
std::string describeTarget(const GpuTarget &Target);

/// A RUN line may name a target that is meant to reject the file. So this calls
/// Work with the file's amdgcn targets, putting each first in turn for as long
/// as Work's error has IsInvalidInput. If they all do, it returns the first.
Error withValidTarget(const MirFile &File, ArrayRef<GpuTarget> Targets,
                      function_ref<Error(ArrayRef<GpuTarget>)> Work);

} // namespace mirfix

#endif
