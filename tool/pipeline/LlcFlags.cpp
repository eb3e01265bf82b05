#include "tool/pipeline/LlcFlags.h"

#include "tool/support/Shell.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static StringRef nameOf(StringRef Word) {
  return Word.drop_front().split('=').first;
}

static StringRef valueOf(StringRef Word) { return Word.split('=').second; }

LlcFlags::LlcFlags(ArrayRef<std::string> Arguments,
                   std::vector<std::string> &Files) {
  bool WantsValue = false;
  for (StringRef Word : Arguments) {
    bool IsFlag = Word.starts_with("-") && !Word.ltrim('-').empty();
    // The value of -mattr may start with a dash.
    if (WantsValue && (Words.back() == "-o" || Words.back() == "-mattr" ||
                       !(IsFlag || Word == "-" || Word.contains('%'))))
      Words.back() += "=" + Word.str();
    else if (IsFlag)
      Words.push_back("-" + Word.ltrim('-').str());
    else
      Files.push_back(Word.str());
    WantsValue = IsFlag && !StringRef(Words.back()).contains('=');
  }
}

LlcFlags::LlcFlags(const GpuTarget &Target) {
  for (auto [Name, Value] : {std::pair("-mtriple=", &Target.Triple),
                             {"-mcpu=", &Target.CPU},
                             {"-mattr=", &Target.Features}})
    if (!Value->empty())
      Words.push_back(Name + *Value);
}

std::string LlcFlags::text() const {
  return join(map_range(Words, quoteForShell), " ");
}

bool LlcFlags::has(StringRef Name) const {
  return is_contained(map_range(Words, nameOf), Name);
}

std::string LlcFlags::value(StringRef Name) const {
  SmallVector<StringRef> Values;
  for (StringRef Word : Words)
    if (nameOf(Word) == Name)
      Values.push_back(valueOf(Word));
  return join(Values, ",");
}

bool LlcFlags::isOn(StringRef Name) const {
  std::string Last = StringRef(value(Name)).lower();
  Last.erase(0, Last.rfind(',') + 1);
  return has(Name) && Last != "0" && Last != "false";
}

LlcFlags LlcFlags::with(StringRef Name, StringRef Value) const {
  LlcFlags Result = without(Name);
  Result.Words.push_back(
      ("-" + Name + (Value.empty() ? "" : "=") + Value).str());
  return Result;
}

LlcFlags LlcFlags::without(ArrayRef<StringRef> Names) const {
  LlcFlags Result = *this;
  erase_if(Result.Words,
           [&](StringRef Word) { return is_contained(Names, nameOf(Word)); });
  return Result;
}

LlcFlags LlcFlags::withTarget(const GpuTarget &Target) const {
  LlcFlags Result(Target);
  append_range(Result.Words,
               without({"mtriple", "march", "mcpu", "mattr"}).Words);
  return Result;
}

StringRef LlcFlags::listingFlag() const {
  return has("run-pass") ? "run-pass" : has("passes") ? "passes" : "";
}

LlcFlags LlcFlags::withoutStop() const {
  return without({"stop-before", "stop-after"});
}

LlcFlags LlcFlags::withoutPasses() const {
  return withoutStop().without(
      {"start-before", "start-after", "run-pass", "passes"});
}

/// Whether one of the words between the name's dashes is listed.
static bool hasWord(StringRef Name, ArrayRef<StringRef> Listed) {
  return any_of(split(Name, '-'),
                [&](StringRef Word) { return is_contained(Listed, Word); });
}

static bool onlyPrints(StringRef Name) {
  return is_contained({"o", "x", "debug", "debug-only", "debug-pass",
                       "debug-pass-manager", "stats", "time-passes", "help",
                       "help-hidden", "version"},
                      Name) ||
         hasWord(Name, {"print", "remarks"});
}

/// LLVM has thousands of options, and the user's may have more. So a flag must
/// pass two tests: its name speaks of no file, and its value is a number, or a
/// word for an option that is known to choose among words.
static bool isSafe(StringRef Name, StringRef Value) {
  static constexpr StringRef FileWords[] = {
      "channel", "dir",    "directory", "dot",    "dotcfg",  "dump",
      "dumps",   "file",   "filename",  "json",   "log",     "output",
      "path",    "plugin", "prefix",    "save",   "summary", "summaries",
      "trace",   "view",   "write",     "import", "export"};
  static constexpr StringRef Choices[] = {
      "mtriple",      "march",       "mcpu",          "mattr",
      "start-before", "start-after", "stop-before",   "stop-after",
      "filetype",     "fp-contract", "frame-pointer", "relocation-model",
      "code-model",   "pre-RA-sched"};
  if (Name == "load" || Name.starts_with("I") || hasWord(Name, FileWords))
    return false;
  if (Name == "run-pass" || Name == "passes")
    return !Value.contains("dot-") && !Value.contains("view-");
  if (all_of(Value.ltrim('-'), [](char C) { return isDigit(C) || C == '.'; }) ||
      Value.equals_insensitive("true") || Value.equals_insensitive("false"))
    return true;
  return is_contained(Choices, Name) ||
         (hasWord(Name, {"amdgpu", "regalloc", "misched", "denormal"}) &&
          all_of(Value, [](char C) { return isWordChar(C) || C == '-'; }));
}

std::vector<std::string> LlcFlags::dropUnsafe() {
  std::vector<std::string> Dropped;
  erase_if(Words, [&](const std::string &Word) {
    if (onlyPrints(nameOf(Word)))
      return true;
    if (isSafe(nameOf(Word), valueOf(Word)))
      return false;
    Dropped.push_back(Word);
    return true;
  });
  return Dropped;
}

std::vector<std::string> splitPassList(StringRef List) {
  std::vector<std::string> Passes(1);
  int Depth = 0;
  for (char C : List) {
    Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
    if (C == ',' && Depth == 0)
      Passes.emplace_back();
    else
      Passes.back() += C;
  }
  return Passes;
}

std::string quoteForLit(ArrayRef<std::string> Words) {
  std::vector<std::string> Quoted;
  for (StringRef Word : Words) {
    std::string &Result = Quoted.emplace_back();
    ListSeparator File("%s");
    for (StringRef Part : split(Word, "%s")) {
      Result += File;
      if (!Part.empty() || Word.empty())
        Result += join(split(quoteForShell(Part), '%'), "%%");
    }
  }
  return join(Quoted, " ");
}

} // namespace mirfix
