#include "tool/mir/ParserRun.h"

#include "tool/mir/IRVerifier.h"
#include "tool/mir/Shortcuts.h"
#include "tool/mir/Verifier.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Recovery.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

void ParserRun::CarefulDelete::operator()(ParserRun *Run) const {
  if (Run->Succeeded)
    delete Run;
  else
    runRecoverably([&] { delete Run; });
}

void ParserRun::diagnose(const DiagnosticInfo &Info) {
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

void ParserRun::parse(const GpuTarget &Target, StringRef Path, StringRef Text) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Self) {
        static_cast<ParserRun *>(Self)->diagnose(*Info);
      },
      this);
  TargetMachine &TM = targetMachine(Target);
  std::unique_ptr<MIRParser> Parser =
      createMIRParser(MemoryBuffer::getMemBuffer(Text, Path), Context);
  IR = Parser->parseIRModule([&](StringRef, StringRef) {
    return TM.createDataLayout().getStringRepresentation();
  });
  if (IR) {
    // The IR parser runs the verifier to see if debug information is usable.
    IRIsVerified =
        IR->getTargetTriple() == TM.getTargetTriple() &&
        getDebugMetadataVersionFromModule(*IR) == DEBUG_METADATA_VERSION;
    IR->setTargetTriple(TM.getTargetTriple());
    for (Function &F : *IR)
      addFeatures(F, Target.Features);
    MachinePass.emplace(&TM);
  }
  if ((!IR || Parser->parseMachineFunctions(*IR, moduleInfo())) &&
      Cause.empty())
    Cause = "this is not valid MIR";
}

MachineFunction *ParserRun::find(StringRef Name) {
  Function *F = MachinePass ? IR->getFunction(Name) : nullptr;
  return F ? moduleInfo().getMachineFunction(*F) : nullptr;
}

Error ParserRun::reportedErrorIn(const MirFile &File,
                                 const ParserInput &Input) const {
  // It may quote many lines of the input.
  StringRef Message = StringRef(Cause).trim().split('\n').first;
  if (Where.Line == 0) {
    // Such a message often names the function.
    for (unsigned Index : Input.Only)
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
  else if (char C = Place.front(); C >= 0 && !isPrint(C) && !isSpace(C))
    Message = "this is a control character, such as a terminal's colour code";
  return File.errorAt(Place, Message);
}

/// The function that the parser was in when it stopped.
std::optional<unsigned> ParserRun::lastCreated(const MirFile &File,
                                               const ParserInput &Input) {
  for (unsigned Index : reverse(Input.Only))
    if (find(File.functions()[Index].Name))
      return Index;
  return std::nullopt;
}

Error ParserRun::failureIn(const MirFile &File, const ParserInput &Input,
                           const Failure &Failed) {
  if (!IR && StringRef(Failed.Cause).starts_with("Broken module"))
    if (Error E = parseAndVerifyIR(File, Input.Edits))
      return E;
  StringRef Complaint = firstComplaint(Failed.Printed);
  std::string Message = Complaint.empty() ? Failed.Cause : Complaint.str();
  std::optional<unsigned> Index = lastCreated(File, Input);
  if (!Index)
    return errorIn(File.path(), "LLVM cannot read this file: " + Message);
  const FunctionText &Text = File.functions()[*Index];
  return File.errorAt(Text.place(), "LLVM cannot read function '" + Text.Name +
                                        "': " + Message);
}

/// Whether LLVM found the very functions that the file's outline has.
Error ParserRun::checkOutline(const MirFile &File, const ParserInput &Input) {
  constexpr StringRef Advice =
      "malformed YAML in this function; expected '---' before it, and one "
      "'key: value' on each line";
  for (unsigned Index : Input.Only)
    if (const FunctionText &Text = File.functions()[Index]; !find(Text.Name))
      return File.errorAt(Text.place(), Advice);
  auto WasBuilt = [&](const Function &F) {
    return moduleInfo().getMachineFunction(F);
  };
  if (size_t(count_if(*IR, WasBuilt)) != Input.Only.size())
    return errorIn(File.path(),
                   "malformed YAML; expected '---' before each function");
  return Error::success();
}

Expected<ParserRun::Pointer> ParserRun::run(const MirFile &File,
                                            const GpuTarget &Target,
                                            const ParserInput &Input,
                                            Shortcuts Taken,
                                            std::optional<unsigned> *Reached) {
  Pointer Run(new ParserRun);
  // A fence gives its scope as a number, which follows from the order in which
  // the whole file mentions the scopes.
  if (Input.Only.size() < File.functions().size())
    for (StringRef Scope : File.syncScopes())
      Run->Context.getOrInsertSyncScopeID(Scope);

  ParserShortcuts *Hooks = Taken == None ? nullptr : shortcutSettings().Parser;
  std::string Plain;
  StringRef Text = Hooks ? Hooks->begin(File, Input.Only, Input.Edits,
                                        Taken == KeepingMessages)
                         : Plain = applyEdits(File.text(), Input.Edits);
  std::optional<Failure> Failed =
      runRecoverably([&] { Run->parse(Target, File.path(), Text); });
  bool HooksSucceeded = !Hooks || Hooks->end();
  if (Reached && (Failed || !Run->Cause.empty()))
    *Reached = Run->lastCreated(File, Input);
  if (!Run->Cause.empty())
    return Run->reportedErrorIn(File, Input);
  if (Failed)
    return Run->failureIn(File, Input, *Failed);
  if (Error E = Run->checkOutline(File, Input))
    return E;
  // Only with the hooks does the abridged text stand for the whole.
  if (Taken == All && !HooksSucceeded)
    return errorIn(File.path(), "a hook in LLVM's parser failed");
  Run->Succeeded = true;
  return Run;
}

} // namespace mirfix
