// The three searches of drop-defaults. Each finds text that tells LLVM's parser
// only what it would work out by itself.

#ifndef MIRFIX_TOOL_TIDY_DEFAULTS_DEFAULTS_H
#define MIRFIX_TOOL_TIDY_DEFAULTS_DEFAULTS_H

#include "tool/mir/ParsedFile.h"
#include "tool/tidy/FileCheckRule.h"

namespace mirfix {

/// A rewrite that a worker found. Each is right without the others.
struct Removal {
  size_t Offset = 0;
  std::string What;
  EditList Edits;

  auto fields() { return std::tie(Offset, What, Edits); }
};

/// One function to search, and what was found in it.
struct DefaultsSearch {
  const MirFile &File;
  const ParsedFunction &Function;
  Preserve Keep;
  /// Whether the file is also read for targets other than the function's.
  bool HasOtherTargets;
  std::vector<Removal> Found;

  void add(StringRef Where, const Twine &What, EditList Edits) {
    if (!Edits.empty())
      Found.push_back({File.offsetOf(Where), What.str(), std::move(Edits)});
  }
};

void findDefaultFields(DefaultsSearch &Search);
void findDefaultRegisters(DefaultsSearch &Search);
void findDefaultSuccessors(DefaultsSearch &Search);

/// Removes the members of a list's entry that have their default values.
void eraseEntryDefaults(const MirFile &File, StringRef Entry, EditList &Edits);

/// Whether an instruction names a virtual register.
bool usesVirtualRegisters(const MachineFunction &MF);

} // namespace mirfix

#endif
