#include "tool/syntax/OffRegions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// A comment that speaks to this program, such as `; mirfix: off`.
struct Marker {
  enum { Off, On, Unknown } Kind;
  StringRef Word;
};

} // namespace

/// The end of the document that a marker stands in, or just before.
static const char *documentEnd(const MirFile &File, StringRef Place) {
  if (Place.begin() < File.irDocument().end())
    return File.irDocument().end();
  const FunctionText *Function =
      partition_point(File.functions(), [&](const FunctionText &Candidate) {
        return Candidate.Text.end() <= Place.begin();
      });
  return Function == File.functions().end() ? File.text().end()
                                            : Function->Text.end();
}

/// Reads the marker that a comment starts with. A guard that is ignored costs
/// more than one that is honoured by mistake, so `off` may be spelled loosely.
static std::optional<Marker> readMarker(StringRef Comment) {
  StringRef Rest = Comment.ltrim("#;* \t");
  if (Rest.consume_front_insensitive("gcn"))
    Rest = Rest.ltrim("-_ ");
  if (!Rest.consume_front_insensitive("mirfix"))
    return std::nullopt;
  StringRef Separator =
      Rest.take_while([](char C) { return StringRef(" \t:=-_").contains(C); });
  Rest = Rest.drop_front(Separator.size());
  StringRef Word = Rest.take_while(isAlnum);
  Rest = Rest.drop_front(Word.size());
  bool HasColon = Separator.contains(':');
  bool IsAlone = takeLine(Rest).ltrim(" \t\r\n.*/").empty();
  if (Word.equals_insensitive("off"))
    return Marker{Marker::Off, Word};
  if (Word.equals_insensitive("on") && (HasColon || IsAlone))
    return Marker{Marker::On, Word};
  if (HasColon && IsAlone && !Word.empty())
    return Marker{Marker::Unknown, Word};
  return std::nullopt;
}

static std::vector<Marker> findMarkers(StringRef Text) {
  std::vector<Marker> Markers;
  for (char Opener : {'#', ';', '*'})
    for (StringRef Rest = Text;
         !(Rest = Rest.substr(Rest.find(Opener))).empty();
         Rest = Rest.ltrim("#;* \t"))
      if (std::optional<Marker> Found = readMarker(Rest))
        Markers.push_back(*Found);
  sort(Markers, [](const Marker &A, const Marker &B) {
    return A.Word.begin() < B.Word.begin();
  });
  return Markers;
}

Error checkMarkers(const MirFile &File) {
  for (auto [Kind, Word] : findMarkers(File.text()))
    if (Kind == Marker::Unknown)
      return File.errorAt(Word, "unknown marker '" + Word +
                                    "'; write 'mirfix: off' or 'mirfix: on'");
  return Error::success();
}

OffRegions::OffRegions(const MirFile &File) : Text(File.text()) {
  bool IsOff = false;
  for (auto [Kind, Word] : findMarkers(Text)) {
    if (Word.begin() < File.preamble().end()) {
      CoversFile |= Kind == Marker::Off;
      continue;
    }
    StringRef Line = wholeLines(Text, Word);
    IsOff = IsOff && Word.begin() < Regions.back().end();
    if (Kind == Marker::Off && !IsOff) {
      Regions.push_back(between(Line.begin(), documentEnd(File, Word)));
      IsOff = true;
    } else if (Kind == Marker::On && IsOff) {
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
