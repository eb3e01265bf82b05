#include "tool/pipeline/Llc.h"

#include "tool/mir/Repair.h"
#include "tool/mir/Verifier.h"
#include "tool/search/CrashSignature.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace mirfix {

/// Unlike `-`, this can be read twice, which a script around llc may need.
static constexpr StringLiteral InputName = "/dev/stdin";

/// It looks like an error in the input, but is always llc's own.
static constexpr StringLiteral IllegalCopy = ": illegal VGPR to SGPR copy";

bool LlcRun::crashed() const {
  StringRef Text = Messages;
  return !succeeded() && !timedOut() &&
         (Status.How == ExitStatus::Signalled || Status.Code > 128 ||
          Text.contains("LLVM ERROR:") || Text.contains("Stack dump:") ||
          Text.contains("*** Bad machine code") || Text.contains(IllegalCopy));
}

std::string LlcRun::crashedFunction() const {
  static const Regex Patterns[] = {
      Regex("^- function: +(.+)$", Regex::Newline),
      Regex("on function '@(.+)'$", Regex::Newline),
      Regex("on function \"(.+)\"$", Regex::Newline),
      Regex("\\(in function: (.+)\\)$", Regex::Newline),
      Regex("^In function: (.+)$", Regex::Newline),
      Regex(": in function ([^ ]+) .*" + IllegalCopy.str(), Regex::Newline)};
  for (const Regex &Pattern : Patterns)
    if (SmallVector<StringRef, 2> Parts; Pattern.match(Messages, &Parts))
      return unescapedName(Parts[1]);
  return "";
}

Expected<Llc> Llc::find(StringRef Name) {
  ErrorOr<std::string> Path =
      Name.empty() ? std::make_error_code(std::errc::invalid_argument)
                   : sys::findProgramByName(Name);
  if (Path && sys::fs::can_execute(*Path))
    return Llc(Name.str(), *Path);
  return usageError("cannot run '" + Name + "' as llc: " +
                    (!Name.contains('/')     ? "no such program is on PATH"
                     : sys::fs::exists(Name) ? "it is not an executable file"
                                             : "no such file"));
}

Expected<Llc> Llc::findDefault() {
  std::optional<Llc> Plain = expectedToOptional(find("llc"));
  if (Plain && Plain->version() >= VersionRange::Oldest)
    return *Plain;
  std::string Name = "llc-" + utostr(LinkedVersion);
  if (std::optional<Llc> Numbered = expectedToOptional(find(Name)))
    return *Numbered;
  return usageError("PATH has neither an llc of version " +
                    Twine(VersionRange::Oldest) + " or later nor " + Name +
                    "; --llc names one");
}

std::optional<unsigned> Llc::version() const {
  auto Results = expectedToOptional(ProcessRunner().run(
      Invocation{{Path, "--version"}}, std::min(Timeout, Seconds(10))));
  StringRef Rest = Results ? StringRef(Results->front().Output) : "";
  return decimalValue(leading<isDigit>(Rest.split("LLVM version ").second));
}

static LlcRun readResult(ProcessResult Result) {
  LlcRun Run = {Result.Status, std::move(Result.Product)};
  for (StringRef Rest = Result.Output; !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    if (!Line.consume_front("Pass Arguments:"))
      Run.Messages += Line;
    else if (Run.Listing.empty()) // The others are those of inner managers.
      for (StringRef Name : split(Line.trim(), " -"))
        Run.Listing.push_back(Name.ltrim('-').str());
  }
  return Run;
}

Expected<std::vector<LlcRun>> Llc::runEach(ArrayRef<LlcFlags> Calls,
                                           const LlcInput &Input,
                                           unsigned Jobs) const {
  assert(Jobs > 0 && "nothing would run");
  std::vector<LlcRun> Runs;
  while (Runs.size() < Calls.size()) {
    std::vector<Invocation> Batch;
    for (const LlcFlags &Flags : Calls.slice(Runs.size()).take_front(Jobs)) {
      Invocation &Call = Batch.emplace_back();
      Call.Words = {Path, "-o", "-", InputName.str()};
      if (Input.IsMir)
        Call.Words.insert(Call.Words.begin() + 1, "-x=mir");
      Call.Words.insert(Call.Words.begin() + 1, Flags.words().begin(),
                        Flags.words().end());
      Call.Input = Input.Bytes;
    }
    auto Results = ProcessRunner().run(Batch, Timeout);
    if (!Results)
      return Results.takeError();
    for (ProcessResult &Result : *Results)
      Runs.push_back(readResult(std::move(Result)));
  }
  return Runs;
}

Expected<LlcRun> Llc::run(const LlcFlags &Flags, const LlcInput &Input) const {
  Expected<std::vector<LlcRun>> Runs = runEach(Flags, Input, 1);
  if (!Runs)
    return Runs.takeError();
  return std::move(Runs->front());
}

Expected<std::string> Llc::output(const LlcFlags &Flags,
                                  const LlcInput &Input) const {
  Expected<LlcRun> Run = run(Flags, Input);
  if (!Run)
    return Run.takeError();
  if (!Run->succeeded())
    return failure(*Run, Input);
  return std::move(Run->Output);
}

Error Llc::failure(const LlcRun &Run, const LlcInput &Input) const {
  if (Run.timedOut())
    return errorIn(
        Input.Path,
        formatv("{0} was ended after {1:f1} s; --timeout allows more", Name,
                Timeout.count()));
  if (Run.crashed())
    return errorIn(Input.Path, Name + " crashed: " +
                                   crashSignature(Run.Status, Run.Messages));
  static const Regex Located(
      InputName.str() + ":([0-9]+):([0-9]+): (error: )?(.*)$", Regex::Newline);
  if (SmallVector<StringRef, 5> Parts; Located.match(Run.Messages, &Parts))
    return errorAt(Input.Path,
                   {decimalValue(Parts[1]).value_or(0),
                    decimalValue(Parts[2]).value_or(0)},
                   Name + " failed: " + Parts[4]);
  StringRef Cause = Run.Messages;
  if (StringRef Complaint = firstComplaint(Cause); !Complaint.empty())
    Cause = Complaint;
  // The IR verifier's words come first, and say more than the error after them.
  else if (Cause.contains("error: ") && !Cause.contains("cannot be verified"))
    Cause = Cause.split("error: ").second;
  Cause = Cause.trim().split('\n').first;
  return errorIn(Input.Path,
                 Name + " failed: " +
                     (Cause.empty() ? Run.Status.describe() : Cause.str()));
}

std::string repairedForLlc(StringRef Mir) {
  MirFile File("", withoutByteOrderMark(Mir));
  EditList Edits;
  for (const FunctionText &Function : File.functions())
    for (Repair &Each : findRepairs(File, Function))
      Edits.push_back(std::move(Each.Edit));
  return applyEdits(File.text(), Edits);
}

void makeCrashesCheap() {
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/0);
  sys::Process::PreventCoreFiles();
}

} // namespace mirfix
