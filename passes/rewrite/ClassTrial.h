// Register classes that are set on trial. They go back unless they are kept.

#ifndef MIRFIX_PASSES_REWRITE_CLASSTRIAL_H
#define MIRFIX_PASSES_REWRITE_CLASSTRIAL_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

class ClassTrial {
public:
  explicit ClassTrial(MachineRegisterInfo &MRI) : MRI(MRI) {}
  ClassTrial(const ClassTrial &) = delete;
  ~ClassTrial() { undoAfter(0); }

  void set(Register Reg, const TargetRegisterClass *Class);

  /// Moves Reg to Subclass, unless that is null or would leave the allocator
  /// little choice.
  bool narrow(Register Reg, const TargetRegisterClass *Subclass);

  auto registers() const { return make_first_range(Before); }
  size_t size() const { return Before.size(); }
  void undoAfter(size_t Size);
  /// Keeps the classes. Announce is called first, and still sees the old ones.
  void keep(function_ref<void()> Announce);

private:
  MachineRegisterInfo &MRI;
  SmallVector<std::pair<Register, const TargetRegisterClass *>, 2> Before;
};

} // namespace mirfix

#endif
