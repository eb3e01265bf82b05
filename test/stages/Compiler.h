// The compiler that the stage check stops and starts again, and its assembler.

#ifndef MIRFIX_TEST_STAGES_COMPILER_H
#define MIRFIX_TEST_STAGES_COMPILER_H

#include "tool/mir/Target.h"

#include "llvm/Support/CodeGen.h"

#include <functional>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

enum class CompileMode { O0, O2, GlobalISel };

struct Compilation {
  GpuTarget Target;
  CompileMode Mode;

  /// The same as llc's flags.
  std::vector<std::string> flags() const;
};

/// A place at which llc can be stopped and started again.
struct StopPoint {
  /// As for -stop-after and -start-after, such as "greedy,1".
  std::string Pass;
  /// How many machine passes have run by then.
  unsigned PassesBefore;
  /// Whether the code is still in SSA form, and whether it has no virtual
  /// registers left.
  bool IsSsa, IsAllocated;
};

/// Every such place in the pipeline, in order. The passes that the target
/// inserts behind another have none, since -start-after never reaches them.
std::vector<StopPoint> findStopPoints(CompileMode Mode);
/// A place after every pass, those too. Only dump() can make use of them.
std::vector<StopPoint> findDumpPoints(CompileMode Mode);

class Compiler {
public:
  virtual ~Compiler() = default;

  /// The MIR of an IR file at each of these places.
  virtual Expected<std::vector<std::string>> dump(StringRef Path,
                                                  ArrayRef<StopPoint> At) = 0;

  /// Runs the rest of the pipeline, with the machine verifier after each pass.
  virtual Expected<std::string> compile(StringRef Mir, const StopPoint &From,
                                        CodeGenFileType Output) = 0;

  virtual Error assemble(StringRef Assembly) = 0;
};

/// The programs llc and llvm-mc.
std::unique_ptr<Compiler> makeExternalCompiler(const Compilation &How);

/// The libraries behind those programs. It makes all dumps in one run and
/// starts no process, which makes it some 20 times as fast. Finished is shown
/// each function that compile() is about to write.
std::unique_ptr<Compiler>
makeLinkedCompiler(const Compilation &How,
                   std::function<void(const MachineFunction &)> Finished);

/// As dump() of that compiler, but a dump has only the functions whose
/// instructions or frame have changed since the one before, or is empty.
Expected<std::vector<std::string>>
dumpChanges(const Compilation &How, StringRef Path, ArrayRef<StopPoint> At);

} // namespace mirfix

#endif
