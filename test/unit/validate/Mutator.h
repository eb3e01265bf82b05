// Plants one seeded fault at a time in a function.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_MUTATOR_H
#define MIRFIX_TEST_UNIT_VALIDATE_MUTATOR_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

#include <random>
#include <set>

namespace mirfix {

/// The instructions that one of a few runs reaches.
std::vector<MachineInstr *> findReached(MachineFunction &MF);
std::string textOf(const MachineInstr &MI);

enum class Fault { Register, Increment, BitFlip, Opcode, Deletion };

class Mutator {
public:
  /// Faults go only into instructions that a run reaches and whose results are
  /// used.
  Mutator(MachineFunction &MF, uint64_t Seed);

  /// Calls Visit while the function has the fault and passes the verifier, with
  /// the instruction as it was and as it is. It may find no such fault.
  void plant(Fault Kind, function_ref<void(StringRef Was, StringRef Is)> Visit);

private:
  template <typename Range> auto pick(const Range &Choices) {
    return Choices[Random() % Choices.size()];
  }
  bool damage(Fault Kind, MachineInstr &MI);
  bool changeRegister(MachineInstr &MI);
  bool changeImmediate(MachineInstr &MI, bool FlipsBit);
  bool changeOpcode(MachineInstr &MI);
  bool remove(MachineInstr &MI);

  MachineFunction &MF;
  std::mt19937_64 Random;
  std::vector<MachineInstr *> Targets;
  std::set<unsigned> Opcodes;
};

} // namespace mirfix

#endif
