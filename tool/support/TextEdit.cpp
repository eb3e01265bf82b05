#include "tool/support/TextEdit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace mirfix {

static void sortByOffset(EditList &Edits) {
  // At one offset: insertions first, then the widest replacement.
  auto Before = [](const TextEdit &A, const TextEdit &B) {
    if (A.Offset != B.Offset)
      return A.Offset < B.Offset;
    return B.Length != 0 && (A.Length == 0 || A.Length > B.Length);
  };
  if (!is_sorted(Edits, Before))
    stable_sort(Edits, Before);
}

/// Sorts, and removes each edit that overlaps the one before and that Absorb
/// has made part of that one.
template <typename Rule> static void mergeEdits(EditList &Edits, Rule Absorb) {
  sortByOffset(Edits);
  size_t Kept = 0;
  for (TextEdit &Edit : Edits) {
    if (Kept == 0 || Edit.Offset >= Edits[Kept - 1].end())
      std::swap(Edits[Kept++], Edit);
    else if (!Absorb(Edits[Kept - 1], Edit))
      reportFatalInternalError("two edits overlap at byte " +
                               Twine(Edit.Offset) +
                               ", which is a bug in gcn-mirfix");
  }
  Edits.resize(Kept);
}

/// Two overlapping edits have one clear meaning only if they are the same, or
/// if both delete.
static bool absorbAgreeing(TextEdit &Last, const TextEdit &Edit) {
  if (!Last.Text.empty() || !Edit.Text.empty())
    return Last == Edit;
  Last.Length = std::max(Last.end(), Edit.end()) - Last.Offset;
  return true;
}

void sortEdits(EditList &Edits) { mergeEdits(Edits, absorbAgreeing); }

void dropCoveredEdits(EditList &Edits) {
  mergeEdits(Edits, [](TextEdit &Last, const TextEdit &Edit) {
    return Edit.end() <= Last.end() || absorbAgreeing(Last, Edit);
  });
}

std::string applyEdits(StringRef Text, ArrayRef<TextEdit> Edits) {
  size_t Size = Text.size();
  for (const TextEdit &Edit : Edits)
    Size += Edit.Text.size() - Edit.Length;
  std::string Result;
  Result.reserve(Size);
  applyEdits(Text, Edits, [&](StringRef Piece) { Result += Piece; });
  return Result;
}

void applyEdits(StringRef Text, ArrayRef<TextEdit> Edits,
                function_ref<void(StringRef)> Emit) {
  size_t Copied = 0;
  for (const TextEdit &Edit : Edits) {
    assert(Copied <= Edit.Offset && "edits must be sorted and not overlap");
    assert(Edit.end() <= Text.size() && "the edit is for another text");
    Emit(Text.slice(Copied, Edit.Offset));
    Emit(Edit.Text);
    Copied = Edit.end();
  }
  Emit(Text.substr(Copied));
}

EditList composeEdits(ArrayRef<TextEdit> First, StringRef Middle,
                      ArrayRef<TextEdit> Second) {
  EditList Result;
  Result.reserve(First.size() + Second.size());
  // Offsets are in Middle. Growth is what the edits taken from First added.
  ptrdiff_t Growth = 0;
  auto NextOfFirst = [&] {
    return First.empty() ? SIZE_MAX : First.front().Offset + Growth;
  };
  auto NextOfSecond = [&] {
    return Second.empty() ? SIZE_MAX : Second.front().Offset;
  };
  // Each round merges one run of edits that touch each other.
  while (!First.empty() || !Second.empty()) {
    size_t Copied = std::min(NextOfFirst(), NextOfSecond()), End = Copied;
    TextEdit &Merged = Result.emplace_back();
    Merged.Offset = Copied - Growth;
    while (std::min(NextOfFirst(), NextOfSecond()) <= End) {
      if (NextOfFirst() <= NextOfSecond()) {
        size_t Start = NextOfFirst();
        const TextEdit &Edit = First.consume_front();
        End = std::max(End, Start + Edit.Text.size());
        Growth += ptrdiff_t(Edit.Text.size()) - ptrdiff_t(Edit.Length);
        continue;
      }
      const TextEdit &Edit = Second.consume_front();
      Merged.Text += Middle.slice(Copied, Edit.Offset);
      Merged.Text += Edit.Text;
      Copied = Edit.end();
      End = std::max(End, Copied);
    }
    Merged.Text += Middle.slice(Copied, End);
    Merged.Length = End - Growth - Merged.Offset;
  }
  return Result;
}

OffsetMap::OffsetMap(ArrayRef<TextEdit> Edits) : Edits(Edits) {
  size_t Growth = 0;
  for (const TextEdit &Edit : Edits) {
    EditedStarts.push_back(Edit.Offset + Growth);
    Growth += Edit.Text.size() - Edit.Length;
  }
}

size_t OffsetMap::original(size_t Edited) const {
  size_t Count = upper_bound(EditedStarts, Edited) - EditedStarts.begin();
  if (Count == 0)
    return Edited;
  const TextEdit &Edit = Edits[Count - 1];
  size_t EditedEnd = EditedStarts[Count - 1] + Edit.Text.size();
  return Edited < EditedEnd ? Edit.Offset : Edit.end() + (Edited - EditedEnd);
}

} // namespace mirfix
