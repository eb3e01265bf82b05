// Applies a reduction, writes the changes into the text, and checks the result.

#include "tool/reduce/Candidates.h"

#include "tool/mir/FunctionWriter.h"
#include "tool/mir/Repair.h"
#include "tool/pipeline/LlcFlags.h"
#include "tool/reduce/Mend.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"
#include "tool/syntax/OffRegions.h"
#include "tool/tidy/TextPass.h"

namespace mirfix {
namespace {

/// Lets the oracle decide on each rewrite of a text pass.
class OracleRewriter : public TextRewriter {
public:
  OracleRewriter(const MirFile &File, const GpuTarget &Target, Oracle &O)
      : File(File), Target(Target), O(O) {}

  const MirFile &file() const override { return File; }
  const GpuTarget &target() const override { return Target; }
  unsigned jobs() const override { return 1; }
  bool isTested() const override { return true; }
  bool isSelected(const FunctionText &) const override { return true; }
  bool rewrite(StringRef, const Twine &, EditList Rewrite) override {
    if (!O.agrees())
      return false;
    append_range(Edits, Rewrite);
    return true;
  }

  EditList Edits;

private:
  const MirFile &File;
  const GpuTarget &Target;
  Oracle &O;
};

} // namespace

bool needsRepair(const MirFile &File) {
  return any_of(File.functions(), [&](const FunctionText &Function) {
    return !findRepairs(File, Function).empty();
  });
}

Expected<EditList> Candidates::changeFunctions(FunctionReduction &Change,
                                               Oracle &O) const {
  EditList Edits;
  for (const ParsedFunction &Function : Parsed->functions()) {
    SourceMap Source(File, Function);
    FunctionWriter Writer(*Parsed, Function, Source);
    Mender Mending(Function.MF);
    unsigned AgreedBefore = O.agreements();
    Change(Function.MF, O);
    if (O.agreements() == AgreedBefore)
      continue;
    Mending.mend();
    adoptInferredProperties(Function);
    Expected<EditList> Written = Writer.edits();
    if (!Written)
      return Written.takeError();
    append_range(Edits, *Written);
  }
  return Edits;
}

Expected<EditList> Candidates::apply(const Reduction &R, Oracle &O) const {
  if (auto *const *OfText = std::get_if<TextReduction *>(&R.Run))
    return (*OfText)(File, O);
  if (auto *const *OfFunction = std::get_if<FunctionReduction *>(&R.Run))
    return changeFunctions(**OfFunction, O);
  OracleRewriter Rewriter(File, Target, O);
  if (Error Failure = std::get<const TextPass *>(R.Run)->Run(Rewriter))
    return Failure;
  return std::move(Rewriter.Edits);
}

Candidate Candidates::finish(EditList Edits) const {
  // A reduction may remove a whole and its parts at once.
  dropCoveredEdits(Edits);
  std::string New = applyEdits(Text, Edits);
  if (New == Text)
    return New;
  if (OffRegions(File).touches(Edits) ||
      StringRef(New).count("RUN:") < text().count("RUN:"))
    return std::nullopt;

  // A reproducer must go on saying which GPU it is for.
  if (findTargets(MirFile(File.path(), New)) != findTargets(File)) {
    if (!runLineTargets(Text).empty())
      return std::nullopt;
    New.insert(New.size() - withoutByteOrderMark(New).size(),
               "# RUN: llc " + quoteForLit(LlcFlags(Target).words()) +
                   " -run-pass=none -o - %s" + File.newline().str());
  }

  MirFile NewFile(File.path(), New);
  if (NewFile.functions().empty() ||
      (needsRepair(NewFile) && !needsRepair(File)))
    return std::nullopt;
  std::optional<ParsedFile> Read =
      expectedToOptional(ParsedFile::parse(NewFile, Target));
  if (!Read)
    return std::nullopt;
  // The process is about to end.
  Read->abandon();
  return New;
}

unsigned Candidates::count(const Reduction &R) {
  auto *const *OfFunction = std::get_if<FunctionReduction *>(&R.Run);
  if (!OfFunction) {
    // One change to a text may open the way to more.
    Oracle Willing;
    consumeError(apply(R, Willing).takeError());
    return Willing.questions();
  }
  if (!Parsed)
    Parsed = cantFail(ParsedFile::parse(File, Target));
  BitVector None;
  Oracle Refusing(None);
  for (const ParsedFunction &Function : Parsed->functions())
    (*OfFunction)(Function.MF, Refusing);
  return Refusing.questions();
}

Expected<Candidate> Candidates::build(const Reduction &R,
                                      const BitVector &Changes) {
  auto Build = [&]() -> Candidate {
    Oracle O(Changes);
    std::optional<EditList> Edits = expectedToOptional(apply(R, O));
    return Edits ? finish(std::move(*Edits)) : std::nullopt;
  };
  Expected<Candidate> Built = runIsolated(File.path(), Build);
  if (Built)
    return Built;
  Diagnostic Failure = toDiagnostic(Built.takeError());
  if (isLackOfMemory(Failure.Message))
    return toError(std::move(Failure));
  // A crash in LLVM only means that there is no such candidate.
  return Candidate();
}

} // namespace mirfix
