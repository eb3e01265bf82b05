#include "tool/mir/ParsedFile.h"

#include "passes/isa/Gpu.h"
#include "tool/mir/ParserInput.h"
#include "tool/mir/SourceMap.h"
#include "tool/mir/Verifier.h"
#include "tool/shortcuts/ParserShortcuts.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Recovery.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

namespace {

/// A pass manager deletes the passes that it is given. This one ignores that,
/// so that the functions in it can go through many pass managers.
struct LastingModuleInfo : MachineModuleInfoWrapperPass {
  using MachineModuleInfoWrapperPass::MachineModuleInfoWrapperPass;
  void operator delete(LastingModuleInfo *, std::destroying_delete_t) {}
};

} // namespace

struct ParsedFile::State {
  State(const MirFile &File, ArrayRef<unsigned> Only)
      : File(File), Only(Only.begin(), Only.end()),
        Input(prepareParserInput(File, Only)) {}

  void runParser(const GpuTarget &Target, StringRef Text);
  Error read(const GpuTarget &Target, bool WithShortcuts);
  void diagnose(const DiagnosticInfo &Info);
  Error parserError() const;
  Error failureError(const Failure &Failed) const;
  Error collectFunctions();
  Error verify(const ParsedFunction &Function) const;

  const MirFile &File;
  std::vector<unsigned> Only;
  ParserInput Input;
  LLVMContext Context;
  std::unique_ptr<Module> IR;
  std::optional<LastingModuleInfo> MachinePass;
  MachineModuleInfo *Machine = nullptr;
  std::vector<ParsedFunction> Functions;
  StringMap<unsigned> IndexOfName;
  std::optional<DenseMap<unsigned, unsigned>> MetadataNumbers;

  /// The first error that LLVM reported, at a position in the parser's input.
  std::string Cause;
  Position Where;
};

void ParsedFile::State::diagnose(const DiagnosticInfo &Info) {
  if (Info.getSeverity() != DS_Error || !Cause.empty())
    return;
  if (const auto *FromParser = dyn_cast<DiagnosticInfoMIRParser>(&Info)) {
    const SMDiagnostic &Diagnostic = FromParser->getDiagnostic();
    Cause = Diagnostic.getMessage();
    Where = {unsigned(std::max(Diagnostic.getLineNo(), 0)),
             unsigned(Diagnostic.getColumnNo() + 1)};
    return;
  }
  raw_string_ostream OS(Cause);
  DiagnosticPrinterRawOStream Printer(OS);
  Info.print(Printer);
}

/// As in llc, -mattr adds to the features that a function has of its own.
static void addFeatures(Function &F, StringRef Features) {
  Attribute Own = F.getFnAttribute("target-features");
  if (Own.isValid() && !Features.empty())
    F.addFnAttr("target-features",
                (Own.getValueAsString() + "," + Features).str());
}

void ParsedFile::State::runParser(const GpuTarget &Target, StringRef Text) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Self) {
        static_cast<State *>(Self)->diagnose(*Info);
      },
      this);
  TargetMachine &TM = targetMachine(Target);
  // A fence gives its scope as a number, which follows from the order in which
  // the whole file mentions the scopes.
  if (Only.size() < File.functions().size())
    for (StringRef Scope : File.syncScopes())
      Context.getOrInsertSyncScopeID(Scope);

  std::unique_ptr<MIRParser> Parser =
      createMIRParser(MemoryBuffer::getMemBuffer(Text, File.path()), Context);
  IR = Parser->parseIRModule([&](StringRef, StringRef) {
    return TM.createDataLayout().getStringRepresentation();
  });
  if (IR) {
    IR->setTargetTriple(TM.getTargetTriple());
    for (Function &F : *IR)
      addFeatures(F, Target.Features);
    Machine = &MachinePass.emplace(&TM).getMMI();
  }
  if ((!IR || Parser->parseMachineFunctions(*IR, *Machine)) && Cause.empty())
    Cause = "this is not valid MIR";
}

Error ParsedFile::State::parserError() const {
  // It may quote many lines of the input.
  StringRef Message = StringRef(Cause).trim().split('\n').first;
  if (Where.Line == 0) {
    // Such a message often names the function.
    for (unsigned Index : Only)
      if (const FunctionText &Function = File.functions()[Index];
          Message.contains("'" + Function.Name + "'") ||
          Message.starts_with(Function.Name + " "))
        return File.errorAt(Function.place(), Message);
    return errorIn(File.path(), Message);
  }
  size_t Offset = LineTable(applyEdits(File.text(), Input.Edits)).offset(Where);
  Offset = OffsetMap(Input.Edits).original(Offset);
  StringRef Place =
      File.text().substr(std::min(Offset, File.text().size() - 1));
  // LLVM's words for this are "Got empty plain scalar".
  if (!isLegalUTF8Sequence(Place.bytes_begin(), Place.bytes_end()))
    Message = "this byte is not UTF-8, in which MIR is written";
  return File.errorAt(Place, Message);
}

Error ParsedFile::State::failureError(const Failure &Failed) const {
  StringRef Complaint = firstComplaint(Failed.Printed);
  std::string Message = Complaint.empty() ? Failed.Cause : Complaint.str();
  // The parser was in the last function that it created.
  for (unsigned Index : reverse(Only)) {
    const FunctionText &Text = File.functions()[Index];
    Function *F = IR && Machine ? IR->getFunction(Text.Name) : nullptr;
    if (F && Machine->getMachineFunction(*F))
      return File.errorAt(Text.place(), "LLVM cannot read function '" +
                                            Text.Name + "': " + Message);
  }
  return errorIn(File.path(), "LLVM cannot read this file: " + Message);
}

Error ParsedFile::State::read(const GpuTarget &Target, bool WithShortcuts) {
  std::optional<ParserShortcuts> Shortcuts;
  std::string Plain;
  StringRef Text = WithShortcuts
                       ? Shortcuts.emplace(File, Only, Input.Edits).Text
                       : Plain = applyEdits(File.text(), Input.Edits);
  std::optional<Failure> Failed =
      runRecoverably([&] { runParser(Target, Text); });
  if (!Cause.empty())
    return parserError();
  return Failed ? failureError(*Failed) : Error::success();
}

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
  for (auto [Index, HalfVcc] : zip(Only, Input.HalfVcc)) {
    const FunctionText &Text = File.functions()[Index];
    // YAML takes such a line for a directive, and LLVM silently stops at it.
    if (size_t At = findText(Text.Text, "\n%"); At != StringRef::npos)
      return File.errorAt(Text.Text.substr(At + 1),
                          "this line must be indented");
    Function *F = IR->getFunction(Text.Name);
    MachineFunction *MF = F ? Machine->getMachineFunction(*F) : nullptr;

    if (!MF)
      return File.errorAt(Text.place(),
                          "malformed YAML in this function; expected one 'key: "
                          "value' on each line");
    if (HalfVcc && !Gpu(MF->getSubtarget()).isWave32())
      return File.errorAt(*HalfVcc, "in wave64 this operand must be '$vcc'");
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
  // What the parser left half built may crash when it is destroyed.
  auto Discard = [](std::unique_ptr<State> &S) {
    runRecoverably([&] { S.reset(); });
  };
  auto S = std::make_unique<State>(File, Only);
  Error E = S->read(Target, ParserShortcuts::areAvailable());
  if (E && ParserShortcuts::areAvailable()) {
    consumeError(std::move(E));
    Discard(S);
    S = std::make_unique<State>(File, Only);
    E = S->read(Target, /*WithShortcuts=*/false);
  }
  if (!E)
    E = S->collectFunctions();
  if (E) {
    Discard(S);
    return E;
  }
  return ParsedFile(std::move(S));
}

ParsedFile::ParsedFile(std::unique_ptr<State> S) : S(std::move(S)) {}
ParsedFile::ParsedFile(ParsedFile &&) noexcept = default;
ParsedFile &ParsedFile::operator=(ParsedFile &&) noexcept = default;
ParsedFile::~ParsedFile() = default;

const MirFile &ParsedFile::file() const { return S->File; }
ArrayRef<ParsedFunction> ParsedFile::functions() const { return S->Functions; }
Module &ParsedFile::module() const { return *S->IR; }
MachineModuleInfo &ParsedFile::moduleInfo() const { return *S->Machine; }
Pass *ParsedFile::moduleInfoPass() const { return &*S->MachinePass; }
StringRef ParsedFile::reportedError() const { return S->Cause; }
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
