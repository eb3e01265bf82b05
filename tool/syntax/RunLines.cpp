#include "tool/syntax/RunLines.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace mirfix {
namespace {

/// A `RUN:`, `DEFINE:` or `REDEFINE:` line with the lines that continue it.
struct Directive {
  StringRef Keyword;
  std::string Text;
};

/// The names that `DEFINE:` lines have introduced so far.
class Substitutions {
public:
  /// Takes `%{name} = value`.
  void define(StringRef Assignment);
  std::string expand(StringRef Text) const;

private:
  struct Entry {
    unsigned Rank;
    std::string Value;
  };

  void expand(StringRef Text, unsigned BelowRank, size_t &Budget,
              std::string &Result) const;

  StringMap<Entry> Entries;
};

} // namespace

void Substitutions::define(StringRef Assignment) {
  auto [Name, Value] = Assignment.split('=');
  auto Found = Entries.try_emplace(Name.trim(), Entry{Entries.size(), ""});
  Found.first->second.Value = Value.trim();
}

/// As in lit, a value may use only the names that were defined before its own.
void Substitutions::expand(StringRef Text, unsigned BelowRank, size_t &Budget,
                           std::string &Result) const {
  for (size_t At; (At = Text.find("%{")) != StringRef::npos;) {
    Result += Text.take_front(At);
    Text = Text.drop_front(At);
    auto InName = [](char C) { return isAlnum(C) || strchr("_-:", C); };
    StringRef Name =
        Text.take_front(Text.drop_front(2).take_while(InName).size() + 3);
    auto Found = Entries.find(Name);
    if (Found == Entries.end() || Found->second.Rank >= BelowRank ||
        Name.size() + Found->second.Value.size() > Budget) {
      Name = Name.take_front(2);
      Result += Name;
    } else {
      Budget -= Name.size() + Found->second.Value.size();
      expand(Found->second.Value, Found->second.Rank, Budget, Result);
    }
    Text = Text.drop_front(Name.size());
  }
  Result += Text;
}

std::string Substitutions::expand(StringRef Text) const {
  // Each definition can double the text, so the growth needs a bound.
  size_t Budget = 16 << 10;
  std::string Result;
  expand(Text, Entries.size(), Budget, Result);
  return Result;
}

static std::vector<Directive> findDirectives(StringRef Text) {
  std::vector<Directive> Directives;
  size_t Run = findText(Text, "RUN:");
  size_t Define = Run == StringRef::npos ? Run : findText(Text, "DEFINE:");
  bool Continues = false;
  while (Run != StringRef::npos) {
    StringRef Keyword = Run < Define ? Text.substr(Run, strlen("RUN:"))
                                     : Text.substr(Define, strlen("DEFINE:"));
    StringRef Rest = between(Keyword.end(), Text.end());
    StringRef Line = takeLine(Rest).trim();
    if (!Continues || Directives.back().Keyword != Keyword)
      Directives.push_back({Keyword, ""});
    Continues = Line.consume_back("\\");
    Directives.back().Text += (Line + " ").str();

    size_t Next = Text.size() - Rest.size();
    if (Run < Next)
      Run = findText(Text, "RUN:", Next);
    if (Define < Next)
      Define = findText(Text, "DEFINE:", Next);
  }
  return Directives;
}

static bool isShellOperator(char C) { return StringRef("|&;<>()").contains(C); }

/// Removes the word that Rest starts with, and returns it without its quotes.
static std::string takeWord(StringRef &Rest) {
  std::string Word;
  char Quote = 0;
  for (; !Rest.empty(); Rest = Rest.substr(1)) {
    char C = Rest.front();
    if (!Quote && (isSpace(C) || isShellOperator(C)))
      break;
    if (Quote ? C == Quote : C == '\'' || C == '"') {
      Quote = Quote ? 0 : C;
      continue;
    }
    if (C == '\\' && Quote != '\'' && Rest.size() > 1)
      Rest = Rest.drop_front();
    Word += Rest.front();
  }
  return Word;
}

static void splitCommands(StringRef Place, StringRef Line,
                          std::vector<ShellCommand> &Commands) {
  bool StartsCommand = true;
  while (!(Line = Line.ltrim()).empty()) {
    StringRef Redirection = Line.drop_while(isDigit);
    if (Redirection.starts_with("<") || Redirection.starts_with(">") ||
        Redirection.starts_with("&>")) {
      Line = Redirection.ltrim("<>&").ltrim();
      takeWord(Line);
    } else if (isShellOperator(Line.front())) {
      Line = Line.drop_front();
      StartsCommand = true;
    } else {
      if (std::exchange(StartsCommand, false))
        Commands.push_back({Place, {}});
      Commands.back().Words.push_back(takeWord(Line));
    }
  }
}

std::vector<ShellCommand> runCommands(StringRef Text) {
  std::vector<ShellCommand> Commands;
  Substitutions Defined;
  for (const auto &[Keyword, Line] : findDirectives(Text))
    if (Keyword == "RUN:")
      splitCommands(Keyword, Defined.expand(Line), Commands);
    else
      Defined.define(Line);
  return Commands;
}

/// A suite's configuration may call a program `%llc`, `%{llc}` or `llc-22`.
static bool namesProgram(StringRef Word, StringRef Program) {
  StringRef Name = sys::path::filename(Word.ltrim("%{").rtrim('}'));
  return Name.consume_front(Program) &&
         Name.find_first_not_of("-.0123456789") == StringRef::npos;
}

bool ShellCommand::runs(StringRef Program) const {
  return any_of(Words, [&](StringRef W) { return namesProgram(W, Program); });
}

SmallVector<StringRef, 1> LlcCall::values(StringRef Name) const {
  SmallVector<StringRef, 1> Values;
  for (auto [I, Argument] : enumerate(Arguments)) {
    StringRef Rest = Argument;
    if (!(Rest.consume_front("--") || Rest.consume_front("-")) ||
        !Rest.consume_front(Name))
      continue;
    if (Rest.consume_front("="))
      Values.push_back(Rest);
    else if (Rest.empty() && I + 1 < Arguments.size())
      Values.push_back(Arguments[I + 1]);
  }
  return Values;
}

StringRef LlcCall::value(StringRef Name) const {
  SmallVector<StringRef, 1> Values = values(Name);
  return Values.empty() ? "" : Values.back();
}

bool LlcCall::onlyReads() const {
  SmallVector<StringRef, 1> Passes = values("run-pass");
  return !Passes.empty() &&
         all_of(Passes, [](StringRef Pass) { return Pass == "none"; });
}

std::vector<LlcCall> llcCalls(StringRef Text) {
  std::vector<LlcCall> Calls;
  for (const auto &[Place, Words] : runCommands(Text)) {
    auto Program =
        find_if(Words, [](StringRef W) { return namesProgram(W, "llc"); });
    if (Program != Words.end())
      Calls.push_back({Place, {std::next(Program), Words.end()}});
  }
  return Calls;
}

bool isRegressionTest(StringRef Text) {
  return !all_of(llcCalls(Text), std::mem_fn(&LlcCall::onlyReads));
}

} // namespace mirfix
