// Finds the lanes in which a run breaks what the compiler takes for granted
// about memory: that lanes do not race, that accesses which are said not to
// alias do not, and that invariant memory stays as it is.

#ifndef MIRFIX_TOOL_VALIDATE_ASSUMPTIONS_H
#define MIRFIX_TOOL_VALIDATE_ASSUMPTIONS_H

#include "tool/interpreter/Wave.h"

namespace mirfix {

class Assumptions final : public Observer {
public:
  /// Invariant gets the words that invariant loads read, as in RunSettings. A
  /// pointer that comes from outside must not be into the first FrameBytes of
  /// the stack, unless it is to one of the function's objects.
  Assumptions(const Wave &Running, DenseSet<uint64_t> &Invariant,
              uint32_t FrameBytes)
      : Running(Running), Invariant(Invariant), FrameBytes(FrameBytes) {}

  /// Whether the lanes must agree on a VGPR that is copied to an SGPR, since
  /// si-fix-sgpr-copies may read just one of them.
  bool WantsUniformCopies = false;

  void beforeStep(const Executor &, const Step &Next) override;

  /// Without these lanes the run may keep the rules. Call it once the other
  /// version has added its invariant words.
  uint64_t brokenLanes() const;

private:
  /// The lanes in which one instruction has accessed the same bytes of a word,
  /// between two events that publish.
  struct Visit {
    uint32_t Rules;
    uint8_t Bytes;
    bool IsStore;
    uint64_t Epoch, Lanes;
  };

  void checkRange();
  void checkUniform(Slot Value);
  void checkFrame(const AccessRules &Rules, Place Where);
  void visit(uint64_t Word, Visit New);

  const Wave &Running;
  DenseSet<uint64_t> &Invariant;
  const uint32_t FrameBytes;
  DenseMap<uint64_t, SmallVector<Visit, 2>> Visits;
  /// The load of the step before, if it has a range.
  const step::Access *Ranged = nullptr;
  /// Of an element of 64 bits whose high word is still to be loaded.
  std::optional<Slot> LowWord;
  uint64_t Broken = 0;
};

} // namespace mirfix

#endif
