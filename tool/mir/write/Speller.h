// Prints pieces of a function with LLVM's printer, and puts the author's
// numbers in place of LLVM's. What is new gets a number above the author's.

#ifndef MIRFIX_TOOL_MIR_WRITE_SPELLER_H
#define MIRFIX_TOOL_MIR_WRITE_SPELLER_H

#include "tool/mir/SourceMap.h"

#include "llvm/IR/ModuleSlotTracker.h"

#include <map>

namespace llvm {
class MachineOperand;
} // namespace llvm

namespace mirfix {

/// It keeps what it has printed, so make a new one after the function changes.
class Speller {
public:
  Speller(const ParsedFile &Parsed, const ParsedFunction &Function,
          const SourceMap &Source);
  ~Speller();

  /// Without the `%` or `%bb.`.
  std::string name(Register Reg);
  std::string id(const MachineBasicBlock &MBB);
  /// The register that a name stands for, whether it is the author's or new.
  Register registerNamed(StringRef Name) const;

  /// With its brackets, or empty. Later versions tell `i32` from `f32`, so the
  /// author's spelling counts.
  std::string type(Register Reg);

  std::string label(const MachineBasicBlock &MBB);
  std::string flags(const MachineInstr &MI);
  std::string operand(const MachineInstr &MI, unsigned Index,
                      bool BeforeEquals);
  std::vector<std::string> extras(const MachineInstr &MI);
  std::string memory(const MachineInstr &MI);
  /// The YAML fields, without `registers:` and `body:`.
  std::string fields();

  /// A piece that could not be spelled, if there was one.
  StringRef unspellable() const { return Unspellable; }

private:
  struct Printed;
  /// Prints the whole function, which is slow, the first time it is called.
  Printed &printed();
  std::string withAuthorIds(StringRef Text);
  std::string authorId(Reference::KindType Kind, unsigned Number);
  std::string listedId(Reference::KindType Kind, unsigned Position);

  /// Hands out the numbers above the author's, in the order of asking.
  struct NewNumbers {
    std::optional<uint64_t> Next;
    DenseMap<uintptr_t, uint64_t> Given;

    template <typename Range> std::string get(uintptr_t Key, Range &&Taken);
  };

  const ParsedFile &Parsed;
  const ParsedFunction &Function;
  const SourceMap &Source;
  ModuleSlotTracker NoSlots{nullptr};
  std::unique_ptr<Printed> Whole;
  std::map<Reference::KindType, NewNumbers> Numbers;
  std::map<Reference::KindType, std::vector<std::string>> ListedIds;
  std::optional<DenseMap<Register, StringRef>> AuthorTypes;
  StringMap<Register> NewRegisters;
  std::string Unspellable;
};

} // namespace mirfix

#endif
