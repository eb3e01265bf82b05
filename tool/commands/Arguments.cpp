#include "tool/commands/Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {

std::string spellOption(StringRef Name) {
  return ((Name.size() == 1 ? "-" : "--") + Name).str();
}

SortedArguments sortArguments(ArrayRef<const char *> Arguments,
                              function_ref<OptionKind(StringRef)> KindOf) {
  SortedArguments Result;
  auto Refuse = [&](const Twine &Cause) {
    if (Result.Mistake.empty())
      Result.Mistake = Cause.str();
  };
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    if (Argument == "--") {
      append_range(Result.Trailing, Arguments);
      break;
    }
    if (!Argument.starts_with("-") || Argument == "-") {
      Result.Files.push_back(Argument.str());
      continue;
    }
    auto [Name, Value] = Argument.ltrim('-').split('=');
    bool HasValue = Argument.contains('=');
    if (Name.starts_with("j") && Name.size() > 1 && isDigit(Name[1])) // -j4
      std::tie(Name, Value, HasValue) = std::tuple("j", Name.substr(1), true);
    std::string Option = spellOption(Name);
    OptionKind Kind = KindOf(Option);
    if (Kind == OptionKind::Unknown) {
      Refuse("unknown option '" + Argument + "'; see --help");
    } else if (Kind == OptionKind::Flag) {
      Result.Options.push_back(Option + (HasValue ? "=" + Value.str() : ""));
    } else if (!HasValue && Arguments.empty()) {
      Refuse("'" + Argument + "' needs a value");
    } else {
      if (!HasValue)
        Value = Arguments.consume_front();
      if (Name == "output-format")
        Result.Format = Value;
      Result.Options.push_back(Option + (Name.size() == 1 ? "" : "=") +
                               (Value.empty() ? EmptyValue : Value.str()));
    }
  }
  return Result;
}

static bool resembles(StringRef Word, StringRef Name) {
  return Word.edit_distance_insensitive(Name) <=
             std::max<size_t>(2, Name.size() / 2) ||
         (Word.size() >= 3 && Name.starts_with(Word));
}

Error checkNotSubcommand(ArrayRef<StringRef> Subcommands, StringRef Word,
                         bool IsFirstArgument) {
  if (Word == "-" || Word.find_first_of("./") != StringRef::npos ||
      sys::fs::exists(Word))
    return Error::success();
  if (is_contained(Subcommands, Word))
    return usageError("the subcommand '" + Word + "' must come first");
  // After an option it is more likely a missing file, which costs only itself.
  if (!IsFirstArgument)
    return Error::success();
  const auto *Similar = find_if(
      Subcommands, [&](StringRef Name) { return resembles(Word, Name); });
  return usageError("'" + Word + "' is neither a file nor a subcommand; " +
                    (Similar != Subcommands.end()
                         ? "did you mean '" + Similar->str() + "'?"
                         : "the subcommands are " + join(Subcommands, ", ") +
                               ", and --help lists the options"));
}

} // namespace mirfix
