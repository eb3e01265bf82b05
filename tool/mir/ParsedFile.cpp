#include "tool/mir/ParsedFile.h"

#include "passes/isa/Gpu.h"
#include "tool/mir/IRVerifier.h"
#include "tool/mir/ShortcutRun.h"
#include "tool/mir/SourceMap.h"
#include "tool/mir/Translation.h"
#include "tool/mir/Verifier.h"
#include "tool/support/Diagnostic.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/SourceMgr.h"

namespace mirfix {

struct ParsedFile::State {
  Error verify(const ParsedFunction &Function) const;
  Error collectFunctions();

  const MirFile &File;
  ParserInput Input;
  ParserRun::Pointer Run;
  std::vector<ParsedFunction> Functions;
  StringMap<unsigned> IndexOfName;
  std::optional<DenseMap<unsigned, unsigned>> MetadataNumbers;
};

Error ParsedFile::State::verify(const ParsedFunction &Function) const {
  if (!isVerificationDeferred(Function.Text))
    return Error::success();
  Function.MF.getProperties().resetFailedISel();
  std::optional<VerifierError> Fault = verifyFunction(Function.MF);
  if (!Fault)
    return Error::success();
  SourceMap Source(File, Function);
  StringRef Place = Function.Text.place();
  if (Fault->Instr)
    Place = Source.textOf(*Fault->Instr);
  else if (const auto *Block =
               Fault->Block ? Source.find(*Fault->Block) : nullptr)
    Place = Block->Label;
  return File.errorAt(Place,
                      "function '" + Function.Text.Name +
                          "' fails the machine verifier: " + Fault->Cause);
}

Error ParsedFile::State::collectFunctions() {
  for (auto [Index, HalfVcc] : zip_equal(Input.Only, Input.HalfVcc)) {
    const FunctionText &Text = File.functions()[Index];
    MachineFunction *MF = Run->find(Text.Name);
    assert(MF && "the run would have failed");
    if (HalfVcc && !Gpu(MF->getSubtarget()).isWave32())
      return File.errorAt(*HalfVcc, "in wave64 this operand must be '$vcc'");
    if (Input.Version.isForeign())
      finishTranslation(Input.Version, Text, *MF);
    IndexOfName[Text.Name] = Functions.size();
    Functions.push_back({Text, *MF});
    if (Error E = verify(Functions.back()))
      return E;
  }
  return Error::success();
}

Expected<ParsedFile> ParsedFile::parse(const MirFile &File,
                                       const GpuTarget &Target) {
  return parse(File, Target, to_vector(seq<unsigned>(File.functions().size())));
}

Expected<ParsedFile> ParsedFile::parse(const MirFile &File,
                                       const GpuTarget &Target,
                                       ArrayRef<unsigned> Only) {
  if (!Target.isAmdgcn())
    return errorIn(File.path(),
                   "the target is '" + Target.Triple + "', not amdgcn");
  bool IsForeign = File.version().isForeign();
  Expected<ParserInput> Input = prepareParserInput(
      File, Only, IsForeign ? Translate::Everything : Translate::AsmClasses);
  if (!Input)
    return Input.takeError();
  Expected<ParsedFile> Parsed = read(File, Target, *Input);
  if (Parsed || IsForeign)
    return Parsed;

  // A file that was written by hand may show no sign of its version, or have a
  // comment on inline assembly that is out of date.
  ParserInput Translated =
      cantFail(prepareParserInput(File, Only, Translate::Everything));
  if (Translated.Edits != Input->Edits) {
    consumeError(Parsed.takeError());
    Parsed = read(File, Target, Translated);
    if (Parsed)
      return Parsed;
  }
  ParserInput Plain =
      cantFail(prepareParserInput(File, Only, Translate::Nothing));
  if (Plain.Edits == Input->Edits)
    return Parsed;
  consumeError(Parsed.takeError());
  return read(File, Target, Plain);
}

Expected<ParsedFile> ParsedFile::read(const MirFile &File,
                                      const GpuTarget &Target,
                                      const ParserInput &Input) {
  Expected<ParserRun::Pointer> Run =
      runParserWithShortcuts(File, Target, Input);
  if (!Run)
    return Run.takeError();
  std::unique_ptr<State> S(new State{File, Input, std::move(*Run)});
  // Another version has other rules for IR.
  if (!File.ir().empty() && !Input.Version.isForeign() &&
      !S->Run->hasVerifiedIR())
    if (Error E = verifyIR(File, S->Run->module()))
      return E;
  if (Error E = S->collectFunctions())
    return E;
  return ParsedFile(std::move(S));
}

ParsedFile::ParsedFile(std::unique_ptr<State> S) : S(std::move(S)) {}
ParsedFile::ParsedFile(ParsedFile &&) noexcept = default;
ParsedFile &ParsedFile::operator=(ParsedFile &&) noexcept = default;
ParsedFile::~ParsedFile() = default;

const MirFile &ParsedFile::file() const { return S->File; }
ArrayRef<ParsedFunction> ParsedFile::functions() const { return S->Functions; }
Module &ParsedFile::module() const { return S->Run->module(); }
MachineModuleInfo &ParsedFile::moduleInfo() const {
  return S->Run->moduleInfo();
}
Pass *ParsedFile::moduleInfoPass() const { return S->Run->moduleInfoPass(); }
StringRef ParsedFile::reportedError() const { return S->Run->reportedError(); }
VersionRange ParsedFile::version() const { return S->Input.Version; }
void ParsedFile::abandon() { std::ignore = S.release(); }

/// The MIR parser keeps the author's numbers to itself, so this reads the IR
/// again. LLVM numbers the same module in the same way.
static DenseMap<unsigned, unsigned> readMetadataNumbers(StringRef IR) {
  DenseMap<unsigned, unsigned> Numbers;
  LLVMContext Context;
  SMDiagnostic Ignored;
  SlotMapping Slots;
  std::unique_ptr<Module> M =
      parseAssemblyString(IR.str(), Ignored, Context, &Slots);
  if (!M)
    return Numbers;
  ModuleSlotTracker Tracker(M.get());
  for (const auto &[Number, Node] : Slots.MetadataNodes) {
    std::string Text;
    raw_string_ostream OS(Text);
    Node->printAsOperand(OS, Tracker);
    if (unsigned Printed = 0;
        !StringRef(Text).substr(1).getAsInteger(10, Printed))
      Numbers[Printed] = Number;
  }
  return Numbers;
}

std::optional<unsigned> ParsedFile::metadataNumber(unsigned Printed) const {
  if (!S->MetadataNumbers) {
    std::string Text = applyEdits(S->File.text(), S->Input.Edits);
    S->MetadataNumbers = readMetadataNumbers(MirFile("", Text).ir());
  }
  auto Found = S->MetadataNumbers->find(Printed);
  return Found == S->MetadataNumbers->end() ? std::nullopt
                                            : std::optional(Found->second);
}

const ParsedFunction *ParsedFile::find(StringRef Name) const {
  auto Found = S->IndexOfName.find(Name);
  return Found == S->IndexOfName.end() ? nullptr : &S->Functions[Found->second];
}

} // namespace mirfix
