#include "tool/blame/Calls.h"

#include "tool/support/Files.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/RunLines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"

namespace mirfix {

GpuTarget targetOf(const LlcFlags &Flags) {
  return runLineTargets("RUN: llc " + Flags.text()).front();
}

namespace {

class CallFinder {
public:
  CallFinder(const BlameInput &From, const TargetChoice &Choice);

  /// Returns why there is nothing to call, if so.
  std::string add(LlcFlags Flags, const GpuTarget &Fallback, Position Where);
  void addRunLines();
  GpuTarget fallbackTarget() const;

  LlcCalls Found;

private:
  std::string addRunLine(const ShellCommand &Command, bool FollowsAnother);
  void note(Position Where, const Twine &Message) {
    Found.Notes.push_back(
        {Severity::Note, Input.Path.str(), Where, Message.str()});
  }

  LlcInput Input;
  MirFile File;
  const TargetChoice &Choice;
  std::string ModuleTriple;
  bool NamesGpu;
};

} // namespace

CallFinder::CallFinder(const BlameInput &From, const TargetChoice &Choice)
    : Input(From.forLlc()), File(Input.Path, From.text()), Choice(Choice),
      NamesGpu(Input.Bytes.contains("\"target-cpu\"")) {
  if (isBitcodeFile(Input.Bytes))
    ModuleTriple =
        expectedToOptional(getBitcodeTargetTriple({Input.Bytes, Input.Path}))
            .value_or("");
  else
    ModuleTriple =
        findStringValue(Input.IsMir ? File.ir() : File.text(), "target triple");
}

/// For flags that do not come from a RUN line.
GpuTarget CallFinder::fallbackTarget() const {
  for (const GpuTarget &Target : runLineTargets(File.text()))
    if (Target.isAmdgcn() || Target.Triple.empty())
      return Target;
  // As elsewhere, gfx900 is the GPU of a text that names none.
  if (NamesGpu || isBitcodeFile(Input.Bytes))
    return {};
  return {"", Choice.Defaults.CPU.empty() ? "gfx900" : Choice.Defaults.CPU,
          Choice.Defaults.Features};
}

static bool hasFlag(const FunctionText &Function, StringRef Key) {
  const Field *Found = Function.field(Key);
  return Found && Found->asBool() == true;
}

/// llc would select the IR section's code again. Where the MIR shows how far it
/// has come, this gives the flags that go on from there.
static std::optional<LlcFlags> resumeFlags(const MirFile &File,
                                           const LlcFlags &Flags) {
  if (File.functions().empty())
    return std::nullopt;
  const FunctionText &First = File.functions().front();
  bool IsGeneric = false, IsSsa = true;
  StringSet<> Defined;
  for (const auto &[Kind, Text] : splitStatements(First.Body)) {
    if (Kind != Statement::Instruction)
      continue;
    InstrText Parts = splitInstruction(Text);
    IsGeneric |= Parts.Opcode.starts_with("G_");
    for (StringRef Def : ArrayRef(Parts.Operands).take_front(Parts.NumDefs))
      if (std::optional<Reference> Register = findVirtualRegister(Def))
        IsSsa &= Defined.insert(Register->Id).second;
  }
  if (IsGeneric)
    return Flags.with("global-isel")
        .with("start-after", hasFlag(First, "regBankSelected")
                                 ? "amdgpu-regbank-combiner"
                             : hasFlag(First, "legalized") ? "legalizer"
                                                           : "irtranslator");
  if (const Field *Stated = First.field("isSSA"))
    IsSsa = Stated->asBool() == true;
  if (!IsSsa || Defined.empty())
    return std::nullopt;
  return Flags.with("start-after", "finalize-isel");
}

std::string CallFinder::add(LlcFlags Flags, const GpuTarget &Fallback,
                            Position Where) {
  GpuTarget Target = targetOf(Flags), Written = Target;
  if (Target.CPU.empty()) {
    Target.CPU = Fallback.CPU;
    if (Target.Features.empty())
      Target.Features = Fallback.Features;
  }
  for (StringRef Triple :
       {StringRef(ModuleTriple), StringRef(Fallback.Triple),
        StringRef(Choice.Defaults.Triple), StringRef("amdgcn-amd-amdhsa")})
    if (Target.Triple.empty())
      Target.Triple = Triple;
  if (!Target.isAmdgcn() && Choice.Flags.Triple.empty())
    return "it is for " + Target.Triple + ", not amdgcn";
  for (auto Part : {&GpuTarget::Triple, &GpuTarget::CPU, &GpuTarget::Features})
    if (!(Choice.Flags.*Part).empty())
      Target.*Part = Choice.Flags.*Part;
  if (!Target.CPU.empty() && !isKnownGpu(Target.CPU))
    return "'" + Target.CPU + "' is not a GPU that gcn-mirfix knows";
  // A triple that names the GPU stays as it is written.
  if (Target != Written || !Flags.has("mtriple"))
    Flags = Flags.withTarget(Target);

  if (Flags.value("run-pass") == "none")
    return "it runs no pass";
  if (Flags.isOn("enable-new-pm") && Flags.listingFlag().empty())
    return "the new pass manager does not list its passes";
  if (Input.IsMir && Flags.listingFlag().empty() && !Flags.startsLate()) {
    std::optional<LlcFlags> Resumed = resumeFlags(File, Flags);
    if (!Resumed)
      return "this MIR needs -run-pass, -start-before or -start-after";
    Flags = *Resumed;
    note(Where, "going on from this MIR with -start-after=" +
                    Flags.value("start-after"));
  }
  if (!is_contained(Found.Calls, Flags))
    Found.Calls.push_back(std::move(Flags));
  return "";
}

std::string CallFinder::addRunLine(const ShellCommand &Command,
                                   bool FollowsAnother) {
  ArrayRef<std::string> Words = Command.Words;
  ArrayRef<std::string> Call = Words.drop_until([](const std::string &Word) {
    return ShellCommand{"", {Word}}.runs("llc");
  });
  if (is_contained(Words.drop_back(Call.size()), "not"))
    return "llc is meant to fail";
  std::vector<std::string> Files;
  LlcFlags Flags(Call.drop_front(), Files);
  erase(Files, "-");
  if (Files.empty() ? FollowsAnother : count(Files, "%s") == 0)
    return "llc gets another input than this file";

  Position Where = File.positionOf(Command.Place);
  bool ListsPasses = !Flags.listingFlag().empty();
  std::vector<std::string> Dropped = Flags.dropUnsafe();
  if (ListsPasses && Flags.listingFlag().empty())
    return "its passes write files";
  if (!Dropped.empty())
    note(Where, "llc does not get " + join(Dropped, " ") +
                    ", which might load code or write a file; flags after -- "
                    "are passed as they are");
  return add(std::move(Flags), {}, Where);
}

void CallFinder::addRunLines() {
  const char *LastPlace = nullptr;
  for (const ShellCommand &Command : runCommands(File.text())) {
    bool FollowsAnother =
        std::exchange(LastPlace, Command.Place.data()) == Command.Place.data();
    if (Command.runs("llc"))
      if (std::string Cause = addRunLine(Command, FollowsAnother);
          !Cause.empty())
        note(File.positionOf(Command.Place), "skipped this RUN line: " + Cause);
  }
}

Expected<LlcCalls> findCalls(const BlameInput &Input,
                             const std::optional<LlcFlags> &Given,
                             const TargetChoice &Choice) {
  CallFinder Finder(Input, Choice);
  if (!Given && !runCommands(Input.text()).empty()) {
    Finder.addRunLines();
    return std::move(Finder.Found);
  }
  std::string Cause =
      Finder.add(Given.value_or(LlcFlags()), Finder.fallbackTarget(), {});
  if (!Cause.empty())
    return errorIn(Input.forLlc().Path, "cannot compile: " + Cause);
  return std::move(Finder.Found);
}

} // namespace mirfix
