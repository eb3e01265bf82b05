// Remembers a test's verdicts by the hash of each text.

#include "tool/search/Test.h"

#include "tool/support/Workers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {

static constexpr int TimeoutFactor = 10;
/// Keeps a busy machine from failing a test that usually takes milliseconds.
static constexpr Seconds ShortestTimeout{2};

Expected<std::optional<size_t>> Test::firstPassing(ArrayRef<StringRef> Texts) {
  SmallVector<Hash> Hashes, NewHashes;
  SmallVector<StringRef> NewTexts;
  for (StringRef Text : Texts) {
    XXH128_hash_t Halves = xxh3_128bits(arrayRefFromStringRef(Text));
    Hash Key = Hashes.emplace_back(Halves.low64, Halves.high64);
    if (Verdicts.lookup(Key))
      break;
    if (!Verdicts.contains(Key) && !is_contained(NewHashes, Key)) {
      NewHashes.push_back(Key);
      NewTexts.push_back(Text);
    }
  }

  if (!NewTexts.empty()) {
    auto Started = std::chrono::steady_clock::now();
    Expected<std::vector<bool>> Passed = run(NewTexts);
    if (!Passed)
      return Passed.takeError();
    assert(Passed->size() == NewTexts.size() && "each text needs a verdict");
    Runs += NewTexts.size();
    Seconds Taken = std::chrono::steady_clock::now() - Started;
    if (!Timeout)
      Timeout = std::max(TimeoutFactor * Taken, ShortestTimeout) *
                divideCeil(Jobs, availableCores());
    for (auto [Index, Key] : enumerate(NewHashes))
      Verdicts[Key] = (*Passed)[Index];
  }

  for (auto [Index, Key] : enumerate(Hashes))
    if (Verdicts.lookup(Key))
      return Index;
  return std::nullopt;
}

Expected<bool> Test::passes(StringRef Text) {
  Expected<std::optional<size_t>> First = firstPassing(Text);
  if (!First)
    return First.takeError();
  return First->has_value();
}

Expected<bool> Test::passesAgain(StringRef Text) {
  Expected<std::vector<bool>> Passed = run(Text);
  if (!Passed)
    return Passed.takeError();
  ++Runs;
  return bool(Passed->front());
}

Error Test::errorAfterRun(StringRef Path, const Twine &Cause) const {
  return toError({.Path = Path.str(),
                  .Message = (Cause + ": " + LastRun.Message).str(),
                  .Details = LastRun.Details});
}

} // namespace mirfix
