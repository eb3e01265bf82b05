// The part of Merge.h that keeps `registers:` true, and sees to it that each
// register has its class stated somewhere.

#ifndef MIRFIX_TOOL_PIPELINE_MERGEREGISTERS_H
#define MIRFIX_TOOL_PIPELINE_MERGEREGISTERS_H

#include "tool/mir/write/Fields.h"
#include "tool/pipeline/Renaming.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

/// Registers go by the author's names.
class RegisterListMerger {
public:
  /// The functions are as for mergeChanges.
  RegisterListMerger(const FunctionText &Own, const FunctionText &Printed,
                     const FunctionText &Changed, const Renaming &Names);

  /// Notes that the new body states the register's class. Returns false if
  /// something did so already.
  bool markStated(StringRef Register) { return Stated.insert(Register).second; }

  /// Gives an entry to each register in a line of the new body whose class
  /// nothing states. llc prints none where only an implicit operand defines it.
  void listUnstated(StringRef Line);

  void write(FieldEditor &Fields) const {
    Fields.editList("registers", Removed, Added);
  }

private:
  StringSet<> Stated;
  std::vector<StringRef> Removed;
  std::vector<std::string> Added;
  /// llc's entries that are not needed if the body states the class.
  StringMap<std::string> SpareEntries;
};

} // namespace mirfix

#endif
