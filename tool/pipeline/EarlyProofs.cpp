#include "tool/pipeline/EarlyProofs.h"

#include "tool/mir/ParserInput.h"
#include "tool/support/Workers.h"

namespace mirfix {

std::vector<std::string> proveEdits(const MirFile &File,
                                    const GpuTarget &Target,
                                    ArrayRef<EditedFunction> Functions,
                                    ArrayRef<TextEdit> Edits) {
  // A part alone may not show which version it is for.
  if (Functions.empty() || File.version().isForeign())
    return {};
  EditList ToPart = keepOnly(
      File,
      to_vector(map_range(Functions, std::mem_fn(&EditedFunction::Index))));
  append_range(ToPart, Edits);
  sortEdits(ToPart);
  std::string Text = applyEdits(File.text(), ToPart);
  MirFile Part(File.path(), Text);
  std::optional<ParsedFile> Parsed =
      expectedToOptional(ParsedFile::parse(Part, Target));
  if (!Parsed || Parsed->functions().size() != Functions.size())
    return {};

  std::vector<std::string> Proved;
  for (auto [Old, New] : zip_equal(Functions, Parsed->functions())) {
    setActivity("validating function '" + New.Text.Name + "'");
    if (validate(Old.Before, takeSnapshot(New.MF),
                 {.Method = ValidateMethod::Proof, .UsesSolver = false})
            .Is == Verdict::Proved)
      Proved.push_back(New.Text.Name);
  }
  return Proved;
}

} // namespace mirfix
