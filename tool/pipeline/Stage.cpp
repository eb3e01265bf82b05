#include "tool/pipeline/Stage.h"

#include "tool/mir/Parts.h"
#include "tool/support/Wire.h"

namespace mirfix {

bool StageInput::permits(StringRef Pass, StringRef Where, size_t Made) const {
  return (!Budget || Made < *Budget) &&
         (!Options.Permits ||
          Options.Permits(Pass, Origin.original(File.offsetOf(Where))));
}

std::string StageInput::printChanged(StringRef Pass,
                                     const FunctionText &Function,
                                     ArrayRef<TextEdit> Edits) const {
  EditList Own = Edits;
  for (TextEdit &Edit : Own)
    Edit.Offset -= File.offsetOf(Function.Text);
  return ("*** MIR Dump After " + Pass + " on " + Function.Name + " ***\n" +
          applyEdits(Function.Text, Own))
      .str();
}

template <typename T>
static void moveAppend(std::vector<T> &To, std::vector<T> More) {
  if (To.empty())
    To = std::move(More);
  else
    To.insert(To.end(), std::move_iterator(More.begin()),
              std::move_iterator(More.end()));
}

void append(PipelineResult &To, PipelineResult More) {
  moveAppend(To.Edits, std::move(More.Edits));
  moveAppend(To.Rewrites, std::move(More.Rewrites));
  To.Log += More.Log;
  if (To.Unsupported.empty())
    To.Unsupported = std::move(More.Unsupported);
}

Expected<PipelineResult> forEachPart(
    const StageInput &In,
    function_ref<Expected<PipelineResult>(ParsedFile &, size_t Made)> Work) {
  // A budget is spent in order, so then one process takes all the parts.
  size_t Made = 0;
  auto RunPart = [&](ParsedFile &Parsed) -> Expected<std::string> {
    if (Parsed.functions().size() == In.File.functions().size())
      Made = 0; // Reading in parts failed, and this is the second try.
    Expected<PipelineResult> Part = Work(Parsed, Made);
    if (!Part)
      return Part.takeError();
    Made += Part->Rewrites.size();
    return encode(std::move(*Part));
  };
  Expected<std::vector<std::string>> Parts =
      mapParts(In.File, In.Targets.front(), In.Budget ? 1 : In.Options.Jobs,
               RunPart, [&](const FunctionText &Function) {
                 return !In.Options.SkipsUnselected || In.isSelected(Function);
               });
  if (!Parts)
    return Parts.takeError();
  PipelineResult Result;
  for (const std::string &Part : *Parts)
    append(Result, decode<PipelineResult>(Part));
  return Result;
}

} // namespace mirfix
