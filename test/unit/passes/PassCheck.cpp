#include "test/unit/passes/PassCheck.h"

#include "test/unit/validate/CrossCheck.h"
#include "tool/pipeline/Pipeline.h"

#include "llvm/Support/Regex.h"

namespace mirfix {

/// The lines of a body without their indents.
static std::vector<std::string> linesOf(StringRef Body) {
  std::vector<std::string> Lines;
  for (StringRef Line : split(Body, '\n')) {
    std::string Text = Line.trim().str();
    if (size_t Short = Text.find(", ^"); Short != std::string::npos)
      Text.replace(Short, 3, ", implicit $exec");
    if (!Text.empty())
      Lines.push_back(Text);
  }
  return Lines;
}

/// The lines that define the inputs which Body names.
static std::vector<std::string> prologueFor(StringRef Body) {
  std::vector<std::string> Lines = {
      "liveins: $sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7, "
      "$vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7"};
  for (StringRef Input :
       {"%a:vgpr_32 = COPY $vgpr0", "%b:vgpr_32 = COPY $vgpr1",
        "%p:vreg_64 = COPY $vgpr2_vgpr3", "%s:sreg_32 = COPY $sgpr0",
        "%t:sreg_32 = COPY $sgpr1", "%m:sreg_64_xexec = COPY $sgpr2_sgpr3"})
    if (Regex((Input.take_front(2) + "[^a-z]").str()).match(Body))
      Lines.push_back(Input.str());
  return Lines;
}

static std::string fileFor(StringRef Body, StringRef Fields) {
  std::vector<std::string> Lines = linesOf(Body);
  if (!StringRef(Lines.front()).starts_with("bb."))
    Lines.insert(Lines.begin(), "bb.0:");
  auto Next = Lines.begin() + 1;
  Next += StringRef(*Next).starts_with("successors:") ? 1 : 0;
  std::vector<std::string> Prologue = prologueFor(Body);
  Lines.insert(Next, Prologue.begin(), Prologue.end());
  return mirWithBody(join(Lines, "\n"),
                     ("tracksRegLiveness: true\n" + Fields).str());
}

/// The body of a file from fileFor, in the form that a test writes it.
static std::string bodyOf(StringRef File, StringRef Input) {
  std::vector<std::string> Lines =
      linesOf(File.split("body: |\n").second.rsplit("...").first);
  for (const std::string &Added : prologueFor(Input))
    erase(Lines, Added);
  if (!Input.ltrim().starts_with("bb."))
    Lines.erase(Lines.begin());
  return join(Lines, "\n");
}

testing::AssertionResult PassCheck::turns(StringRef Before,
                                          StringRef After) const {
  auto Run = [&](const std::string &Text) {
    Expected<PipelineResult> Result =
        runPipeline(MirFile("test.mir", Text), cantFail(parsePipeline(Passes)),
                    {.Target = {.Flags = {.CPU = CPU.str()}}});
    if (!Result)
      throw std::runtime_error(toString(Result.takeError()) + "\n" + Text);
    return applyEdits(Text, Result->Edits);
  };
  std::string Input = fileFor(Before, Fields), Output = Run(Input);
  if (std::string Body = bodyOf(Output, Before);
      Body != join(linesOf(After), "\n"))
    return testing::AssertionFailure() << "the result is\n" << Body;
  if (Run(Output) != Output)
    return testing::AssertionFailure() << "a second run changes it";

  ParsedMir Old(Input, CPU), New(Output, CPU);
  Verdict Judged = CrossCheck(snapshotOf(Old, Old.function()),
                              snapshotOf(New, New.function()))
                       .ByRuns;
  if (!Judged.passes() && (Judged.Is == Verdict::Differs || WhyUnknown.empty()))
    return testing::AssertionFailure() << Judged.text();
  return testing::AssertionSuccess();
}

testing::AssertionResult PassCheck::operator()(StringRef Diff) const {
  std::string Before, After;
  for (StringRef Line : split(Diff, '\n')) {
    Line = Line.trim();
    bool Removed = Line.consume_front("-"), Added = Line.consume_front("+");
    if (!Added)
      Before += (Line + "\n").str();
    if (!Removed)
      After += (Line + "\n").str();
  }
  return turns(Before, After);
}

} // namespace mirfix
