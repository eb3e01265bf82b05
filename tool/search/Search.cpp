// The search tries a stretch of changes at once. If that fails, it bisects down
// to the first change that the test rejects, and goes on after it.
//
// Often the test rejects only one cluster. So while bisecting, the search also
// tries all the changes after the failing stretch, until that fails once. This
// takes a few more runs, but on candidates that halve in size.

#include "tool/search/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {
namespace {

/// The state of a search. It is a value, so that a copy can look ahead.
class Cursor {
public:
  Cursor(unsigned Count, SearchOptions With)
      : Kept(Count), End(Count),
        TriesTail(With.Start == Expectation::MostChangesPass),
        Stride(TriesTail ? Count : 1), MaxRejections(With.MaxRejections) {}

  bool done() const { return Next == End || Rejections == MaxRejections; }
  const BitVector &kept() const { return Kept; }

  /// The changes to try next.
  BitVector trial() const {
    return isTailTrial() ? BitVector(Kept).set(*FailingEnd, End)
                         : BitVector(Kept).set(Next, stretchEnd());
  }

  void trialPassed() {
    assert(!done() && "there was no trial");
    Kept = trial();
    Rejections = 0;
    if (isTailTrial()) {
      End = *FailingEnd;
      return;
    }
    Next = stretchEnd();
    // Rejected changes are either close neighbours or far apart, so the stride
    // grows steeply: 1, 4, 32, 2048.
    uint64_t Grown = std::max<uint64_t>(4, uint64_t{2} * Stride * Stride);
    Stride = std::min<uint64_t>(Grown, End);
    skipRejected();
  }

  void trialFailed() {
    if (isTailTrial())
      TriesTail = false;
    else
      FailingEnd = stretchEnd();
    skipRejected();
  }

private:
  bool isTailTrial() const {
    constexpr unsigned ShortestTail = 4;
    return TriesTail && FailingEnd && End - *FailingEnd >= ShortestTail;
  }

  unsigned stretchEnd() const {
    return FailingEnd ? (Next + *FailingEnd) / 2 : std::min(Next + Stride, End);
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
  /// The changes that are undecided.
  unsigned Next = 0, End;
  /// While bisecting: the changes from Next up to here fail together.
  std::optional<unsigned> FailingEnd;
  bool TriesTail;
  unsigned Stride;
  /// How many changes just before Next were rejected.
  unsigned Rejections = 0;
  unsigned MaxRejections;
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
      Candidate Text;
      if (Error Failure = Build(At.trial()).moveInto(Text))
        return Failure;
      if (Text) {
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
