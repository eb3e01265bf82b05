// When a word that the second version shows is as good as the first version's.

#ifndef MIRFIX_TOOL_VALIDATE_AGREEMENT_H
#define MIRFIX_TOOL_VALIDATE_AGREEMENT_H

#include "tool/interpreter/Wave.h"
#include "tool/validate/Pairing.h"

namespace mirfix {

/// What an undefined bit in the second version stands for.
enum class UndefinedAfter { Differs, MightAgree };

/// The last runs of both versions.
struct RunPair {
  const Pairing &Versions;
  const Wave &Before, &After;
  UndefinedAfter Meaning;

  /// An undefined bit may become anything, a NaN from arithmetic any NaN, and
  /// the address of a stack object its new address.
  bool agree(WordBits Old, WordBits New) const {
    return (Old.Value == New.Value && !New.Unknown) || agreeSomehow(Old, New);
  }
  /// Old, with every bit undefined that agree() may let change. Its bytes can
  /// then be compared one by one.
  WordBits loosened(WordBits Old) const;
  unsigned waveSize() const { return Before.program().WaveSize; }

private:
  bool agreeSomehow(WordBits Old, WordBits New) const;
  bool isRelocated(uint32_t Old, uint32_t New) const;
};

struct Difference {
  enum Kind : uint8_t {
    /// The second version shows something else.
    Certain,
    /// It shows an undefined bit where the first had a defined one.
    LosesDefinition,
    /// One of the events is not modelled, and the other may be its new form.
    Respelled,
    /// The run shows nothing either way.
    Incomparable,
  };
  Kind Is;
  /// The events, counted from 0.
  size_t Old, New;
  /// Such as "%1 in lane 3 is 0x00000001 before and 0x00000002 after".
  std::string What;
  /// How many events of each version had been compared by then.
  size_t OldCompared = 0, NewCompared = 0;
};

/// Says that Subject has one value before and another after.
Difference differentWords(size_t OldEvent, size_t NewEvent,
                          const Twine &Subject, WordBits Old, WordBits New);

} // namespace mirfix

#endif
