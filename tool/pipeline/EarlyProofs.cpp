#include "tool/pipeline/EarlyProofs.h"

#include "tool/mir/ParserInput.h"
#include "tool/support/Workers.h"

namespace mirfix {

void proveEdits(const MirFile &File, const GpuTarget &Target,
                ArrayRef<EditedFunction> Functions, PipelineResult &Result) {
  // A part alone may not show which version it is for.
  if (Functions.empty() || File.version().isForeign())
    return;
  EditList ToPart = keepOnly(
      File,
      to_vector(map_range(Functions, std::mem_fn(&EditedFunction::Index))));
  append_range(ToPart, Result.Edits);
  sortEdits(ToPart);
  std::string Text = applyEdits(File.text(), ToPart);
  MirFile Part(File.path(), Text);
  std::optional<ParsedFile> Parsed =
      expectedToOptional(ParsedFile::parse(Part, Target));
  if (!Parsed || Parsed->functions().size() != Functions.size())
    return;

  for (auto [Old, New] : zip_equal(Functions, Parsed->functions())) {
    setActivity("validating function '" + New.Text.Name + "'");
    Verdict Found =
        validate(Old.Before, takeSnapshot(New.MF),
                 {.Method = ValidateMethod::Proof, .UsesSolver = false});
    if (Found.Is == Verdict::Proved)
      Result.Proved.push_back(New.Text.Name);
    else if (Found.IsUnprovable)
      Result.Unprovable.push_back(New.Text.Name);
  }
}

} // namespace mirfix
