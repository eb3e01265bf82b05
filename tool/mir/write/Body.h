// The steps that turn a changed body into edits. They share a list of the
// statements that the body should now have.

#ifndef MIRFIX_TOOL_MIR_WRITE_BODY_H
#define MIRFIX_TOOL_MIR_WRITE_BODY_H

#include "tool/mir/write/Fields.h"
#include "tool/mir/write/FunctionState.h"
#include "tool/mir/write/Speller.h"

namespace mirfix {

/// What every step works from.
struct WriteContext {
  const MirFile &File;
  const FunctionText &Text;
  const MachineFunction &MF;
  const SourceMap &Source;
  const FunctionState &Before;
  Speller &Spell;
  /// The versions of LLVM that must be able to read the result.
  VersionRange Version;
};

struct NewStatement {
  Statement::KindType Kind;
  /// The author's statement that this one continues. Empty if it is new.
  StringRef Old;
  /// Its text, unless that is still Old.
  std::optional<std::string> Changed;
  /// Set for an instruction.
  const MachineInstr *MI = nullptr;

  StringRef text() const { return Changed ? StringRef(*Changed) : Old; }
};

using NewBody = std::vector<NewStatement>;

/// For each instruction in order, the index of the one that it continues.
using Origins = std::vector<std::optional<unsigned>>;

// In Matching.cpp.
Origins matchByAddress(const WriteContext &C);
/// For when instructions were rebuilt and their addresses used again.
Origins matchByContent(const WriteContext &C);

/// In Instruction.cpp. The instruction's text, with the author's own wherever a
/// field is as it was.
std::string respell(const WriteContext &C, const MachineInstr &MI,
                    std::optional<unsigned> Origin);

/// In BlockHeader.cpp. Appends the block's `successors:` and `liveins:`.
void addBlockHeader(const WriteContext &C, const MachineBasicBlock &MBB,
                    NewBody &Body);

/// In Registers.cpp. Makes the body and `registers:` state the class of every
/// register, and rightly. Returns whether any virtual register is left.
bool stateRegisters(const WriteContext &C, NewBody &Body, FieldEditor &Fields);

/// In Layout.cpp. Adds the edits that make the author's body into this one.
void layOut(const WriteContext &C, NewBody &Body, EditList &Edits);

} // namespace mirfix

#endif
