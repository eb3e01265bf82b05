// Ties a parsed function to its text: the line that each instruction came from,
// and the author's numbers, which LLVM's parser forgets.

#ifndef MIRFIX_TOOL_MIR_SOURCEMAP_H
#define MIRFIX_TOOL_MIR_SOURCEMAP_H

#include "tool/mir/ParsedFile.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/Registers.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineBasicBlock;
class MachineInstr;
} // namespace llvm

namespace mirfix {

/// Make it before anything changes the function.
class SourceMap {
public:
  struct Instr {
    const MachineInstr *MI;
    StringRef Text;
  };

  struct Block {
    const MachineBasicBlock *MBB;
    StringRef Label;
    /// The `successors:` and `liveins:` statements. Each may be repeated.
    SmallVector<StringRef, 1> Successors, LiveIns;
    /// The block's range in instrs().
    unsigned FirstInstr = 0, EndInstr = 0;
  };

  SourceMap(const MirFile &File, const ParsedFunction &Function);

  /// False if the text could not be paired with the function, as when the body
  /// is not a `|` block. Then there are no instrs() and no blocks().
  bool isComplete() const { return Complete; }

  ArrayRef<Statement> statements() const { return Statements; }
  ArrayRef<Instr> instrs() const { return Instrs; }
  ArrayRef<Block> blocks() const { return Blocks; }

  /// The position in instrs(), unless the instruction is new.
  std::optional<unsigned> indexOf(const MachineInstr &MI) const;
  /// Null if the block is new.
  const Block *find(const MachineBasicBlock &MBB) const;

  /// The instruction's text. For a new one, the function's first line.
  StringRef textOf(const MachineInstr &MI) const;
  unsigned lineOf(const MachineInstr &MI) const;

  /// The author's name for a virtual register, without the `%`: "40" or "lane".
  /// Empty if the register is new.
  StringRef nameOf(Register Reg) const;
  /// The virtual register of that name, or an invalid one.
  Register registerNamed(StringRef Name) const;
  /// The register's entry in `registers:`, or an empty string.
  StringRef entryOf(Register Reg) const;
  /// The number of virtual registers that the text has.
  unsigned numRegisters() const { return Registers.size(); }

private:
  bool isTextOf(const MachineInstr &MI, StringRef Text) const;
  bool matchStatements(const MachineFunction &MF);
  void nameRegisters(unsigned Count);

  const MirFile &File;
  const FunctionText &Function;
  bool Complete = false;
  std::vector<Statement> Statements;
  std::vector<Instr> Instrs;
  std::vector<Block> Blocks;
  mutable DenseMap<const MachineInstr *, unsigned> InstrIndex;
  DenseMap<const MachineBasicBlock *, unsigned> BlockIndex;
  RegisterOrder Registers;
  std::vector<StringRef> Entries;
};

} // namespace mirfix

#endif
