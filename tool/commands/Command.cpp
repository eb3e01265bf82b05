#include "tool/commands/Command.h"

#include "tool/commands/Arguments.h"
#include "tool/validate/Validate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace mirfix {

static bool convert(StringRef Text, std::string &Value) {
  Value = Text == EmptyValue ? "" : Text;
  return true;
}
static bool convert(StringRef Text, double &Value) {
  return !Text.getAsDouble(Value);
}
static bool convert(StringRef Text, Seconds &Value) {
  double Count = 0;
  bool Fits = convert(Text, Count) && Count > 0 && Count < 1e9;
  Value = Seconds(Count);
  return Fits;
}
static bool convert(StringRef Text, std::integral auto &Value) {
  return !Text.getAsInteger(10, Value);
}
template <typename T>
static bool convert(StringRef Text, std::optional<T> &Value) {
  return convert(Text, Value.emplace());
}

void Options::flag(StringRef Name, bool &Value, StringRef Help) {
  App.add_flag(spellOption(Name), Value, Help.str());
}

template <typename T>
void Options::value(StringRef Name, StringRef Meta, T &Value, StringRef Help) {
  CLI::callback_t Store = [&Value, Name = spellOption(Name)](
                              const CLI::results_t &Given) {
    if (!convert(Given.back(), Value))
      throw CLI::ValidationError(Name, "'" + std::string(Given.back().c_str()) +
                                           "' is not a number that fits");
    return true;
  };
  App.add_option(spellOption(Name), std::move(Store), Help.str())
      ->type_name(Meta.str())
      ->take_last();
}

#define INSTANTIATE(T)                                                         \
  template void Options::value(StringRef, StringRef, T &, StringRef);          \
  template void Options::value(StringRef, StringRef, std::optional<T> &,       \
                               StringRef);
// NOLINTBEGIN(bugprone-macro-parentheses)
INSTANTIATE(std::string)
INSTANTIATE(unsigned)
INSTANTIATE(uint64_t)
INSTANTIATE(double)
// NOLINTEND(bugprone-macro-parentheses)

static CLI::callback_t appendTo(std::vector<std::string> &Values) {
  return [&Values](const CLI::results_t &Given) {
    for (const std::string &Text : Given)
      convert(Text, Values.emplace_back());
    return true;
  };
}

void Options::repeated(StringRef Name, StringRef Meta,
                       std::vector<std::string> &Values, StringRef Help) {
  App.add_option(spellOption(Name), appendTo(Values), Help.str())
      ->type_name(Meta.str())
      ->take_all();
}

void Options::positional(StringRef Meta, std::string &Value, StringRef Help) {
  App.add_option(Meta.str(), Value, Help.str())->type_name("")->required();
}

void Options::positionals(StringRef Meta, std::vector<std::string> &Values,
                          StringRef Help) {
  // This is for --help alone: CLI11 would read a file named `[a,b]` as a list.
  App.add_option(Meta.str(), Values, Help.str())->type_name("");
  Rest = &Values;
}

void Options::trailing(std::vector<std::string> &Values, StringRef Help) {
  App.footer(Help.str());
  Trailing = &Values;
}

void Options::target(GpuTarget &Flags) {
  value("mtriple", "TRIPLE", Flags.Triple, "The target triple, as for llc");
  value("mcpu", "GPU", Flags.CPU, "The GPU, in place of the RUN lines'");
  value("mattr", "+A,-B", Flags.Features, "The target features, as for llc");
  App.get_option("--mcpu")->check([](const std::string &CPU) {
    return CPU == EmptyValue || isKnownGpu(CPU)
               ? ""
               : "'" + CPU + "' is not an amdgcn GPU";
  });
  App.get_option("--mattr")->check([](const std::string &Features) {
    auto Unknown =
        Features == EmptyValue ? std::nullopt : findUnknownFeature(Features);
    return Unknown ? "'" + Unknown->str() + "' is not an amdgcn feature" : "";
  });
  App.get_option("--mtriple")->check([](const std::string &Triple) {
    return Triple == EmptyValue || GpuTarget{Triple}.isAmdgcn()
               ? ""
               : "'" + Triple + "' is not an amdgcn triple";
  });
}

template <typename T> static void addJobs(Options &O, CLI::App &App, T &Jobs) {
  O.value("j", "N", Jobs, "The number of workers. Default: all cores");
  App.get_option("-j")->check([](const std::string &Count) {
    return StringRef(Count).ltrim('0').empty() ? "must be at least 1" : "";
  });
}

void Options::jobs(unsigned &Jobs) {
  Jobs = availableCores();
  addJobs(*this, App, Jobs);
}

void Options::jobs(std::optional<unsigned> &Jobs) { addJobs(*this, App, Jobs); }

void Options::validator(ValidateOptions &With) {
  value("seed", "N", With.Seed, "Vary the validator's inputs");
  value(
      "runs", "N", With.Runs,
      "Without a proof, run a function this many times (default: 32 or more)");
  static const std::map<std::string, ValidateMethod> Methods = {
      {"both", ValidateMethod::ProofThenRuns},
      {"proof", ValidateMethod::Proof},
      {"runs", ValidateMethod::Runs}};
  App.add_option_function<std::string>(
         "--method",
         [&With](const std::string &Name) { With.Method = Methods.at(Name); },
         "proof, runs, or both: a proof, and else runs (default)")
      ->type_name("METHOD")
      ->take_last()
      ->check([](const std::string &Name) {
        return Methods.contains(Name) ? "" : "must be both, proof or runs";
      });
}

void Options::timeout(std::optional<Seconds> &Timeout, StringRef Help) {
  value("timeout", "SECONDS", Timeout, Help);
  App.get_option("--timeout")->check([](const std::string &Text) {
    Seconds Value;
    return convert(Text, Value) ? "" : "needs a positive number of seconds";
  });
}

void Options::outputFormat(StringRef Help) {
  // sortArguments reads the value.
  App.add_option("--output-format")
      ->description(Help.str())
      ->type_name("FORMAT")
      ->take_last();
}

static std::string listSubcommands(ArrayRef<CommandInfo> Commands) {
  std::string List = "Subcommands, each with its own --help:\n";
  for (const CommandInfo &Info : Commands)
    if (!Info.Name.empty())
      List += formatv("  {0,-10}{1}\n", Info.Name, Info.Summary);
  return List;
}

static SmallVector<StringRef> subcommandNames(ArrayRef<CommandInfo> Commands) {
  SmallVector<StringRef> Names;
  for (const CommandInfo &Info : Commands)
    if (!Info.Name.empty())
      Names.push_back(Info.Name);
  return Names;
}

static Expected<ExitCode> runCommand(ArrayRef<CommandInfo> Commands,
                                     ArrayRef<const char *> Arguments,
                                     Reporter &Out) {
  auto Named = [&](StringRef Name) {
    return find_if(Commands, [&](const auto &C) { return C.Name == Name; });
  };
  const CommandInfo *Info = Named(Arguments.empty() ? "" : Arguments.front());
  if (Info == Commands.end())
    Info = Named("");
  assert(Info != Commands.end() && "there must be a main command");
  if (!Info->Name.empty())
    Arguments.consume_front();

  CLI::App App(Info->Summary.str(),
               StringRef("gcn-mirfix " + Info->Name.str()).rtrim().str());
  App.set_version_flag("--version", "gcn-mirfix " MIRFIX_VERSION
                                    "\nLLVM " LLVM_VERSION_STRING "\n");
  if (Info->Name.empty())
    App.footer(listSubcommands(Commands));
  std::unique_ptr<Command> Chosen = Info->Make();
  Options Declared(App);
  Chosen->addOptions(Declared);

  auto [Words, Files, Trailing, FormatName, Mistake] =
      sortArguments(Arguments, [&](StringRef Name) {
        const CLI::Option *Option = App.get_option_no_throw(Name.str());
        if (!Option)
          return OptionKind::Unknown;
        return Option->get_items_expected_max() == 0 ? OptionKind::Flag
                                                     : OptionKind::WithValue;
      });
  Expected<OutputFormat> Format = parseOutputFormat(FormatName);
  if (!Format)
    return Format.takeError();
  Out.setFormat(*Format);
  append_range(Declared.Trailing ? *Declared.Trailing : Files, Trailing);
  if (Info->Name.empty() && !Files.empty())
    if (Error E = checkNotSubcommand(subcommandNames(Commands), Files.front(),
                                     Files.front() == Arguments.front()))
      return E;
  if (!Mistake.empty())
    return usageError(Mistake);
  if (Declared.Rest) {
    *Declared.Rest = std::move(Files);
  } else {
    Words.emplace_back("--");
    append_range(Words, Files);
  }
  try {
    App.parse(std::vector(Words.rbegin(), Words.rend()));
  } catch (const CLI::CallForHelp &) {
    return Out.printHelp(App.help());
  } catch (const CLI::CallForVersion &) {
    return Out.printHelp(App.version());
  } catch (const CLI::ParseError &E) {
    return usageError(Twine(E.what()) + "; see --help");
  }
  return Chosen->run(Out);
}

ExitCode runCommandLine(ArrayRef<CommandInfo> Commands,
                        ArrayRef<const char *> Arguments) {
  Reporter Out;
  ExitCode Code = ExitCode::Done;
  if (Error E = runCommand(Commands, Arguments, Out).moveInto(Code))
    Out.fail(std::move(E));
  return Out.finish(Code);
}

} // namespace mirfix
