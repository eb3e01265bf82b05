#include "tool/pipeline/PassGroup.h"

#include "tool/mir/Parts.h"

namespace mirfix {

bool GroupInput::permits(StringRef Pass, StringRef Where, size_t Made) const {
  return (!Budget || Made < *Budget) &&
         (!Options.Permits ||
          Options.Permits(Pass, Origin.original(File.offsetOf(Where))));
}

std::string GroupInput::printChanged(StringRef Pass,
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
  if (To.capacity() == 0)
    To = std::move(More);
  else
    To.insert(To.end(), std::move_iterator(More.begin()),
              std::move_iterator(More.end()));
}

void append(PipelineResult &To, PipelineResult More) {
  moveAppend(To.Edits, std::move(More.Edits));
  moveAppend(To.Rewrites, std::move(More.Rewrites));
  moveAppend(To.Notes, std::move(More.Notes));
  moveAppend(To.Proved, std::move(More.Proved));
  moveAppend(To.Unprovable, std::move(More.Unprovable));
  To.Log += More.Log;
  if (To.Unsupported.empty()) {
    To.Unsupported = std::move(More.Unsupported);
    To.OtherGpu = std::move(More.OtherGpu);
  }
}

const FunctionText *functionEditedBy(const MirFile &File,
                                     const TextEdit &Edit) {
  if (Edit.Length == 0 && Edit.Offset != 0)
    if (const FunctionText *Before = File.functionAt(Edit.Offset - 1))
      return Before;
  return File.functionAt(Edit.Offset);
}

void dropEditsOf(const MirFile &File, const StringSet<> &Names,
                 EditList &Edits) {
  erase_if(Edits, [&](const TextEdit &Edit) {
    const FunctionText *Function = functionEditedBy(File, Edit);
    return Function && Names.contains(Function->Name);
  });
}

Expected<PipelineResult> forEachPart(
    const GroupInput &In,
    function_ref<Expected<PipelineResult>(ParsedFile &, size_t Made)> Work) {
  // A budget is spent in order, so then one process takes all the parts.
  size_t Made = 0;
  auto RunPart = [&](ParsedFile &Parsed) {
    if (Parsed.functions().size() == In.File.functions().size())
      Made = 0; // Reading in parts failed, and this is the second try.
    Expected<PipelineResult> Part = Work(Parsed, Made);
    if (Part)
      Made += Part->Rewrites.size();
    return Part;
  };
  Expected<std::vector<PipelineResult>> Parts =
      mapParts(In.File, In.Targets.front(), In.Budget ? 1 : In.Options.Jobs,
               RunPart, [&](const FunctionText &Function) {
                 return !In.Options.SkipsUnselected || In.isSelected(Function);
               });
  if (!Parts)
    return Parts.takeError();
  // These lists can be larger than the file, so they should not grow by
  // copying.
  size_t NumEdits = 0, NumRewrites = 0;
  for (const PipelineResult &Part : *Parts) {
    NumEdits += Part.Edits.size();
    NumRewrites += Part.Rewrites.size();
  }
  PipelineResult Result;
  Result.Edits.reserve(NumEdits);
  Result.Rewrites.reserve(NumRewrites);
  for (PipelineResult &Part : *Parts)
    append(Result, std::move(Part));
  return Result;
}

} // namespace mirfix
