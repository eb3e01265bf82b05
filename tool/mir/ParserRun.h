// One run of LLVM's MIR parser, and what it built. It turns LLVM's complaints,
// fatal errors and crashes into errors at a place in the user's file.

#ifndef MIRFIX_TOOL_MIR_PARSERRUN_H
#define MIRFIX_TOOL_MIR_PARSERRUN_H

#include "tool/mir/ParserInput.h"
#include "tool/mir/Target.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace mirfix {

struct Failure;

class ParserRun {
public:
  /// KeepingMessages takes only those that leave the text as it is.
  enum Shortcuts { None, KeepingMessages, All };

  /// What the parser left half built may crash when it is destroyed.
  struct CarefulDelete {
    void operator()(ParserRun *Run) const;
  };
  using Pointer = std::unique_ptr<ParserRun, CarefulDelete>;

  /// If it fails in or after some function, it sets Reached to that.
  static Expected<Pointer> run(const MirFile &File, const GpuTarget &Target,
                               const ParserInput &Input, Shortcuts Taken,
                               std::optional<unsigned> *Reached = nullptr);

  Module &module() const { return *IR; }
  MachineModuleInfo &moduleInfo() { return MachinePass->getMMI(); }
  Pass *moduleInfoPass() { return &*MachinePass; }
  /// Null if the parser built no function of this name.
  MachineFunction *find(StringRef Name);
  /// The first error that LLVM has reported, or an empty string.
  StringRef reportedError() const { return Cause; }
  /// Whether the module has passed LLVM's IR verifier already.
  bool hasVerifiedIR() const { return IRIsVerified; }

private:
  /// A pass manager deletes the passes that it is given. This one ignores that,
  /// so that the functions in it can go through many pass managers.
  struct LastingModuleInfo : MachineModuleInfoWrapperPass {
    using MachineModuleInfoWrapperPass::MachineModuleInfoWrapperPass;
    void operator delete(LastingModuleInfo *, std::destroying_delete_t) {}
  };

  void parse(const GpuTarget &Target, StringRef Path, StringRef Text);
  void diagnose(const DiagnosticInfo &Info);
  std::optional<unsigned> lastCreated(const MirFile &File,
                                      const ParserInput &Input);
  Error reportedErrorIn(const MirFile &File, const ParserInput &Input) const;
  Error checkOutline(const MirFile &File, const ParserInput &Input);
  Error failureIn(const MirFile &File, const ParserInput &Input,
                  const Failure &Failed);

  LLVMContext Context;
  std::unique_ptr<Module> IR;
  std::optional<LastingModuleInfo> MachinePass;
  std::string Cause;
  /// The place of the error in the parser's input.
  Position Where;
  bool IRIsVerified = false, Succeeded = false;
};

} // namespace mirfix

#endif
