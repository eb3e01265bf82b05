// Nothing here knows the order of llc's passes, which a patch may change. Each
// way to stop is checked against the list that llc gives for it.

#include "tool/pipeline/LlcPipeline.h"

#include "tool/pipeline/LLVMRegistry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {

static constexpr StringLiteral InsertWaits = "si-insert-waitcnts";

std::string LlcPass::spelling() const {
  return Instance ? Name + "," + utostr(Instance) : Name;
}

static bool changesNoCode(StringRef Name) {
  // LLVM does not mark these as analyses, or has them in other versions only.
  static constexpr StringRef Unmarked[] = {"DummyCGSCCPass",
                                           "amdgpu-resource-usage",
                                           "cseinfo",
                                           "gisel-known-bits",
                                           "livedebugvars",
                                           "liveintervals",
                                           "liveregmatrix",
                                           "livestacks",
                                           "machineverifier",
                                           "machinemoduleinfo",
                                           "mir-printer",
                                           "slotindexes",
                                           "stack-frame-layout",
                                           "targetpassconfig",
                                           "verify",
                                           "virtregmap",
                                           "amdgpu-asm-printer",
                                           "lcssa-verification"};
  return is_contained(Unmarked, Name) || isLLVMAnalysis(Name);
}

static std::vector<std::string> withoutAnalyses(ArrayRef<std::string> Listing) {
  std::vector<std::string> Names = Listing;
  erase_if(Names, changesNoCode);
  return Names;
}

static bool makesMachineCode(StringRef Name) {
  return Name == "irtranslator" || Name == "amdgpu-isel";
}

Expected<std::vector<std::string>> listPassesOf(const Llc &Compiler,
                                                const LlcFlags &Flags) {
  static auto &Known = *new StringMap<std::vector<std::string>>;
  std::string Key = Compiler.path().str() + " " + Flags.text();
  if (!Known.contains(Key)) {
    Expected<LlcRun> Run = Compiler.run(withListing(Flags), {});
    if (!Run)
      return Run.takeError();
    if (Run->timedOut() && Run->Listing.empty())
      return Compiler.failure(*Run, {});
    Known[Key] = std::move(Run->Listing);
  }
  return Known[Key];
}

LlcPipeline LlcPipeline::ofList(const LlcFlags &Flags) {
  LlcPipeline Result = {Flags};
  for (std::string &Name : splitPassList(Flags.value(Flags.listingFlag())))
    if (Name != "none")
      Result.Passes.push_back({std::move(Name)});
  return Result;
}

Expected<LlcPipeline> LlcPipeline::ofListing(const Llc &Compiler,
                                             const LlcFlags &Flags,
                                             ArrayRef<std::string> Listing) {
  std::vector<std::string> Whole = Listing, Rest = Listing;
  if (Flags.startsLate()) {
    if (Error E = listPassesOf(Compiler, Flags.withoutPasses()).moveInto(Whole))
      return E;
    if (Flags.stopsEarly())
      if (Error E = listPassesOf(Compiler, Flags.withoutStop()).moveInto(Rest))
        return E;
  }
  LlcPipeline Result = {Flags};
  Result.StartsWithWaits = count(Whole, InsertWaits) > count(Rest, InsertWaits);

  StringMap<unsigned> Seen;
  for (const std::string &Name : withoutAnalyses(Listing)) {
    unsigned Skipped = std::max(count(Whole, Name) - count(Rest, Name), 0L);
    Result.Passes.push_back({Name, Skipped + Seen[Name]++});
  }
  ArrayRef<std::string> OnMachineCode =
      ArrayRef(Whole).drop_until(makesMachineCode);
  Result.LastIRStage = find_if(Result.Passes,
                               [&](const LlcPass &Pass) {
                                 return is_contained(OnMachineCode, Pass.Name);
                               }) -
                       Result.Passes.begin();
  return Result;
}

std::optional<size_t> LlcPipeline::stageAfter(StringRef Name) const {
  for (auto [Index, Pass] : enumerate(Passes))
    if (Pass.Name == Name)
      return Index + 1;
  return std::nullopt;
}

std::optional<bool> LlcPipeline::hasWaits(size_t Stage) const {
  std::optional<size_t> First = stageAfter(InsertWaits);
  return First && *First <= Stage ? true : StartsWithWaits;
}

Expected<std::optional<LlcFlags>> LlcPipeline::flagsFor(const Llc &Compiler,
                                                        size_t Stage) const {
  assert(Stage <= lastStage() && "there is no such stage");
  LlcFlags Base = Flags.without({"filetype"});
  if (Stage == 0)
    return Base.withoutPasses().with("run-pass", "none");
  ArrayRef<LlcPass> Done = ArrayRef(Passes).take_front(Stage);
  if (StringRef List = Flags.listingFlag(); !List.empty())
    return Base.with(List,
                     join(map_range(Done, std::mem_fn(&LlcPass::Name)), ","));
  if (Stage == lastStage() && Flags.stopsEarly())
    return Base;

  // llc verifies the selected code even if it is to stop before that is valid.
  if (stageAfter("amdgpu-isel") && Stage < stageAfter("finalize-isel"))
    Base = Base.without({"verify-machineinstrs"});
  const LlcPass &Last = Done.back();
  LlcFlags After = Base.withoutStop().with("stop-after", Last.spelling());
  if (Stage == lastStage() || Last.Name == "irtranslator")
    return After;

  // -stop-after also runs the passes that the target inserts behind that one.
  size_t Runs =
      count_if(Done, [&](const LlcPass &P) { return P.Name == Last.Name; });
  for (const LlcFlags &Way :
       {After,
        Base.withoutStop().with("stop-before", Passes[Stage].spelling())}) {
    Expected<std::vector<std::string>> Listing = listPassesOf(Compiler, Way);
    if (!Listing)
      return Listing.takeError();
    std::vector<std::string> Names = withoutAnalyses(*Listing);
    if (Names.empty() ||
        (Names.back() == Last.Name && size_t(count(Names, Last.Name)) == Runs))
      return Way;
  }
  return std::nullopt;
}

} // namespace mirfix
