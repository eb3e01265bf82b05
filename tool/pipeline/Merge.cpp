// This works on text alone, because the LLVM that we link may not be able to
// represent what another version's passes make. Each of the author's statements
// is known by what llc printed for it. It stays if llc still prints that, in
// the same block and order.

#include "tool/pipeline/Merge.h"

#include "tool/mir/write/Subsequence.h"
#include "tool/pipeline/MergeRegisters.h"
#include "tool/syntax/Erase.h"

#include "llvm/ADT/StringSet.h"

#include <deque>

namespace mirfix {
namespace {

struct MergedLine {
  Statement::KindType Kind;
  /// As it stands in its body, with the `{` that opens a bundle.
  StringRef Source;
  /// llc's text for it, with the author's numbers.
  std::string Text;
  /// The author's number of its block.
  std::string Block;
  bool IsInBundle = false;

  std::string key() const { return Block + " " + Text; }
};

using MergedLines = std::vector<MergedLine>;

class Merger {
public:
  Merger(const MirFile &File, const FunctionText &Own,
         const FunctionText &Printed, const FunctionText &Changed)
      : File(File), Own(Own), Printed(Printed), Changed(Changed),
        Names(Own, Printed, Changed) {}

  EditList run();

private:
  MergedLines readLlcBody(StringRef Body) const;
  MergedLines readOwnBody(const MergedLines &Before) const;
  void mergeFields();
  void mergeBody(const MergedLines &Old, const MergedLines &New);
  void replaceStretch(ArrayRef<MergedLine> Old, ArrayRef<MergedLine> New,
                      const char *After);

  const MirFile &File;
  const FunctionText &Own, &Printed, &Changed;
  Renaming Names;
  /// The indentation of the author's labels.
  StringRef Indent =
      indentOf(wholeLines(File.text(), codeStatements(Own.Body).front().Text));
  EditList Edits;
  FieldEditor Fields{File, Own, Edits};
  RegisterListMerger Registers{Own, Printed, Changed, Names};
  /// The registers whose class or type has changed, by the author's names.
  StringSet<> Reclassed;
};

} // namespace

/// Visits each register that is followed by a class or a type.
static void forEachClass(StringRef Text,
                         function_ref<void(StringRef, std::string)> Visit) {
  forEachReference(Text, [&](Reference R) {
    if (R.Kind == Reference::VirtualRegister)
      if (RegisterSuffixes After(Text, R); !After.Class.empty())
        Visit(R.Id, (After.Class + After.Type).str());
  });
}

static MergedLines splitLines(StringRef Body) {
  MergedLines Lines;
  bool IsInBundle = false;
  for (auto [Kind, Text] : splitStatements(Body)) {
    if (Kind == Statement::Comment)
      continue;
    IsInBundle &= Kind != Statement::BundleEnd;
    StringRef Rest = between(Text.end(), Body.end()).ltrim(" \t");
    bool Opens = Rest.consume_front("{");
    Lines.push_back(
        {.Kind = Kind,
         .Source = Opens ? between(Text.begin(), Rest.begin()) : Text,
         .IsInBundle = IsInBundle});
    IsInBundle |= Opens;
  }
  return Lines;
}

MergedLines Merger::readLlcBody(StringRef Body) const {
  MergedLines Lines = splitLines(Body);
  std::string Block;
  for (MergedLine &Line : Lines) {
    bool IsLabel = Line.Kind == Statement::Label;
    Line.Text =
        IsLabel ? Names.inLabel(Line.Source) : Names.inBody(Line.Source);
    if (IsLabel)
      Block = labelId(Line.Text);
    Line.Block = Block;
  }
  return Lines;
}

static bool isHeader(const MergedLine &Line) {
  return Line.Kind == Statement::Successors || Line.Kind == Statement::LiveIns;
}

/// A line that must not stay gets no Text.
MergedLines Merger::readOwnBody(const MergedLines &Before) const {
  std::map<std::pair<StringRef, Statement::KindType>, StringRef> Headers;
  for (const MergedLine &Line : make_filter_range(Before, isHeader))
    Headers[{Line.Block, Line.Kind}] = Line.Text;
  MergedLines Lines;
  auto Next = Before.begin();
  for (MergedLine &Line : splitLines(Own.Body)) {
    if (!isHeader(Line)) {
      Next = std::find_if_not(Next, Before.end(), isHeader);
      bool IsStale = Names.isOutdated(Line.Source);
      forEachClass(Line.Source, [&](StringRef Register, const std::string &) {
        IsStale |= Reclassed.contains(Register);
      });
      Line.Block = Next->Block;
      Line.Text = IsStale ? "" : Next->Text;
      ++Next;
    } else if (auto Found = Headers.find({Lines.back().Block, Line.Kind});
               Found != Headers.end()) {
      // The author may spread over several lines what llc prints on one.
      Line.Block = Lines.back().Block;
      Line.Text = std::exchange(Found->second, "");
    } else {
      continue; // llc does not print it, so nothing can have changed.
    }
    Lines.push_back(std::move(Line));
  }
  return Lines;
}

void Merger::mergeFields() {
  auto OtherFields = [&](const FunctionText &Function) {
    std::string Text;
    for (const Field &Each : Function.Fields)
      if (Each.Key != "registers" && Each.Key != "body")
        Text += Each.Text;
    return Names.inFields(Text);
  };
  Fields.update(OtherFields(Printed), OtherFields(Changed));
  // The parser infers these, but may take code for SSA form that has left it.
  for (StringRef Key : {"isSSA", "noPhis", "noVRegs"})
    if (const Field *Then = Printed.field(Key), *Now = Changed.field(Key);
        Then && Now && Then->Value != Now->Value &&
        (Own.field(Key) || (Key == "isSSA" && Now->Value == "false")))
      Fields.set(Key, Now->Value);
}

/// The pairs of equal lines that keep their order, as many as can be.
static std::vector<std::pair<size_t, size_t>>
matchLines(const MergedLines &Old, const MergedLines &New) {
  StringMap<std::deque<size_t>> Waiting;
  for (auto [Index, Line] : enumerate(Old))
    Waiting[Line.key()].push_back(Index);
  std::vector<size_t> InOld, InNew;
  for (auto [Index, Line] : enumerate(New)) {
    auto Found = Waiting.find(Line.key());
    if (Found == Waiting.end() || Found->second.empty())
      continue;
    InOld.push_back(Found->second.front());
    InNew.push_back(Index);
    Found->second.pop_front();
  }
  std::vector<std::pair<size_t, size_t>> Pairs;
  for (size_t Kept : longestIncreasingSubsequence(InOld))
    Pairs.emplace_back(InOld[Kept], InNew[Kept]);
  return Pairs;
}

/// An instruction is known by its first result, or else by its opcode.
static bool continues(const MergedLine &New, const MergedLine &Old) {
  if (New.Kind != Statement::Instruction || Old.Kind != New.Kind)
    return Old.Kind == New.Kind;
  auto NameOf = [](StringRef Text) {
    InstrText Parts = splitInstruction(Text);
    return Parts.NumDefs ? Parts.Operands.front().split(':').first
                         : Parts.Opcode;
  };
  return NameOf(New.Text) == NameOf(Old.Source);
}

/// After is in the line that comes before the stretch.
void Merger::replaceStretch(ArrayRef<MergedLine> Old, ArrayRef<MergedLine> New,
                            const char *After) {
  for (const MergedLine &Line : New) {
    // A line that is changed in place keeps its comment.
    ArrayRef<MergedLine> Near = Old.take_front(16);
    const auto *Same = find_if(
        Near, [&](const MergedLine &Other) { return continues(Line, Other); });
    if (Same != Near.end()) {
      while (Old.begin() != Same)
        Edits.push_back(eraseStatement(File, Old.consume_front().Source));
      Edits.push_back(File.replace(Same->Source, Line.Text));
      After = Old.consume_front().Source.end() - 1;
      continue;
    }
    unsigned Depth =
        Line.Kind == Statement::Label ? 0 : 2 + 2 * Line.IsInBundle;
    Edits.push_back(File.replace(
        wholeLines(File.text(), {After, 1}).take_back(0),
        (Indent + std::string(Depth, ' ') + Line.Text + File.newline()).str()));
  }
  for (const MergedLine &Line : Old)
    Edits.push_back(eraseStatement(File, Line.Source));
}

void Merger::mergeBody(const MergedLines &Old, const MergedLines &New) {
  std::vector<std::pair<size_t, size_t>> Pairs = matchLines(Old, New);
  std::vector<StringRef> Result;
  for (const MergedLine &Line : New)
    Result.push_back(Line.Text);
  for (auto [From, To] : Pairs)
    Result[To] = Old[From].Source;
  for (StringRef Text : Result)
    forEachClass(Text, [&](StringRef Register, const std::string &) {
      Registers.markStated(Register);
    });

  size_t OldNext = 0, NewNext = 0;
  const char *After = Own.Body.begin() - 1;
  Pairs.emplace_back(Old.size(), New.size());
  for (auto [From, To] : Pairs) {
    if (From > OldNext || To > NewNext)
      replaceStretch(ArrayRef(Old).slice(OldNext, From - OldNext),
                     ArrayRef(New).slice(NewNext, To - NewNext), After);
    if (From == Old.size())
      break;
    // The author may have stated a class only on a line that has gone.
    bool StatesMore = false;
    forEachClass(New[To].Text, [&](StringRef Register, const std::string &) {
      StatesMore |= Registers.markStated(Register);
    });
    if (StatesMore)
      Edits.push_back(File.replace(Old[From].Source, New[To].Text));
    After = Old[From].Source.end() - 1;
    std::tie(OldNext, NewNext) = std::pair(From + 1, To + 1);
  }
}

/// The lines from which the parser works out a block's successors.
static std::vector<std::string> controlFlowOf(const MergedLines &Lines) {
  std::vector<std::string> Keys;
  for (const MergedLine &Line : Lines)
    if (StringRef Text = Line.Text;
        Line.Kind == Statement::Label ||
        (Text.contains("%bb.") && !Text.contains("PHI ")))
      Keys.push_back(Line.key());
  return Keys;
}

EditList Merger::run() {
  MergedLines Before = readLlcBody(Printed.Body),
              New = readLlcBody(Changed.Body);
  StringMap<std::string> Classes;
  for (const MergedLine &Line : Before)
    forEachClass(Line.Text, [&](StringRef Register, std::string Class) {
      Classes[Register] = std::move(Class);
    });
  for (const MergedLine &Line : New)
    forEachClass(Line.Text, [&](StringRef Register, const std::string &Class) {
      if (Classes.lookup(Register) != Class)
        Reclassed.insert(Register);
    });
  MergedLines Old = readOwnBody(Before);

  // Successors that the author left to the parser stay so, if it still can.
  if (controlFlowOf(Before) == controlFlowOf(New)) {
    StringSet<> Listed;
    for (const MergedLine &Line : Old)
      if (Line.Kind == Statement::Successors)
        Listed.insert(Line.Block);
    erase_if(New, [&](const MergedLine &Line) {
      return Line.Kind == Statement::Successors && !Listed.contains(Line.Block);
    });
  }
  mergeBody(Old, New);
  for (const MergedLine &Line : New)
    Registers.listUnstated(Line.Text);
  Registers.write(Fields);
  mergeFields();
  Fields.finish();
  erase_if(Edits, [&](const TextEdit &Edit) {
    return File.text().substr(Edit.Offset, Edit.Length) == Edit.Text;
  });
  sortEdits(Edits);
  return std::move(Edits);
}

Expected<EditList> mergeChanges(const MirFile &File, const FunctionText &Own,
                                const FunctionText &Printed,
                                const FunctionText &Changed) {
  auto CannotWrite = [&](const Twine &Cause) {
    return File.errorAt(Own.place(),
                        "cannot write function '" + Own.Name + "': " + Cause);
  };
  std::vector<Statement> Mine = codeStatements(Own.Body);
  if (Mine.empty() ||
      !std::ranges::equal(Mine, codeStatements(Printed.Body),
                          [](auto &A, auto &B) { return A.Kind == B.Kind; }))
    return CannotWrite("its body is not a '|' block with one instruction on "
                       "each line");
  EditList Edits = Merger(File, Own, Printed, Changed).run();
  if (any_of(Edits, [](const TextEdit &Edit) {
        return StringRef(Edit.Text).contains(Renaming::Unknown);
      }))
    return CannotWrite("the file has no number for some of its metadata");
  return Edits;
}

} // namespace mirfix
