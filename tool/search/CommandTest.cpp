// Writes each candidate to a temporary folder, runs the command on it and
// judges how that ended.

#include "tool/search/CommandTest.h"

#include "tool/search/CrashSignature.h"
#include "tool/support/Output.h"
#include "tool/support/Shell.h"
#include "tool/support/Temporary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <deque>

namespace mirfix {
namespace {

constexpr StringLiteral PathMarker = "{}";

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

/// Only the first OwnWords may hold the marker.
std::vector<std::string> withPath(const std::vector<std::string> &Words,
                                  size_t OwnWords, StringRef Path) {
  std::vector<std::string> Result = Words;
  for (size_t Index = 1; Index < OwnWords; ++Index)
    Result[Index] = replaceAll(Words[Index], PathMarker, Path);
  if (Result == Words)
    Result.push_back(Path.str());
  return Result;
}

/// As in llvm-reduce, a bare name may be a script in the current folder.
Expected<std::string> findProgram(const std::string &Name) {
  if (StringRef(Name).contains('/') || sys::fs::can_execute(Name))
    return Name;
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
    return *Path;
  return usageError(
      "cannot run '" + Name + "': " +
      (sys::fs::exists(Name) ? "it is not executable" : "no such program"));
}

class CommandTest : public Test {
public:
  CommandTest(const TestCommand &Command, std::vector<std::string> AllWords)
      : Test(Command.Jobs, Command.Timeout), Words(std::move(AllWords)),
        OwnWords(Words.size() - Command.Arguments.size()),
        FileName(sys::path::filename(Command.InputPath)) {
    // llc tells MIR from IR by the name.
    if (!StringRef(FileName).ends_with(".mir"))
      FileName = "candidate.mir";
  }

protected:
  virtual bool judge(const ExitStatus &End, StringRef /*Output*/) {
    return End.succeeded();
  }

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override;
  Expected<Invocation> prepare(StringRef Text,
                               std::deque<TemporaryPath> &Folders) const;
  bool judgeRun(const ProcessResult &Run, const TemporaryPath &Folder);

  std::vector<std::string> Words;
  /// How many of the words come from the command line, and may hold `{}`.
  size_t OwnWords;
  std::string FileName;
};

Error noTemporarySpace(const Twine &Cause) {
  SmallString<128> Directory;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Directory);
  return usageError("cannot keep a temporary file in " + Directory + ": " +
                    Cause + "; TMPDIR chooses another directory");
}

Expected<Invocation>
CommandTest::prepare(StringRef Text, std::deque<TemporaryPath> &Folders) const {
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("gcn-mirfix", Folder))
    return noTemporarySpace(Failure.message());
  Folders.emplace_back(std::string(Folder));
  std::string Path = (Folder + "/" + FileName).str();
  if (Error Failure = writeOutput(Path, Text))
    return noTemporarySpace(causeOf(std::move(Failure)));

  return Invocation{withPath(Words, OwnWords, Path)};
}

bool CommandTest::judgeRun(const ProcessResult &Run,
                           const TemporaryPath &Folder) {
  // The folder's random name would make equal failures look different.
  std::string Output = replaceAll(Run.Output, Folder.path() + "/", "");
  constexpr size_t BytesToQuote = 600;
  LastRun.Details = StringRef(Output).take_front(BytesToQuote).rtrim();
  LastRun.Message = "the command ended with " + Run.Status.describe() +
                    (LastRun.Details.empty() ? "" : " and printed:");
  return judge(Run.Status, Output);
}

Expected<std::vector<bool>> CommandTest::run(ArrayRef<StringRef> Texts) {
  ProcessRunner Runner;
  std::deque<TemporaryPath> Folders;
  std::vector<Invocation> Runs(Texts.size());
  for (auto [Text, Run] : zip_equal(Texts, Runs))
    if (Error Failure = prepare(Text, Folders).moveInto(Run))
      return Failure;

  Expected<std::vector<ProcessResult>> Results = Runner.run(Runs, timeout());
  if (!Results)
    return Results.takeError();

  std::vector<bool> Passed;
  for (auto [Result, Folder] : zip_equal(*Results, Folders))
    Passed.push_back(judgeRun(Result, Folder));
  return Passed;
}

class CrashTest : public CommandTest {
public:
  using CommandTest::CommandTest;

  std::string describeGoal() const override { return Wanted.value_or(""); }

private:
  bool judge(const ExitStatus &End, StringRef Output) override {
    if (End.succeeded())
      return false;
    std::string Signature = crashSignature(End, Output);
    if (!Wanted)
      Wanted = Signature;
    return Signature == *Wanted;
  }

  std::optional<std::string> Wanted;
};

template <typename Kind>
Expected<std::unique_ptr<Test>> create(const TestCommand &Command) {
  Expected<std::vector<std::string>> Words = Command.words();
  if (!Words)
    return Words.takeError();
  if (Error Failure = findProgram(Words->front()).moveInto(Words->front()))
    return Failure;
  return std::make_unique<Kind>(Command, std::move(*Words));
}

} // namespace

Expected<std::vector<std::string>> TestCommand::words() const {
  std::vector<std::string> Words = {Line};
  if (!sys::fs::is_regular_file(Line))
    if (Error Failure = splitShellWords(Line).moveInto(Words))
      return usageError("in the test command, " + causeOf(std::move(Failure)));
  if (Words.empty() || Words.front().empty())
    return usageError("the test command is empty");
  append_range(Words, Arguments);
  return Words;
}

Expected<std::vector<std::string>> TestCommand::wordsFor(StringRef Path) const {
  Expected<std::vector<std::string>> Words = words();
  if (!Words)
    return Words;
  return withPath(*Words, Words->size() - Arguments.size(), Path);
}

Expected<std::unique_ptr<Test>> createSuccessTest(const TestCommand &Command) {
  return create<CommandTest>(Command);
}

Expected<std::unique_ptr<Test>> createCrashTest(const TestCommand &Command) {
  return create<CrashTest>(Command);
}

} // namespace mirfix
