// Turns the names in -passes into stages.

#include "passes/PassTable.h"
#include "tool/pipeline/Stage.h"
#include "tool/support/Diagnostic.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static constexpr StringRef LLVMPrefix = "llvm:";

static const PassHelp None = {
    "none", "Only read and write",
    "Reads and verifies the file, and changes nothing.\n"};

std::vector<const PassHelp *> allPasses() {
  std::vector<const PassHelp *> All;
  for (const RewritePass *Pass : rewritePasses())
    All.push_back(&Pass->Help);
  for (const TextPass *Pass : textPasses())
    All.push_back(&Pass->Help);
  All.push_back(&None);
  return All;
}

static Error unknownPass(StringRef Name) {
  StringRef Bare = Name;
  bool WantsLLVM = Bare.consume_front(LLVMPrefix);
  std::string Best;
  unsigned BestDistance = std::max<unsigned>(2, Bare.size() / 3) + 1;
  auto Consider = [&](StringRef Prefix, StringRef Candidate) {
    // A name that was cut short is as good as a slip of one letter.
    unsigned Distance = Bare.edit_distance_insensitive(Candidate);
    if (Prefix.empty() && Bare.size() >= 3 && Candidate.contains(Bare))
      Distance = std::min(Distance, 1U);
    if (Distance < BestDistance &&
        (Prefix.empty() || isLLVMMachinePass(Candidate))) {
      Best = (Prefix + Candidate).str();
      BestDistance = Distance;
    }
  };
  for (const PassHelp *Pass : allPasses())
    Consider("", Pass->Name);
  for (StringRef Candidate : llvmPassNames())
    Consider(LLVMPrefix, Candidate);
  return usageError((WantsLLVM ? "LLVM has no machine function pass '" + Bare
                               : "unknown pass '" + Name) +
                    (Best.empty() ? "'; see --list-passes"
                                  : "'; did you mean '" + Best + "'?"));
}

Expected<const PassHelp *> findPass(StringRef Name) {
  for (const PassHelp *Pass : allPasses())
    if (Pass->Name == Name)
      return Pass;
  return unknownPass(Name);
}

static void addTextPass(Pipeline &Stages, const TextPass &Pass) {
  if (Pass.Run)
    Stages.push_back({.Text = &Pass});
  for (const TextPass *Member : Pass.Members)
    addTextPass(Stages, *Member);
}

/// Returns whether there is such a pass.
static bool addPass(Pipeline &Stages, StringRef Name) {
  // The last stage's list if it has this kind, or else a new stage's.
  auto ListOf = [&](auto Stage::*Kind) -> auto & {
    if (Stages.empty() || (Stages.back().*Kind).empty())
      Stages.emplace_back();
    return Stages.back().*Kind;
  };
  if (Name.consume_front(LLVMPrefix)) {
    ListOf(&Stage::LLVMPasses).push_back(Name.str());
    return isLLVMMachinePass(Name);
  }
  auto IsNamed = [&](const auto *Pass) { return Pass->Help.Name == Name; };
  if (const auto *Pass = find_if(rewritePasses(), IsNamed);
      Pass != rewritePasses().end()) {
    ListOf(&Stage::Rewrites).push_back(*Pass);
    return true;
  }
  if (const auto *Pass = find_if(textPasses(), IsNamed);
      Pass != textPasses().end()) {
    addTextPass(Stages, **Pass);
    return true;
  }
  return Name == None.Name;
}

Expected<Pipeline> parsePipeline(StringRef Passes) {
  SmallVector<StringRef> Names;
  Passes.split(Names, ',');
  Pipeline Stages;
  for (StringRef Name : Names) {
    Name = Name.trim();
    if (Name.empty())
      return usageError("a name is missing from the list of passes; 'none' "
                        "runs no pass");
    if (!addPass(Stages, Name))
      return unknownPass(Name);
  }
  return Stages;
}

} // namespace mirfix
