// Places a body's new statements among the author's. The longest run that is
// still in order stays where it is, and comments and blank lines with it.

#include "tool/mir/write/Body.h"
#include "tool/mir/write/Subsequence.h"

namespace mirfix {
namespace {

class Layout {
public:
  Layout(const WriteContext &C, EditList &Edits);
  void run(NewBody &Body);

private:
  StringRef restOfLine(StringRef Text) const;
  StringRef withBrace(StringRef Text) const;
  bool startsLine(StringRef Text) const;
  std::string newLine(const NewStatement &S) const;

  void update(const NewStatement &S);
  void remove(StringRef Text, bool KeepComment);
  void removeBlankLines(StringRef From, StringRef To);
  void insertAfter(StringRef Text, ArrayRef<NewStatement> Added);
  void insertBefore(StringRef Text, ArrayRef<NewStatement> Added);
  void fillGap(const NewStatement &Previous, ArrayRef<NewStatement> Added,
               ArrayRef<Statement> Gone, const NewStatement *Next);

  const WriteContext &C;
  EditList &Edits;
  StringRef Newline, LabelIndent;
  std::string InstrIndent;
  /// The statements that go to another place, and take their comments along.
  DenseSet<const char *> Moved;
};

} // namespace

/// Marks the longest subsequence of statements that is in the author's order.
static std::vector<bool> findUnmoved(const MirFile &File, const NewBody &Body) {
  std::vector<size_t> Indices, Offsets;
  for (auto [Index, S] : enumerate(Body))
    if (!S.Old.empty()) {
      Indices.push_back(Index);
      Offsets.push_back(File.offsetOf(S.Old));
    }
  std::vector<bool> Unmoved(Body.size());
  for (size_t Kept : longestIncreasingSubsequence(Offsets))
    Unmoved[Indices[Kept]] = true;
  return Unmoved;
}

Layout::Layout(const WriteContext &C, EditList &Edits)
    : C(C), Edits(Edits), Newline(C.File.newline()) {
  auto IndentAt = [&](StringRef S) {
    return indentOf(wholeLines(C.Text.Body, S));
  };
  LabelIndent = IndentAt(C.Source.blocks().front().Label);
  InstrIndent = C.Source.instrs().empty()
                    ? LabelIndent.str() + "  "
                    : IndentAt(C.Source.instrs().front().Text).str();
}

/// From the end of a statement to its line ending.
StringRef Layout::restOfLine(StringRef Text) const {
  return between(Text.end(), C.Text.Body.end()).take_until([](char End) {
    return End == '\r' || End == '\n';
  });
}

StringRef Layout::withBrace(StringRef Text) const {
  StringRef Rest =
      between(Text.end(), C.Text.Body.end()).drop_while([](char B) {
        return B == ' ' || B == '\t';
      });
  return Rest.starts_with("{") ? between(Text.begin(), Rest.begin() + 1) : Text;
}

bool Layout::startsLine(StringRef Text) const {
  return indentOf(wholeLines(C.Text.Body, Text)).end() == Text.begin();
}

static bool opensBundle(const NewStatement &S) {
  return S.MI && S.MI->isBundledWithSucc() && !S.MI->isBundledWithPred();
}

std::string Layout::newLine(const NewStatement &S) const {
  std::string Line =
      S.Kind == Statement::Label ? (Newline + LabelIndent).str() : InstrIndent;
  if (S.MI && S.MI->isBundledWithPred())
    Line += "  ";
  Line += S.text();
  if (opensBundle(S))
    Line += " {";
  if (!S.Old.empty())
    if (StringRef Rest = restOfLine(withBrace(S.Old));
        Rest.ltrim().starts_with(";"))
      Line += Rest;
  return Line;
}

void Layout::update(const NewStatement &S) {
  StringRef Braced = S.MI ? withBrace(S.Old) : S.Old;
  if (opensBundle(S) != (Braced.size() != S.Old.size()))
    Edits.push_back(C.File.replace(
        Braced, (S.text() + (opensBundle(S) ? " {" : "")).str()));
  else if (S.Changed && *S.Changed != S.Old)
    Edits.push_back(C.File.replace(S.Old, *S.Changed));
}

void Layout::remove(StringRef Text, bool KeepComment) {
  Text = withBrace(Text);
  StringRef Rest = restOfLine(Text).ltrim();
  if (!KeepComment && Rest.starts_with(";"))
    Rest = Rest.take_back(0);
  Edits.push_back(C.File.replace(Rest.empty() && startsLine(Text)
                                     ? wholeLines(C.Text.Body, Text)
                                     : between(Text.begin(), Rest.begin()),
                                 ""));
}

void Layout::removeBlankLines(StringRef From, StringRef To) {
  for (StringRef Rest = between(From.begin(), To.begin()); !Rest.empty();)
    if (StringRef Line = takeLine(Rest);
        Line.ends_with("\n") && Line.trim().empty())
      Edits.push_back(C.File.replace(Line, ""));
}

void Layout::insertAfter(StringRef Text, ArrayRef<NewStatement> Added) {
  if (Added.empty())
    return;
  std::string Lines;
  for (const NewStatement &S : Added)
    Lines += (Newline + newLine(S)).str();
  StringRef Rest = restOfLine(withBrace(Text));
  bool SharesLine = !Rest.trim().empty() && !Rest.ltrim().starts_with(";");
  Edits.push_back(SharesLine
                      ? C.File.replace(Rest.take_front(0),
                                       (Lines + Newline + InstrIndent).str())
                      : C.File.replace(Rest.take_back(0), Lines));
}

void Layout::insertBefore(StringRef Text, ArrayRef<NewStatement> Added) {
  std::string Lines;
  for (const NewStatement &S : Added)
    Lines += (newLine(S) + Newline).str();
  Edits.push_back(
      C.File.replace(wholeLines(C.Text.Body, Text).take_front(0), Lines));
}

/// Between two statements that stay, takes out Gone and puts in Added.
void Layout::fillGap(const NewStatement &Previous, ArrayRef<NewStatement> Added,
                     ArrayRef<Statement> Gone, const NewStatement *Next) {
  // The first instruction that is, or was, after the block's header.
  StringRef Anchor = !Previous.MI && Next && Next->MI ? Next->Old : "";
  for (const Statement &S : reverse(Gone)) {
    if (S.Kind == Statement::Comment)
      continue;
    remove(S.Text, /*KeepComment=*/!Moved.contains(S.Text.begin()));
    if (S.Kind == Statement::Instruction || S.Kind == Statement::Label)
      Anchor = S.Kind == Statement::Label ? "" : S.Text;
  }
  // Whole blocks take their blank lines with them.
  auto IsLabel = [](const auto &S) { return S.Kind == Statement::Label; };
  if (const Statement *Label = find_if(Gone, IsLabel);
      Label != Gone.end() && (!Next || IsLabel(*Next)))
    removeBlankLines(Next ? Label->Text : Previous.Old,
                     Next ? Next->Old : C.Text.Body.take_back(0));

  ArrayRef<NewStatement> Header = Added.take_while([](const NewStatement &S) {
    return S.Kind == Statement::Successors || S.Kind == Statement::LiveIns;
  });
  if (Anchor.empty() || !startsLine(Anchor) || Header.size() == Added.size())
    return insertAfter(Previous.Old, Added);
  insertAfter(Previous.Old, Header);
  insertBefore(Anchor, Added.drop_front(Header.size()));
}

void Layout::run(NewBody &Body) {
  // The body's first line sets its indentation, so that label never moves.
  StringRef FirstLabel = C.Source.blocks().front().Label;
  for (NewStatement &S : Body) {
    if ((S.Old.begin() == FirstLabel.begin()) == (&S == &Body.front()))
      continue;
    S.Changed = S.text().str();
    S.Old = &S == &Body.front() ? FirstLabel : "";
  }
  std::vector<bool> Unmoved = findUnmoved(C.File, Body);
  for (auto [Index, S] : enumerate(Body))
    if (!Unmoved[Index] && !S.Old.empty())
      Moved.insert(S.Old.begin());

  ArrayRef<Statement> Old = C.Source.statements();
  auto TakeUpTo = [&](const char *Kept) {
    ArrayRef<Statement> Gone = Old.take_while(
        [&](const Statement &S) { return S.Text.begin() != Kept; });
    Old = Old.drop_front(std::min(Gone.size() + 1, Old.size()));
    return Gone;
  };
  std::ignore = TakeUpTo(FirstLabel.begin());
  for (size_t Kept = 0, Next; Kept < Body.size(); Kept = Next) {
    update(Body[Kept]);
    for (Next = Kept + 1; Next < Body.size() && !Unmoved[Next];)
      ++Next;
    const NewStatement *After = Next < Body.size() ? &Body[Next] : nullptr;
    ArrayRef<Statement> Gone = TakeUpTo(After ? After->Old.begin() : nullptr);
    if (!Gone.empty() || Next != Kept + 1)
      fillGap(Body[Kept], ArrayRef(Body).slice(Kept + 1, Next - Kept - 1), Gone,
              After);
  }
}

void layOut(const WriteContext &C, NewBody &Body, EditList &Edits) {
  if (Body.empty())
    Edits.push_back(C.File.replace(C.Text.Body, ""));
  else
    Layout(C, Edits).run(Body);
}

} // namespace mirfix
