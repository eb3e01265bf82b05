// Each step searches the changes that one reduction offers on the best text.

#include "tool/reduce/Reducer.h"

#include "tool/reduce/Candidates.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {
namespace {

/// In the first round, a reduction that the test keeps rejecting gives way to
/// the others, which may leave it far less to try in the next.
constexpr unsigned FirstRoundRejections = 16;

class Reducer {
public:
  Reducer(const MirFile &File, const GpuTarget &Target, Test &T,
          ReductionProgress &Progress, AcceptCandidate Save)
      : Path(File.path()), Target(Target), T(T), Progress(Progress), Save(Save),
        Best(File.text()) {}

  Expected<std::string> run(ArrayRef<Reduction> Extra);

private:
  Error runRound(ArrayRef<Reduction> Reductions, bool IsFirst);
  Error runStep(const Reduction &R, SearchOptions With);
  Error accept(StringRef Text);

  StringRef Path;
  const GpuTarget &Target;
  Test &T;
  ReductionProgress &Progress;
  AcceptCandidate Save;

  std::string Best;
  /// The texts that were the best before, so that no reduction undoes another.
  DenseSet<uint64_t> Superseded;
  /// Made from the text that was the best when the step began.
  std::optional<Candidates> Source;
};

Error Reducer::accept(StringRef Text) {
  if (Text == Best)
    return Error::success();
  Superseded.insert(xxh3_64bits(Best));
  Best = Text;
  Progress.setText(Best);
  return Save(Best);
}

Error Reducer::runStep(const Reduction &R, SearchOptions With) {
  if (!Source || Source->text() != Best)
    Source.emplace(Path, Best, Target);
  auto Build = [&](const BitVector &Changes) -> Expected<Candidate> {
    Progress.show(R.Name);
    Expected<Candidate> Text = Source->build(R, Changes);
    if (Text && *Text && Superseded.contains(xxh3_64bits(**Text)))
      return Candidate();
    return Text;
  };
  auto Accept = [&](StringRef Text) { return accept(Text); };
  if (Error Failure =
          searchChanges(Source->count(R), T, Build, Accept, With).takeError())
    return Failure;
  if (Source->text() != Best)
    Progress.log(R.Name);
  return Error::success();
}

Error Reducer::runRound(ArrayRef<Reduction> Reductions, bool IsFirst) {
  for (const Reduction &R : Reductions)
    if (Error Failure = runStep(
            R, IsFirst ? SearchOptions{R.FirstExpectation, FirstRoundRejections}
                       : SearchOptions{Expectation::MostChangesFail}))
      return Failure;
  return Error::success();
}

Expected<std::string> Reducer::run(ArrayRef<Reduction> Extra) {
  if (Error Failure = runRound(repeatedReductions(), /*IsFirst=*/true))
    return Failure;
  for (std::string Before; std::exchange(Before, Best) != Best;)
    if (Error Failure = runRound(repeatedReductions(), /*IsFirst=*/false))
      return Failure;
  // Live-ins may well bring back a text that was the best before.
  Superseded.clear();
  for (ArrayRef<Reduction> Once : {Extra, finalReductions()})
    if (Error Failure = runRound(Once, /*IsFirst=*/true))
      return Failure;
  return Best;
}

} // namespace

Expected<std::string> reduce(const MirFile &File, const GpuTarget &Target,
                             Test &T, ReductionProgress &Progress,
                             AcceptCandidate Save, ArrayRef<Reduction> Extra) {
  return Reducer(File, Target, T, Progress, Save).run(Extra);
}

} // namespace mirfix
