// Turns the names in -passes into groups of passes.

#include "passes/PassTable.h"
#include "tool/pipeline/LLVMRegistry.h"
#include "tool/pipeline/Pipeline.h"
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
        (Prefix.empty() || createLLVMPass(Candidate))) {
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
                    (!Best.empty() ? "'; did you mean '" + Best + "'?"
                     : WantsLLVM   ? "'; see --explain=llvm:NAME"
                                   : "'; see --list-passes"));
}

bool isTidyPass(StringRef Name) {
  static const TextPass *const Tidy =
      *find_if(textPasses(), [](auto *P) { return P->Help.Name == "tidy"; });
  return any_of(Tidy->Members, [&](auto *P) { return P->Help.Name == Name; });
}

static void addTextPass(Pipeline &Groups, const TextPass &Pass) {
  if (Pass.Run)
    Groups.emplace_back(&Pass);
  for (const TextPass *Member : Pass.Members)
    addTextPass(Groups, *Member);
}

/// The last group if it is of this kind, or else a new one.
template <typename List> static List &lastGroup(Pipeline &Groups) {
  if (Groups.empty() || !std::holds_alternative<List>(Groups.back()))
    Groups.emplace_back(List());
  return std::get<List>(Groups.back());
}

/// Returns whether there is such a pass.
static bool addPass(Pipeline &Groups, StringRef Name, bool ForOtherLlc) {
  if (Name.consume_front(LLVMPrefix)) {
    lastGroup<LLVMPassList>(Groups).push_back(Name.str());
    return ForOtherLlc ? !Name.empty() : createLLVMPass(Name) != nullptr;
  }
  auto IsNamed = [&](const auto *Pass) { return Pass->Help.Name == Name; };
  if (const auto *Pass = find_if(rewritePasses(), IsNamed);
      Pass != rewritePasses().end()) {
    lastGroup<RewritePassList>(Groups).push_back(*Pass);
    return true;
  }
  if (const auto *Pass = find_if(textPasses(), IsNamed);
      Pass != textPasses().end()) {
    addTextPass(Groups, **Pass);
    return true;
  }
  return Name == None.Name;
}

Expected<Pipeline> parsePipeline(StringRef Passes, bool ForOtherLlc) {
  SmallVector<StringRef> Names;
  Passes.split(Names, ',');
  Pipeline Groups;
  for (StringRef Name : Names) {
    Name = Name.trim();
    if (Name.empty())
      return usageError("a name is missing from the list of passes; 'none' "
                        "runs no pass");
    if (!addPass(Groups, Name, ForOtherLlc))
      return unknownPass(Name);
  }
  return Groups;
}

std::string printLLVMPasses(ArrayRef<std::string> Names) {
  return LLVMPrefix.str() + join(Names, "," + LLVMPrefix.str());
}

std::string printPipeline(const Pipeline &Groups) {
  std::vector<std::string> Names;
  for (const PassGroup &Group : Groups)
    if (const auto *Ours = std::get_if<RewritePassList>(&Group))
      for (const RewritePass *Pass : *Ours)
        Names.emplace_back(Pass->Help.Name);
    else if (const auto *LLVMs = std::get_if<LLVMPassList>(&Group))
      Names.push_back(printLLVMPasses(*LLVMs));
    else
      Names.emplace_back(std::get<const TextPass *>(Group)->Help.Name);
  return Names.empty() ? std::string(None.Name) : join(Names, ",");
}

} // namespace mirfix
