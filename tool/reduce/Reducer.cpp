// Each step searches the changes that one reduction offers on the best text.

#include "tool/reduce/Reducer.h"

#include "tool/reduce/Candidates.h"
#include "tool/syntax/BodyText.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {
namespace {

/// In the first round, a reduction that the test keeps rejecting gives way to
/// the others, which may leave it far less to try in the next.
constexpr unsigned FirstRoundRejections = 16;

/// The most instructions that a reader takes in at a glance.
constexpr size_t ShortTest = 10;

/// GlobalISel's stand-ins are undefined values too, but they have no other
/// spelling, and become live-ins in the end.
size_t countUndefined(StringRef Text) {
  size_t Count = 0;
  MirFile File("", Text);
  for (const FunctionText &Function : File.functions())
    for (const auto &[Kind, Line] : splitStatements(Function.Body)) {
      if (Kind != Statement::Instruction)
        continue;
      InstrText Parts = splitInstruction(Line);
      Count += Parts.Opcode == "IMPLICIT_DEF";
      for (StringRef Operand : drop_begin(Parts.Operands, Parts.NumDefs))
        Count +=
            Operand.contains("undef ") && !Operand.contains("implicit-def");
    }
  return Count;
}

class Reducer {
public:
  Reducer(const MirFile &File, const GpuTarget &Target, Test &T,
          ReductionProgress &Progress, AcceptCandidate Save)
      : Path(File.path()), Target(Target), T(T), Progress(Progress), Save(Save),
        Best(File.text()) {}

  Expected<std::string> run(ReductionGoal Goal);

private:
  Error runRounds(bool IsFirst);
  Error makeReviewable();
  Error shortenWithUndefined();
  Error runRound(ArrayRef<Reduction> Reductions, bool IsFirst);
  Error runStep(const Reduction &R, SearchOptions With);
  Error accept(StringRef Text);

  StringRef Path;
  const GpuTarget &Target;
  Test &T;
  ReductionProgress &Progress;
  AcceptCandidate Save;

  std::string Best;
  bool AddsNoUndefined = false;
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
  size_t Undefined = AddsNoUndefined ? countUndefined(Best) : 0;
  auto Build = [&](const BitVector &Changes) -> Expected<Candidate> {
    Progress.show(R.Name);
    Expected<Candidate> Text = Source->build(R, Changes);
    if (Text && *Text &&
        (Superseded.contains(xxh3_64bits(**Text)) ||
         (AddsNoUndefined && countUndefined(**Text) > Undefined)))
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

Error Reducer::runRounds(bool IsFirst) {
  if (IsFirst)
    if (Error Failure = runRound(repeatedReductions(), /*IsFirst=*/true))
      return Failure;
  for (std::string Before; std::exchange(Before, Best) != Best;)
    if (Error Failure = runRound(repeatedReductions(), /*IsFirst=*/false))
      return Failure;
  return Error::success();
}

Error Reducer::makeReviewable() {
  // Live-ins may well bring back a text that was the best before.
  Superseded.clear();
  return runRound(reviewReductions(), /*IsFirst=*/true);
}

Error Reducer::shortenWithUndefined() {
  std::string Defined = Best;
  AddsNoUndefined = false;
  if (Error Failure = runRounds(/*IsFirst=*/false))
    return Failure;
  if (Error Failure = makeReviewable())
    return Failure;
  return Progress.instructions() <= ShortTest ? Error::success()
                                              : accept(Defined);
}

Expected<std::string> Reducer::run(ReductionGoal Goal) {
  AddsNoUndefined = Goal == ReductionGoal::Reviewable;
  if (Error Failure = runRounds(/*IsFirst=*/true))
    return Failure;
  if (Goal == ReductionGoal::Reviewable) {
    if (Error Failure = makeReviewable())
      return Failure;
    if (Progress.instructions() > ShortTest)
      if (Error Failure = shortenWithUndefined())
        return Failure;
  }
  if (Error Failure = runRound(finalReductions(), /*IsFirst=*/true))
    return Failure;
  return Best;
}

} // namespace

Expected<std::string> reduce(const MirFile &File, const GpuTarget &Target,
                             Test &T, ReductionProgress &Progress,
                             AcceptCandidate Save, ReductionGoal Goal) {
  return Reducer(File, Target, T, Progress, Save).run(Goal);
}

} // namespace mirfix
