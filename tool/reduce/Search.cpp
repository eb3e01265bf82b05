// The search tries a stretch of changes at once. If that fails, it bisects down
// to the first change that the test rejects, and goes on after it.

#include "tool/reduce/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {
namespace {

/// The state of a search. It is a value, so that a copy can look ahead.
class Cursor {
public:
  Cursor(unsigned Count, SearchOptions With)
      : Kept(Count), Stride(With.Start == Outlook::MostChangesPass ? Count : 1),
        Patience(With.Patience) {}

  bool done() const { return Next == Kept.size() || Rejections == Patience; }
  const BitVector &kept() const { return Kept; }

  /// The changes to try next.
  BitVector trial() const { return BitVector(Kept).set(Next, trialEnd()); }

  void trialPassed() {
    unsigned End = trialEnd();
    Kept.set(Next, End);
    Next = End;
    Rejections = 0;
    // Rejected changes are either close neighbours or far apart, so the stride
    // grows steeply: 1, 4, 32, 2048.
    uint64_t Grown = std::max<uint64_t>(4, uint64_t{2} * Stride * Stride);
    Stride = std::min<uint64_t>(Grown, Kept.size());
    skipRejected();
  }

  void trialFailed() {
    FailingEnd = trialEnd();
    skipRejected();
  }

private:
  unsigned trialEnd() const {
    if (FailingEnd)
      return (Next + *FailingEnd) / 2;
    return std::min(Next + Stride, Kept.size());
  }

  void skipRejected() {
    if (FailingEnd != Next + 1)
      return;
    ++Next;
    ++Rejections;
    FailingEnd.reset();
    Stride = 1;
  }

  BitVector Kept;
  /// The first change that is undecided.
  unsigned Next = 0;
  /// While bisecting: the changes from Next up to here fail together.
  std::optional<unsigned> FailingEnd;
  unsigned Stride;
  /// How many changes just before Next were rejected.
  unsigned Rejections = 0;
  unsigned Patience;
};

} // namespace

Expected<BitVector> searchChanges(unsigned Count, Test &T, BuildCandidate Build,
                                  AcceptCandidate Accept, SearchOptions With) {
  Cursor At(Count, With);
  while (!At.done()) {
    // Parallel jobs get the trials that would follow if each one failed. The
    // first to pass wins, as it would have if they had run in turn.
    std::vector<Cursor> Trials;
    std::vector<std::string> Texts;
    for (; !At.done() && Texts.size() < T.jobs(); At.trialFailed()) {
      if (std::optional<std::string> Text = Build(At.trial())) {
        Trials.push_back(At);
        Texts.push_back(std::move(*Text));
      }
    }

    Expected<std::optional<size_t>> Winner =
        T.firstPassing(to_vector_of<StringRef>(Texts));
    if (!Winner)
      return Winner.takeError();
    if (!*Winner)
      continue;
    At = Trials[**Winner];
    At.trialPassed();
    if (Accept)
      if (Error Failure = Accept(Texts[**Winner]))
        return Failure;
  }
  return At.kept();
}

} // namespace mirfix
