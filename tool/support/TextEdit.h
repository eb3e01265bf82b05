// Edits to a text. Every change that the program makes is a list of these.

#ifndef MIRFIX_TOOL_SUPPORT_TEXTEDIT_H
#define MIRFIX_TOOL_SUPPORT_TEXTEDIT_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <tuple>
#include <vector>

namespace mirfix {

/// Replaces Length bytes at Offset with Text.
struct TextEdit {
  size_t Offset = 0;
  size_t Length = 0;
  std::string Text;

  size_t end() const { return Offset + Length; }
  bool operator==(const TextEdit &) const = default;
  auto fields() { return std::tie(Offset, Length, Text); }
};

/// Edits to one text. Functions that take a list want it sorted.
using EditList = std::vector<TextEdit>;

/// The edit of Whole that replaces Part, which is a slice of it.
inline TextEdit replaceIn(StringRef Whole, StringRef Part, std::string Text) {
  return {size_t(Part.data() - Whole.data()), Part.size(), std::move(Text)};
}

/// Sorts by offset. Insertions at one offset keep their order. Equal
/// replacements, and deletions that overlap, become one. Any other overlap is a
/// fatal error in every build, since half a rewrite may be a wrong one.
void sortEdits(EditList &Edits);

/// As sortEdits, for a caller whose wide edits are meant to do away with those
/// that lie inside them.
void dropCoveredEdits(EditList &Edits);

std::string applyEdits(StringRef Text, ArrayRef<TextEdit> Edits);

/// Gives the edited text piece by piece.
void applyEdits(StringRef Text, ArrayRef<TextEdit> Edits,
                function_ref<void(StringRef)> Emit);

/// The one list that does what First and then Second do. Middle is the text
/// between the two.
EditList composeEdits(ArrayRef<TextEdit> First, StringRef Middle,
                      ArrayRef<TextEdit> Second);

/// Takes offsets in an edited text back to the original.
class OffsetMap {
public:
  explicit OffsetMap(ArrayRef<TextEdit> Edits);

  /// An offset inside new text gives the start of what that text replaced.
  size_t original(size_t Edited) const;

private:
  ArrayRef<TextEdit> Edits;
  std::vector<size_t> EditedStarts;
};

} // namespace mirfix

#endif
