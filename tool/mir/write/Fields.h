// Edits the YAML fields of a function.

#ifndef MIRFIX_TOOL_MIR_WRITE_FIELDS_H
#define MIRFIX_TOOL_MIR_WRITE_FIELDS_H

#include "tool/syntax/MirFile.h"
#include "tool/syntax/References.h"

namespace mirfix {

/// The YAML lists whose entries the body refers to by `id`.
inline constexpr std::pair<Reference::KindType, StringRef> NumberedLists[] = {
    {Reference::Stack, "stack"},
    {Reference::FixedStack, "fixedStack"},
    {Reference::Constant, "constants"},
    {Reference::JumpTable, "jumpTable"},
};

class FieldEditor {
public:
  FieldEditor(const MirFile &File, const FunctionText &Function,
              EditList &Edits)
      : File(File), Function(Function), Edits(Edits) {}

  /// Sets a field that holds one word.
  void set(StringRef Key, StringRef Value);

  /// Replaces a slice of a field.
  void replace(StringRef Old, std::string New) {
    Edits.push_back(File.replace(Old, std::move(New)));
  }

  /// Takes entries out of a list and appends others. The field goes with its
  /// last entry.
  void editList(StringRef Key, ArrayRef<StringRef> Removed,
                ArrayRef<std::string> Added);

  /// Before and After are the fields as LLVM printed them. Whatever differs
  /// between the two is changed in the author's text.
  void update(StringRef Before, StringRef After);

  /// Adds the fields that the author's text lacked, just before the body.
  void finish();

private:
  void replaceLines(StringRef Old, StringRef Lines, StringRef Indent);
  void removeLines(StringRef Lines);
  void editFlowList(const Field &List, ArrayRef<StringRef> Removed,
                    ArrayRef<std::string> Added);
  std::string merge(ArrayRef<Field> Own, ArrayRef<Field> Before,
                    ArrayRef<Field> After, bool IsTopLevel);

  const MirFile &File;
  const FunctionText &Function;
  EditList &Edits;
  std::string NewFields;
};

} // namespace mirfix

#endif
