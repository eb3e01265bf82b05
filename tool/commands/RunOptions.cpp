#include "tool/commands/RunOptions.h"

#include "passes/isa/Names.h"
#include "tool/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

/// An integer, or a float if it has a point.
static std::optional<uint64_t> parseNumber(StringRef Text, unsigned Width) {
  int64_t Signed;
  uint64_t Unsigned;
  double Real;
  if (!Text.getAsInteger(0, Unsigned))
    return isUIntN(Width, Unsigned) ? std::optional(Unsigned) : std::nullopt;
  if (!Text.getAsInteger(0, Signed))
    return isIntN(Width, Signed) ? std::optional(Signed) : std::nullopt;
  if (Width == 1 || !Text.contains('.') || !to_float(Text, Real))
    return std::nullopt;
  return Width == 64 ? bit_cast<uint64_t>(Real)
                     : bit_cast<uint32_t>(float(Real));
}

static Expected<std::vector<uint64_t>>
parseNumbers(StringRef Option, StringRef List, unsigned Width) {
  std::vector<uint64_t> Numbers;
  for (StringRef Text : split(List, ',')) {
    std::optional<uint64_t> Number = parseNumber(Text.trim(), Width);
    if (!Number)
      return usageError(Option + ": '" + Text + "' is not a " + Twine(Width) +
                        "-bit number");
    Numbers.push_back(*Number);
  }
  return Numbers;
}

static WordRange wordsNamed(StringRef Name) {
  return physicalWords(findRegister(Name.upper()));
}

static Error parseWord(StringRef Where, StringRef Value, Inputs &Into) {
  std::optional<uint64_t> Address = parseNumber(Where, 64),
                          Word = parseNumber(Value, 32);
  if (!Address || *Address % 4 || !Word)
    return usageError("--set: expected *ADDRESS=VALUE, with an address that is "
                      "a multiple of 4 and a value of 32 bits, and found '*" +
                      Where + "=" + Value + "'");
  Into.Words[*Address] = *Word;
  return Error::success();
}

Error parseSetOption(StringRef Text, Inputs &Into) {
  auto [Name, List] = Text.split('=');
  if (Name.consume_front("*"))
    return parseWord(Name, List, Into);
  Name.consume_front("$");
  if (Name.empty() || List.empty())
    return usageError("--set: expected REGISTER=VALUES, such as '$vgpr0=1,2,3' "
                      "in single quotes, and found '" +
                      Text + "'");
  WordRange Words = wordsNamed(Name);
  if (!Words.Count || Words.Count > 2 || Words.Half ||
      Words.First == word::Mode)
    return usageError("--set: '$" + Name +
                      "' is not a physical register of 32 or 64 bits");

  Expected<std::vector<uint64_t>> Values = parseNumbers(
      "--set", List, Words.First == word::Scc ? 1 : Words.Count * 32);
  if (!Values)
    return Values.takeError();
  if (size_t Most = Words.First < word::Vgpr0 ? 1 : MaxLanes;
      Values->size() > Most)
    return usageError("--set: too many values for $" + Name + ", which holds " +
                      Twine(Most));
  for (unsigned Word : Words.words()) {
    Into.Given[Word].clear();
    for (uint64_t Value : *Values)
      Into.Given[Word].push_back(Word == Words.First ? Lo_32(Value)
                                                     : Hi_32(Value));
  }
  return Error::success();
}

Error parseFavourOption(StringRef Text, Inputs &Into) {
  Expected<std::vector<uint64_t>> Values = parseNumbers("--favour", Text, 32);
  if (!Values)
    return Values.takeError();
  Into.Favourites.assign(Values->begin(), Values->end());
  return Error::success();
}

} // namespace mirfix
