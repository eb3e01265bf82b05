#include "tool/commands/BlameReport.h"

#include "tool/blame/Dumps.h"
#include "tool/commands/VerdictReport.h"
#include "tool/support/Shell.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

void BlameTotals::add(const CallFindings &Call) {
  size_t *ByRank[] = {&Cleared, &Unknown, &Differ, &Fail};
  StringMap<int> Ranks;
  for (const Finding &Found : Call.Findings) {
    int &Rank = Ranks[Found.Function];
    Rank = std::max<int>(Rank, Found.Kind != Finding::Compared ? 3
                               : Found.isFault() ? 2
                                                 : !Found.Result.passes());
  }
  for (const auto &Entry : Ranks)
    ++*ByRank[Entry.second];
  ++Calls;
}

void BlameTotals::add(const BlameTotals &More) {
  for (auto Count :
       {&BlameTotals::Calls, &BlameTotals::Cleared, &BlameTotals::Differ,
        &BlameTotals::Fail, &BlameTotals::Unknown})
    this->*Count += More.*Count;
}

ExitCode BlameTotals::exitCode() const {
  return Differ + Fail ? ExitCode::Differs
         : Unknown     ? ExitCode::Unjudged
                       : ExitCode::Done;
}

std::string BlameTotals::text() const {
  return formatv(
      "{0} in {1} of llc: {2} cleared, {3} differ, {4} fail, {5} unknown\n",
      counted(Cleared + Differ + Fail + Unknown, "function"),
      counted(Calls, "call"), Cleared, Differ, Fail, Unknown);
}

static std::string commandFor(const Llc &Compiler, const LlcFlags &Flags,
                              const LlcInput &Input, StringRef Output) {
  bool IsNamedAsMir = Input.Path.ends_with(".mir");
  return ("  " + quoteForShell(Compiler.name()) + " " + Flags.text() +
          (Input.IsMir == IsNamedAsMir ? " "
           : Input.IsMir               ? " -x mir "
                                       : " -x ir ") +
          quoteForShell((Input.Path.starts_with("-") ? "./" : "") +
                        Input.Path.str()) +
          " -o " + Output + "\n")
      .str();
}

static Diagnostic describe(const Finding &Found, const LlcFlags &Call,
                           const BlameInput &Input, const Llc &Compiler) {
  LlcInput Source = Input.forLlc();
  const Verdict &Result = Found.Result;
  Diagnostic D = describeVerdict(Source.Path, Input.positionOf(Found.Function),
                                 Found.Function, Result);
  D.Pass = Found.Pass;
  D.Message = (Found.Function.empty() ? Source.Path.str() : Found.Function) +
              ": " + Found.claim();
  std::string Lines;
  if (!Found.isFault()) {
    if (!Result.Summary.empty())
      D.Message += ": " + Result.Summary;
    Lines = Found.Remarks;
    if (!Result.passes() || !Lines.empty())
      Lines += ("  in " + Source.Path + " with " + Call.text() + "\n").str();
  } else if (Found.Kind != Finding::Compared) {
    D.Verdict = Found.Kind == Finding::Crash ? "crashes" : "invalid";
    // For a fatal error, the remark is the summary with its numbers.
    if (Found.Kind != Finding::Crash || Found.Remarks.empty())
      Lines = "  " + Result.Summary + "\n";
    Lines += Found.Remarks +
             commandFor(Compiler, Found.AfterFlags, Source, "/dev/null");
  } else {
    // The commands that make the two versions go before those that run them.
    StringRef Runs = StringRef(D.Details).drop_front(Result.Details.size());
    Lines = Found.Remarks + "  " + Result.Summary + "\n" +
            (Result.Details.empty() ? "" : Result.Details + "\n") +
            commandFor(Compiler, Found.BeforeFlags, Source, BeforeName) +
            commandFor(Compiler, Found.AfterFlags, Source, AfterName) +
            Runs.ltrim('\n').str();
  }
  D.Details = StringRef(Lines).rtrim('\n');
  return D;
}

void reportFindings(const CallFindings &Call, const BlameInput &Input,
                    const Llc &Compiler, Report &To) {
  for (const Finding &Found : Call.Findings) {
    bool IsQuiet = Found.Result.passes() && Found.Remarks.empty();
    // GitHub shows only the first few annotations.
    if (IsQuiet && (To.Format == OutputFormat::GitHub ||
                    (To.Format == OutputFormat::Text && Found.Pass.empty())))
      continue;
    To.addVerdict(describe(Found, Call.Pipeline.Flags, Input, Compiler));
  }
}

} // namespace mirfix
