#include "tool/mir/IRVerifier.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace mirfix {

Error verifyIR(const MirFile &File, const Module &M) {
  std::string Report;
  raw_string_ostream OS(Report);
  if (!verifyModule(M, &OS))
    return Error::success();
  StringRef Place = File.ir().ltrim();
  for (const IRItem &Item : splitItems(File.ir()))
    if (Item.Kind == IRItem::Definition)
      if (const Function *F = M.getFunction(Item.Name.substr(1));
          F && llvm::verifyFunction(*F)) {
        Place = Item.Text;
        break;
      }
  return File.errorAt(Place, "the IR fails LLVM's verifier: " +
                                 StringRef(Report).split('\n').first);
}

Error parseAndVerifyIR(const MirFile &File, ArrayRef<TextEdit> Edits) {
  std::string Text = applyEdits(File.text(), Edits);
  Text = MirFile("", Text).ir().str();
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  LLVMContext Context;
  Module M("", Context);
  SMDiagnostic Ignored;
  if (LLParser(Text, Sources, Ignored, &M, /*Index=*/nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false))
    return Error::success();
  return verifyIR(File, M);
}

} // namespace mirfix
