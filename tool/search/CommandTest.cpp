// Writes each candidate to a temporary folder, runs the command on it and
// judges how that ended.

#include "tool/search/CommandTest.h"

#include "tool/search/CrashSignature.h"
#include "tool/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace mirfix {
namespace {

constexpr StringLiteral PathMarker = "{}";

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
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

/// Goes with all that the command left in it.
struct TemporaryFolder {
  ~TemporaryFolder() {
    if (!Path.empty())
      std::ignore = sys::fs::remove_directories(Path);
  }

  SmallString<128> Path;
};

class CommandTest : public Test {
public:
  CommandTest(const TestCommand &Command, std::string Program)
      : Test(Command.Jobs, Command.Timeout), Words(Command.words()),
        FileName(sys::path::filename(Command.InputPath)) {
    Words[0] = std::move(Program);
    OwnWords = Words.size() - Command.Arguments.size();
    // llc tells MIR from IR by the name.
    if (!StringRef(FileName).ends_with(".mir"))
      FileName = "candidate.mir";
  }

  std::string describeLastRun() const override { return LastRun; }

protected:
  virtual bool judge(const Ending &End, StringRef /*Output*/) {
    return End.succeeded();
  }

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override;
  Expected<Invocation> prepare(StringRef Text, TemporaryFolder &Folder) const;
  bool judgeRun(const Invocation &Run, const Ending &End);

  std::vector<std::string> Words;
  /// How many of the words come from the command line, and may hold `{}`.
  size_t OwnWords;
  std::string FileName;
  std::string LastRun;
};

Expected<Invocation> CommandTest::prepare(StringRef Text,
                                          TemporaryFolder &Folder) const {
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("gcn-mirfix", Folder.Path))
    return usageError("cannot create a temporary folder: " + Failure.message());
  std::string Path = (Folder.Path + "/" + FileName).str();
  if (std::error_code Failure = sys::writeFileWithEncoding(Path, Text))
    return errorIn(Path, Failure.message());

  Invocation Run{Words, (Folder.Path + "/output").str()};
  for (size_t Index = 1; Index < OwnWords; ++Index)
    Run.Words[Index] = replaceAll(Words[Index], PathMarker, Path);
  if (Run.Words == Words)
    Run.Words.push_back(Path);
  return Run;
}

bool CommandTest::judgeRun(const Invocation &Run, const Ending &End) {
  // The folder's random name would make equal failures look different.
  std::string Folder = sys::path::parent_path(Run.OutputPath).str() + "/";
  std::string Output;
  if (auto File = MemoryBuffer::getFile(Run.OutputPath))
    Output = replaceAll((*File)->getBuffer(), Folder, "");

  constexpr size_t BytesToQuote = 600;
  LastRun = "the command ended with " + End.describe();
  if (!Output.empty())
    LastRun += " and printed:\n" +
               StringRef(Output).take_front(BytesToQuote).rtrim().str();
  return judge(End, Output);
}

Expected<std::vector<bool>> CommandTest::run(ArrayRef<StringRef> Texts) {
  ProcessRunner Runner;
  std::vector<TemporaryFolder> Folders(Texts.size());
  std::vector<Invocation> Runs(Texts.size());
  for (auto [Text, Folder, Run] : zip_equal(Texts, Folders, Runs))
    if (Error Failure = prepare(Text, Folder).moveInto(Run))
      return Failure;

  Expected<std::vector<Ending>> Endings = Runner.run(Runs, timeout());
  if (!Endings)
    return Endings.takeError();

  std::vector<bool> Passed;
  for (auto [Run, End] : zip_equal(Runs, *Endings))
    Passed.push_back(judgeRun(Run, End));
  return Passed;
}

class CrashTest : public CommandTest {
public:
  using CommandTest::CommandTest;

  std::string describeGoal() const override { return Wanted.value_or(""); }

private:
  bool judge(const Ending &End, StringRef Output) override {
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
  std::vector<std::string> Words = Command.words();
  if (Words.size() == Command.Arguments.size() || Words[0].empty())
    return usageError("the test command is empty");
  Expected<std::string> Program = findProgram(Words[0]);
  if (!Program)
    return Program.takeError();
  return std::make_unique<Kind>(Command, std::move(*Program));
}

} // namespace

std::vector<std::string> TestCommand::words() const {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  if (sys::fs::is_regular_file(Line))
    Split.push_back(Line.c_str());
  else
    cl::TokenizeGNUCommandLine(Line, Saver, Split);

  std::vector<std::string> Words(Split.begin(), Split.end());
  append_range(Words, Arguments);
  return Words;
}

Expected<std::unique_ptr<Test>> createSuccessTest(const TestCommand &Command) {
  return create<CommandTest>(Command);
}

Expected<std::unique_ptr<Test>> createCrashTest(const TestCommand &Command) {
  return create<CrashTest>(Command);
}

} // namespace mirfix
