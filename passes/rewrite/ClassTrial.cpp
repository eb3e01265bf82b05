#include "passes/rewrite/ClassTrial.h"

#include "passes/isa/Registers.h"

namespace mirfix {

void ClassTrial::set(Register Reg, const TargetRegisterClass *Class) {
  Before.emplace_back(Reg, MRI.getRegClass(Reg));
  MRI.setRegClass(Reg, Class);
}

bool ClassTrial::narrow(Register Reg, const TargetRegisterClass *Subclass) {
  const TargetRegisterClass *Class = MRI.getRegClass(Reg);
  if (Subclass == Class)
    return true;
  // The unnamed classes that TableGen derives do not belong in a test.
  if (!Subclass || !Subclass->isAllocatable() ||
      bankOf(*Subclass) != bankOf(*Class) ||
      3 * Subclass->getNumRegs() < Class->getNumRegs() ||
      StringRef(MRI.getTargetRegisterInfo()->getRegClassName(Subclass))
          .contains("_with_"))
    return false;
  set(Reg, Subclass);
  return true;
}

void ClassTrial::undoAfter(size_t Size) {
  while (Before.size() > Size) {
    auto [Reg, Class] = Before.pop_back_val();
    MRI.setRegClass(Reg, Class);
  }
}

void ClassTrial::keep(function_ref<void()> Announce) {
  auto After = to_vector(map_range(registers(), [&](Register Reg) {
    return std::pair(Reg, MRI.getRegClass(Reg));
  }));
  undoAfter(0);
  Announce();
  for (auto [Reg, Class] : After)
    MRI.setRegClass(Reg, Class);
}

} // namespace mirfix
