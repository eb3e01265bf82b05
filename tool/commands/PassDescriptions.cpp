#include "tool/commands/PassDescriptions.h"

#include "passes/support/PassHelp.h"
#include "tool/pipeline/LLVMRegistry.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/support/Diagnostic.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

static const PassHelp AnyLLVMPass = {
    "llvm:NAME", "Run LLVM's machine pass NAME; --explain=llvm:NAME lists them",
    R"(Runs the machine pass that `llc -run-pass` knows by this name, for the file's
first target. Unchanged instructions keep their lines, and passes that follow
each other share their analyses. The pass skips a function that has an `off`
region or is in a form that it does not accept. A function keeps its old text
if the result would not do for another of the file's targets. --validate checks
that the pass kept each function's behaviour.
)"};

std::string listPasses() {
  std::vector<const PassHelp *> Passes = allPasses();
  Passes.push_back(&AnyLLVMPass);
  std::string List;
  for (const PassHelp *Pass : Passes)
    List += formatv("{0,-15} {1}\n", Pass->Name, Pass->Summary);
  return List;
}

static std::string indented(StringRef Lines) {
  std::string Result;
  while (!Lines.empty())
    if (StringRef Line = takeLine(Lines); Line == "\n")
      Result += Line;
    else
      Result += ("    " + Line).str();
  return Result;
}

static std::string explain(const PassHelp &Pass) {
  std::string Text = formatv("{0}: {1}\n", Pass.Name, Pass.Summary);
  if (!Pass.Description.empty())
    Text += formatv("\n{0}\n", Pass.Description.trim());
  if (!Pass.Before.empty())
    Text += "\nBefore:\n\n" + indented(Pass.Before) + "\nAfter:\n\n" +
            indented(Pass.After);
  return Text;
}

static std::string explainLLVMPasses() {
  std::string Text = explain({AnyLLVMPass.Name, "Run LLVM's machine pass NAME",
                              AnyLLVMPass.Description}) +
                     "\n";
  for (StringRef Name : llvmPassNames())
    if (createLLVMPass(Name))
      Text += formatv("  llvm:{0,-36} {1}\n", Name, llvmPassTitle(Name));
  return Text;
}

Expected<std::string> explainPass(StringRef Name) {
  if (is_contained({"llvm", "llvm:", "llvm:NAME"}, Name))
    return explainLLVMPasses();
  for (const PassHelp *Pass : allPasses())
    if (Pass->Name == Name)
      return explain(*Pass);
  if (StringRef Bare = Name;
      Bare.consume_front("llvm:") && createLLVMPass(Bare))
    return explain({Name, llvmPassTitle(Bare), AnyLLVMPass.Description});
  if (Error E = parsePipeline(Name).takeError())
    return E;
  return usageError("--explain takes the name of one pass");
}

} // namespace mirfix
