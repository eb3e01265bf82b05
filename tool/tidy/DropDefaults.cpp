// Removes what LLVM's parser would work out by itself. The searches, in
// defaults/, compare the text with the function that LLVM made of it.

#include "tool/mir/Parts.h"
#include "tool/tidy/TidyPasses.h"
#include "tool/tidy/defaults/Defaults.h"

namespace mirfix {

static Error dropDefaults(TextRewriter &R) {
  const MirFile &File = R.file();
  Preserve Keep = whatToPreserve(R);
  if (Keep == Preserve::Text)
    return Error::success();
  bool HasOtherTargets =
      R.targets().size() > 1 || !all_equal(runLineTargets(File.text()));

  auto SearchFunction = [&](const ParsedFunction &Function) {
    DefaultsSearch Search{File, Function, Keep, HasOtherTargets};
    MemoryFacts Memory;
    if (R.isSelected(Function.Text)) {
      findDefaultFields(Search);
      findDefaultRegisters(Search);
      findDefaultSuccessors(Search);
      Memory = findMemoryFacts(File, Function);
    }
    return std::pair(std::move(Search.Found), std::move(Memory));
  };
  auto Results = mapFunctions(File, R.target(), R.jobs(), SearchFunction);
  if (!Results)
    return Results.takeError();
  std::vector<MemoryFacts> Facts;
  for (auto &[Removals, Memory] : *Results) {
    for (Removal &Found : Removals)
      R.rewrite(File.text().substr(Found.Offset, 1), Found.What,
                std::move(Found.Edits));
    Facts.push_back(std::move(Memory));
  }
  // Functions of another version may have been passed over.
  if (Facts.size() != File.functions().size())
    Facts.clear();
  R.markInputRead(std::move(Facts));
  return Error::success();
}

const TextPass DropDefaultsPass = {
    {"drop-defaults", "Remove what LLVM's parser would work out by itself",
     R"(Removes each YAML field, `registers:` entry, successor list and branch
probability without which the parser reads the same function, up to the
numbering of registers. In a file with FileCheck lines the numbering stays too.
)",
     R"(name: f
legalized: false
isSSA: true
registers:
  - { id: 0, class: vgpr_32, preferred-register: '' }
frameInfo:
  stackSize: 0
  hasCalls: true
body: |
  bb.0:
    successors: %bb.1(0x80000000)
    %0:vgpr_32 = COPY $vgpr0

  bb.1:
    S_ENDPGM 0, implicit %0
)",
     R"(name: f
frameInfo:
  hasCalls: true
body: |
  bb.0:
    %0:vgpr_32 = COPY $vgpr0

  bb.1:
    S_ENDPGM 0, implicit %0
)"},
    dropDefaults};

} // namespace mirfix
