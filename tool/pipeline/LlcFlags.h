// The flags of one call of llc, and which of them a RUN line may pass on.

#ifndef MIRFIX_TOOL_PIPELINE_LLCFLAGS_H
#define MIRFIX_TOOL_PIPELINE_LLCFLAGS_H

#include "tool/mir/Target.h"

#include <tuple>

namespace mirfix {

/// Each word is `-name` or `-name=value`. There is no input among them.
class LlcFlags {
public:
  LlcFlags() = default;
  /// Takes one dash or two, and a value in the next word. Any other word, and
  /// one with a substitution of lit's, goes to Files.
  LlcFlags(ArrayRef<std::string> Arguments, std::vector<std::string> &Files);
  explicit LlcFlags(const GpuTarget &Target);

  ArrayRef<std::string> words() const { return Words; }
  /// The words, quoted for a shell.
  std::string text() const;

  bool has(StringRef Name) const;
  /// The values of every use, joined by commas.
  std::string value(StringRef Name) const;
  /// Whether a switch is given, and not as false.
  bool isOn(StringRef Name) const;

  /// Replaces any earlier use.
  [[nodiscard]] LlcFlags with(StringRef Name, StringRef Value = "") const;
  [[nodiscard]] LlcFlags without(ArrayRef<StringRef> Names) const;
  /// The same flags, for this target in place of their own.
  [[nodiscard]] LlcFlags withTarget(const GpuTarget &Target) const;

  bool startsLate() const { return has("start-before") || has("start-after"); }
  bool stopsEarly() const { return has("stop-before") || has("stop-after"); }
  /// "run-pass" or "passes" if that flag lists the passes, or else empty.
  StringRef listingFlag() const;
  /// Less the flags that say where to stop, and less all that choose passes.
  [[nodiscard]] LlcFlags withoutStop() const;
  [[nodiscard]] LlcFlags withoutPasses() const;

  /// Removes each flag that might load code, start a program or write a file,
  /// and each that only makes llc print more. Returns those of the first kind.
  std::vector<std::string> dropUnsafe();

  bool operator==(const LlcFlags &) const = default;
  auto fields() { return std::tie(Words); }

private:
  std::vector<std::string> Words;
};

/// Splits a list of passes at the commas that are outside brackets.
std::vector<std::string> splitPassList(StringRef List);

/// The words as a command in a RUN line. `%s` stays, as lit's name for the
/// file.
std::string quoteForLit(ArrayRef<std::string> Words);

} // namespace mirfix

#endif
