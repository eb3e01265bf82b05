#include "tool/commands/RunLaunch.h"

#include "tool/commands/RunArguments.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

static Expected<const ParsedFunction &>
findKernel(const ParsedFile &File, ArrayRef<const ParsedFunction *> Chosen) {
  SmallVector<const ParsedFunction *> Kernels;
  SmallVector<StringRef> Names;
  for (const ParsedFunction *Each : Chosen)
    if (isKernel(Each->MF.getFunction())) {
      Kernels.push_back(Each);
      Names.push_back(Each->Text.Name);
    }
  if (Kernels.size() == 1)
    return *Kernels[0];
  return errorIn(
      File.file().path(),
      Kernels.empty()
          ? "there is no kernel to launch: --grid, --group and --arg need a "
            "function that the file's IR section defines as amdgpu_kernel"
          : "pick one kernel with --function: " + join(Names, ", "));
}

/// Subject says where the kernel is.
static void addBuffer(const LaunchResult::Buffer &Buffer, ValueType Type,
                      Diagnostic Subject, Report &Out) {
  unsigned Bytes = bitWidth(Type) / 8;
  bool IsJson = Out.Format == OutputFormat::Json;
  std::string Values;
  ListSeparator Gap(IsJson ? "," : " ");
  for (size_t At = 0; At < Buffer.Contents.size(); At += Bytes) {
    std::string Text = formatElement(Buffer.Contents.load(At, Bytes), Type);
    if (IsJson && !isDigit(Text.back()))
      Text = Text == "?" ? "null" : formatv("\"{0}\"", Text).str();
    Values.append(StringRef(Gap)).append(Text);
  }
  if (!IsJson) {
    Out.Output += "arg " + utostr(Buffer.Argument) + " = " + Values + "\n";
    return;
  }
  // It is an ordinary record with three more fields.
  Subject.Message = "arg " + utostr(Buffer.Argument);
  Out.addFinding(Subject);
  Out.Output.insert(Out.Output.rfind('}'),
                    formatv(R"(,"arg":{0},"type":"{1}","values":[{2}])",
                            Buffer.Argument, nameOfType(Type), Values));
}

Expected<ExitCode> reportLaunch(const ParsedFile &File,
                                ArrayRef<const ParsedFunction *> Chosen,
                                const LaunchRequest &Request, Report &Out) {
  Expected<const ParsedFunction &> Kernel = findKernel(File, Chosen);
  if (!Kernel)
    return Kernel.takeError();
  setActivity("running kernel '" + Kernel->Text.Name + "'");
  Diagnostic Subject = toDiagnostic(File.file().errorAt(Kernel->Text.Text, ""));
  Subject.Function = Kernel->Text.Name;
  Expected<LaunchResult> Result = launch(File, *Kernel, Request);
  if (!Result) {
    Diagnostic Cause = toDiagnostic(Result.takeError());
    Subject.Message = Cause.Message;
    Subject.Details = Cause.Details;
    return toError(std::move(Subject));
  }

  Subject.Level = Severity::Note;
  for (const LaunchResult::Buffer &Buffer : Result->Buffers)
    addBuffer(Buffer, Request.Arguments[Buffer.Argument].Type, Subject, Out);
  ExitCode Code = ExitCode::Done;
  for (const auto &[Is, Line, Text] : Result->Remarks) {
    using Remark = LaunchResult::Remark;
    Diagnostic D = Subject;
    D.Level = Is == Remark::Fault        ? Severity::Error
              : Is == Remark::Limitation ? Severity::Warning
                                         : Severity::Note;
    D.Message = Text;
    if (Line)
      D.Where = {Line, 0};
    Out.addDiagnostic(D);
    if (Is != Remark::Note)
      Code = worstOf(Code, Is == Remark::Fault ? ExitCode::Failed
                                               : ExitCode::Unjudged);
  }
  return Code;
}

} // namespace mirfix
