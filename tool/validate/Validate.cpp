#include "tool/validate/Validate.h"

#include "tool/commands/Command.h"
#include "tool/mir/SourceMap.h"
#include "tool/validate/Trial.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

void ValidateOptions::addTo(Options &O) {
  O.value("seed", "N", Seed, "Vary the validator's inputs");
  O.value("runs", "N", Runs,
          "Run each changed function this many times (default: 32 or more)");
}

StringRef Verdict::name() const {
  constexpr StringLiteral Names[] = {"identical", "agrees", "differs",
                                     "unknown"};
  return Names[Is];
}

static std::string quotedForShell(StringRef Word) {
  if (all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("+,-./:=@_").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

static std::string formatNumbers(ArrayRef<uint32_t> Values) {
  return join(map_range(Values,
                        [](uint32_t Value) {
                          return Value < 256
                                     ? utostr(Value)
                                     : "0x" +
                                           utohexstr(Value, /*LowerCase=*/true);
                        }),
              ",");
}

static std::string commandFor(const Replay &Run) {
  std::string Command =
      "gcn-mirfix run " +
      quotedForShell(StringRef(Run.Path).starts_with("-") && Run.Path != "-"
                         ? "./" + Run.Path
                         : Run.Path);
  auto Add = [&](StringRef Option, const std::string &Value) {
    if (!Value.empty())
      Command += " " + Option.str() + "=" + quotedForShell(Value);
  };
  Add("-mcpu", Run.Cpu);
  Add("-mattr", Run.Features);
  Add("--function", Run.Function);
  Add("--seed", utostr(Run.Seed));
  Add("--favour", formatNumbers(Run.Favourites));
  for (const auto &[Name, Values] : Run.Registers)
    Add("--set", Name + "=" + formatNumbers(Values));
  return Run.KeepsWideLiterals ? Command + " --wide-literals" : Command;
}

std::string Verdict::text() const {
  std::string Text = name().str() + (Summary.empty() ? "" : ": " + Summary) +
                     (Details.empty() ? "" : "\n" + Details);
  for (const Replay &Run : Replays)
    Text += "\n  " + commandFor(Run);
  return Text;
}

ExitCode Verdict::exitCode() const {
  return passes()        ? ExitCode::Done
         : Is == Differs ? ExitCode::Differs
                         : ExitCode::Unjudged;
}

Snapshot takeSnapshot(const MachineFunction &MF, const SourceMap &Map,
                      StringRef Path) {
  auto Decoded = std::make_shared<Program>(decodeFunction(MF, {.Map = &Map}));
  Decoded->Path = Path;
  return Decoded;
}

Snapshot takeSnapshot(const MachineFunction &MF) {
  return std::make_shared<Program>(decodeFunction(MF));
}

Verdict validate(const Snapshot &Before, const Snapshot &After,
                 const ValidateOptions &With) {
  if (Before->WaveSize != After->WaveSize)
    return {Verdict::Unknown, "the wave sizes are not the same"};
  Changes Changed = findChanges(*Before, *After);
  if (Changed.none() && Before->Mode == After->Mode)
    return {Verdict::Identical};
  for (const Snapshot &Version : {Before, After})
    if (!Version->Unsupported.empty())
      return {Verdict::Unknown, "unsupported: " + Version->Unsupported};

  Verdict Result = runTrial(*Before, *After, Changed, With);
  // These steps of code generation change the events without being wrong.
  if (Result.Is == Verdict::Differs &&
      Before->HasFrameLayout != After->HasFrameLayout)
    return {Verdict::Unknown,
            "the stack frame is laid out in only one version"};
  if (Result.Is == Verdict::Differs &&
      Before->HasLoweredKills != After->HasLoweredKills)
    return {Verdict::Unknown, "kills are lowered in only one version"};
  return Result;
}

Verdict validate(const MirFile &BeforeFile, const ParsedFunction &Before,
                 const MirFile &AfterFile, const ParsedFunction &After,
                 const ValidateOptions &With) {
  return validate(
      takeSnapshot(Before.MF, SourceMap(BeforeFile, Before), BeforeFile.path()),
      takeSnapshot(After.MF, SourceMap(AfterFile, After), AfterFile.path()),
      With);
}

} // namespace mirfix
