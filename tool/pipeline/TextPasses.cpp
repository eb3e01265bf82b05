// Runs one text pass, and is the gate for its rewrites.

#include "tool/pipeline/PassGroup.h"
#include "tool/support/Workers.h"
#include "tool/tidy/TextPass.h"

namespace mirfix {
namespace {

class TextRun : public TextRewriter {
public:
  TextRun(const GroupInput &In, StringRef Pass, Reading &Read)
      : In(In), Pass(Pass), Read(Read), Memory(std::exchange(Read.Memory, {})) {
  }

  const MirFile &file() const override { return In.File; }
  const GpuTarget &target() const override { return In.Targets.front(); }
  ArrayRef<GpuTarget> targets() const override { return In.Targets; }
  unsigned jobs() const override { return In.Options.Jobs; }
  bool isTested() const override { return In.Options.Tested; }
  bool isSelected(const FunctionText &Function) const override {
    return In.isSelected(Function);
  }

  void markInputRead(std::vector<MemoryFacts> &&Facts) override {
    Read = {true, std::move(Facts)};
  }
  ArrayRef<MemoryFacts> memoryFacts() const override { return Memory; }

  bool rewrite(StringRef Where, const Twine &What, EditList Edits) override {
    if (Edits.empty() || In.Off.touches(Edits) ||
        !In.permits(Pass, Where, Result.Rewrites.size()) ||
        (In.Options.Selects && any_of(Edits, [&](const TextEdit &Edit) {
           const FunctionText *Function = functionEditedBy(In.File, Edit);
           return Function && !isSelected(*Function);
         })))
      return false;
    append(Result, {std::move(Edits), {describe(Where, What)}});
    return true;
  }

  void note(StringRef Where, const Twine &Message) override {
    Result.Notes.push_back(describe(Where, Message));
  }

  PipelineResult Result;

private:
  Rewrite describe(StringRef Where, const Twine &What) const {
    size_t Offset = In.File.offsetOf(Where);
    const FunctionText *Function = In.File.functionAt(Offset);
    return {Pass.str(), What.str(), Function ? Function->Name : "", Offset};
  }

  const GroupInput &In;
  StringRef Pass;
  Reading &Read;
  std::vector<MemoryFacts> Memory;
};

} // namespace

Expected<PipelineResult> runTextPass(const GroupInput &In, const TextPass &Pass,
                                     Reading &Read) {
  auto IsSelected = [&](const FunctionText &F) { return In.isSelected(F); };
  if (In.Options.Selects && none_of(In.File.functions(), IsSelected))
    return PipelineResult();
  setActivity("running " + Pass.Help.Name);
  TextRun Run(In, Pass.Help.Name, Read);
  if (Error E = Pass.Run(Run))
    return E;
  // A rewrite may remove a whole, such as the IR section, after others have
  // edited its parts.
  dropCoveredEdits(Run.Result.Edits);
  if (In.Options.PrintChanged && !Run.Result.Edits.empty())
    Run.Result.Log =
        ("*** MIR Dump After " + Pass.Help.Name + " on " + In.File.path() +
         " ***\n" + applyEdits(In.File.text(), Run.Result.Edits))
            .str();
  return std::move(Run.Result);
}

} // namespace mirfix
