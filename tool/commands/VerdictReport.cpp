#include "tool/commands/VerdictReport.h"

#include "tool/support/Shell.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static std::string formatNumbers(ArrayRef<uint32_t> Values) {
  auto Format = [](uint32_t Value) {
    return Value < 256 ? utostr(Value)
                       : "0x" + utohexstr(Value, /*LowerCase=*/true);
  };
  return join(map_range(Values, Format), ",");
}

static std::string commandFor(const Replay &Run) {
  bool LooksLikeOption = Run.Path.starts_with("-") && Run.Path != "-";
  std::string Command = "gcn-mirfix run " +
                        quoteForShell((LooksLikeOption ? "./" : "") + Run.Path);
  auto Add = [&](StringRef Option, const std::string &Value) {
    if (!Value.empty())
      Command += " " + Option.str() + "=" + quoteForShell(Value);
  };
  Add("-mcpu", Run.Cpu);
  Add("-mattr", Run.Features);
  Add("--function", Run.Function);
  Add("--seed", utostr(Run.Seed));
  Add("--favour", formatNumbers(Run.Favourites));
  for (const auto &[Name, Values] : Run.Registers)
    Add("--set", Name + "=" + formatNumbers(Values));
  return Command + (Run.KeepsWideLiterals ? " --wide-literals" : "") +
         (Run.IgnoresFences ? " --ignore-fences" : "") +
         (Run.ChecksWaits ? " --check-waits" : "");
}

Diagnostic describeVerdict(StringRef Path, Position Where, StringRef Function,
                           const Verdict &Result) {
  Diagnostic D = {.Level = Result.passes()                 ? Severity::Note
                           : Result.Is == Verdict::Differs ? Severity::Error
                                                           : Severity::Warning,
                  .Path = Path.str(),
                  .Where = Where,
                  .Message = (Function + ": " + Result.name()).str(),
                  .Details = Result.Details,
                  .Function = Function.str(),
                  .Verdict = Result.name().str()};
  if (!Result.Summary.empty())
    D.Message += ": " + Result.Summary;
  for (const Replay &Run : Result.Replays)
    D.Details += (D.Details.empty() ? "  " : "\n  ") + commandFor(Run);
  return D;
}

} // namespace mirfix
