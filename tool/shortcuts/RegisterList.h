// Half of the lines that llc prints are `registers:` entries. LLVM's YAML
// reader is slowest on just these, and most give nothing but a class.

#ifndef MIRFIX_TOOL_SHORTCUTS_REGISTERLIST_H
#define MIRFIX_TOOL_SHORTCUTS_REGISTERLIST_H

#include "tool/syntax/MirFile.h"

namespace llvm {
struct PerFunctionMIParsingState;
} // namespace llvm

namespace mirfix {

struct ListedRegister {
  unsigned Id;
  /// Its class or bank, if the parser is not to read that for itself.
  StringRef Class;
};

struct ShortRegisterList {
  /// Takes out each entry that gives only a class.
  TextEdit Edit;
  /// All that the list mentions, in order. The parser numbers registers by it.
  std::vector<ListedRegister> Registers;
};

/// Nothing, unless the function has a list that is laid out as llc prints it.
std::optional<ShortRegisterList>
shortenRegisterList(const MirFile &File, const FunctionText &Function);

/// Does what the parser would have done with the entries that were taken out.
/// Returns false if it would have refused one.
bool declareRegisters(ArrayRef<ListedRegister> Registers,
                      PerFunctionMIParsingState &State);

} // namespace mirfix

#endif
