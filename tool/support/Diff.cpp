#include "tool/support/Diff.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

constexpr unsigned ContextLines = 3;

/// Whole lines of the text, and the whole lines that replace them.
struct LineChange {
  StringRef Old;
  std::string New;
};

class DiffPrinter {
public:
  DiffPrinter(StringRef Text, bool Colour) : Text(Text), Colour(Colour) {}

  void header(StringRef Path);
  /// Prints the first hunk of these changes, and takes its changes off.
  void hunk(ArrayRef<LineChange> &Changes);

  std::string Out;

private:
  void line(StringRef Style, StringRef Sign, StringRef Line);
  void lines(StringRef Style, StringRef Sign, StringRef Lines);

  StringRef Text;
  bool Colour;
  /// How much of Text is behind, and how many lines that is in each version.
  size_t Done = 0, OldLines = 0, NewLines = 0;
};

} // namespace

static size_t countLines(StringRef Lines) {
  return Lines.count('\n') + (!Lines.empty() && !Lines.ends_with("\n"));
}

static StringRef lastLine(StringRef Lines) {
  return Lines.empty() ? Lines : wholeLines(Lines, Lines.take_back());
}

static StringRef firstLine(StringRef Lines) { return takeLine(Lines); }

static void trimCommonLines(StringRef &Old, StringRef &New) {
  while (!Old.empty() && firstLine(Old) == firstLine(New)) {
    takeLine(Old);
    takeLine(New);
  }
  while (!Old.empty() && lastLine(Old) == lastLine(New)) {
    size_t Size = lastLine(Old).size();
    Old = Old.drop_back(Size);
    New = New.drop_back(Size);
  }
}

static std::vector<LineChange> widenToLines(StringRef Text,
                                            ArrayRef<TextEdit> Edits) {
  std::vector<LineChange> Changes;
  while (!Edits.empty()) {
    size_t Begin = Text.rfind('\n', Edits.front().Offset) + 1, End = Begin;
    std::string Lines;
    // Remembered, or many edits on one line would each look for its end.
    size_t LineEnd = 0;
    // Take edits until both versions are at the end of a line.
    do {
      const TextEdit &Edit = Edits.consume_front();
      Lines += Text.slice(End, Edit.Offset);
      Lines += Edit.Text;
      End = Edit.end();
      if ((End == Begin || Text[End - 1] == '\n') &&
          (Lines.empty() || Lines.back() == '\n'))
        break;
      if (LineEnd <= End)
        LineEnd = End + firstLine(Text.substr(End)).size();
      StringRef Rest = Text.slice(End, LineEnd);
      if (Edits.empty() ||
          (Edits.front().Offset >= End + Rest.size() && Rest.ends_with("\n"))) {
        Lines += Rest;
        End += Rest.size();
        break;
      }
    } while (true);

    StringRef Old = Text.slice(Begin, End), New = Lines;
    trimCommonLines(Old, New);
    if (!Changes.empty() && Changes.back().Old.end() == Old.begin()) {
      Changes.back().Old = between(Changes.back().Old.begin(), Old.end());
      Changes.back().New += New;
    } else if (!Old.empty() || !New.empty()) {
      Changes.push_back({Old, New.str()});
    }
  }
  return Changes;
}

/// As git quotes a name.
static std::string quoted(const Twine &Path) {
  std::string Name = Path.str();
  // See Escape.h.
  bool HoldsCommand = StringRef(Name).contains("##[");
  auto IsSpecial = [&](unsigned char C) {
    return C < ' ' || C == 0x7f || C == '"' || C == '\\' ||
           (C == '#' && HoldsCommand);
  };
  if (none_of(Name, IsSpecial))
    return StringRef(Name).contains(' ') ? Name + "\t" : Name;
  std::string Result = "\"";
  for (unsigned char C : Name)
    if (IsSpecial(C))
      Result +=
          {'\\', char('0' + C / 64), char('0' + C / 8 % 8), char('0' + C % 8)};
    else
      Result += C;
  return Result + "\"";
}

void DiffPrinter::line(StringRef Style, StringRef Sign, StringRef Line) {
  bool Styled = Colour && !Style.empty();
  if (Styled)
    Out += ("\033[" + Style + "m").str();
  Out += Sign;
  Out += Line;
  Out += Styled ? "\033[0m\n" : "\n";
}

void DiffPrinter::lines(StringRef Style, StringRef Sign, StringRef Lines) {
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines);
    bool IsWhole = Line.consume_back("\n");
    line(Style, Sign, Line);
    if (!IsWhole)
      Out += "\\ No newline at end of file\n";
  }
}

void DiffPrinter::header(StringRef Path) {
  line("1", "--- ", quoted("a/" + Path));
  line("1", "+++ ", quoted("b/" + Path));
}

/// The first Count lines.
static StringRef firstLines(StringRef Lines, unsigned Count) {
  StringRef Rest = Lines;
  while (Count-- != 0)
    takeLine(Rest);
  return Lines.drop_back(Rest.size());
}

void DiffPrinter::hunk(ArrayRef<LineChange> &Changes) {
  auto After = [&](const LineChange &Change, unsigned Count) {
    return firstLines(between(Change.Old.end(), Text.end()), Count);
  };
  size_t Count = 1;
  while (Count < Changes.size() &&
         Changes[Count].Old.begin() <=
             After(Changes[Count - 1], 2 * ContextLines).end())
    ++Count;
  ArrayRef<LineChange> Own = Changes.take_front(Count);
  Changes = Changes.drop_front(Count);

  StringRef Skipped = between(Text.begin() + Done, Own.front().Old.begin());
  for (unsigned I = 0; I < ContextLines; ++I)
    Skipped = Skipped.drop_back(lastLine(Skipped).size());
  StringRef Shown =
      between(Skipped.end(), After(Own.back(), ContextLines).end());
  size_t OldCount = countLines(Shown), NewCount = OldCount;
  for (const LineChange &Change : Own)
    NewCount += countLines(Change.New) - countLines(Change.Old);
  size_t SkippedCount = countLines(Skipped);
  OldLines += SkippedCount;
  NewLines += SkippedCount;
  line("36", "",
       formatv("@@ -{0},{1} +{2},{3} @@", OldLines + (OldCount != 0), OldCount,
               NewLines + (NewCount != 0), NewCount)
           .str());
  OldLines += OldCount;
  NewLines += NewCount;

  const char *Printed = Shown.begin();
  for (const LineChange &Change : Own) {
    lines("", " ", between(Printed, Change.Old.begin()));
    lines("31", "-", Change.Old);
    lines("32", "+", Change.New);
    Printed = Change.Old.end();
  }
  lines("", " ", between(Printed, Shown.end()));
  Done = Shown.end() - Text.begin();
}

std::string diffHeader(StringRef Path, bool Colour) {
  DiffPrinter Printer("", Colour);
  Printer.header(Path);
  return std::move(Printer.Out);
}

std::string diffHunks(StringRef Text, ArrayRef<TextEdit> Edits, bool Colour) {
  std::vector<LineChange> Changes = widenToLines(Text, Edits);
  DiffPrinter Printer(Text, Colour);
  // Only the pages that it fills cost anything.
  Printer.Out.reserve(2 * Text.size());
  for (ArrayRef<LineChange> Rest = Changes; !Rest.empty();)
    Printer.hunk(Rest);
  return std::move(Printer.Out);
}

} // namespace mirfix
