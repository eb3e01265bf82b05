#include "tool/syntax/OffRegions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {

/// The end of the document that a marker stands in, or just before.
static const char *documentEnd(const MirFile &File, StringRef Marker) {
  if (Marker.begin() < File.irDocument().end())
    return File.irDocument().end();
  const FunctionText *Function =
      partition_point(File.functions(), [&](const FunctionText &Candidate) {
        return Candidate.Text.end() <= Marker.begin();
      });
  return Function == File.functions().end() ? File.text().end()
                                            : Function->Text.end();
}

OffRegions::OffRegions(const MirFile &File) : Text(File.text()) {
  constexpr StringRef Keyword = "mirfix:";
  bool IsOff = false;
  for (size_t At = 0; (At = findText(Text, Keyword, At)) != StringRef::npos;
       ++At) {
    StringRef Marker = Text.substr(At, Keyword.size());
    StringRef Line = wholeLines(Text, Marker);
    StringRef Before = between(Line.begin(), Marker.begin()).rtrim();
    StringRef Word =
        between(Marker.end(), Line.end()).ltrim().take_while(isAlnum);
    if (!Before.ends_with(";") && !Before.ends_with("#"))
      continue;
    if (Marker.begin() < File.preamble().end()) {
      CoversFile |= Word == "off" && Before.ends_with("#");
      continue;
    }
    IsOff = IsOff && Marker.begin() < Regions.back().end();
    if (Word == "off" && !IsOff) {
      Regions.push_back(between(Line.begin(), documentEnd(File, Marker)));
      IsOff = true;
    } else if (Word == "on" && IsOff) {
      // Less the line ending, before which new lines are inserted.
      Regions.back() = between(Regions.back().begin(), Line.rtrim().end());
      IsOff = false;
    }
  }
}

bool OffRegions::touches(StringRef Slice) const {
  auto Region = partition_point(
      Regions, [&](StringRef R) { return R.end() <= Slice.begin(); });
  return Region != Regions.end() && Region->begin() < Slice.end();
}

bool OffRegions::touches(ArrayRef<TextEdit> Edits) const {
  return !Regions.empty() && any_of(Edits, [&](const TextEdit &Edit) {
    return touches(Text.substr(Edit.Offset, Edit.Length));
  });
}

} // namespace mirfix
