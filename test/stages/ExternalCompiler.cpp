#include "test/stages/Compiler.h"

#include "tool/pipeline/Llc.h"
#include "tool/support/Files.h"

namespace mirfix {

std::vector<std::string> Compilation::flags() const {
  return {"-mtriple=" + Target.Triple, "-mcpu=" + Target.CPU,
          Mode == CompileMode::O0   ? "-O0"
          : Mode == CompileMode::O2 ? "-O2"
                                    : "-global-isel"};
}

namespace {

class ExternalCompiler : public Compiler {
public:
  explicit ExternalCompiler(const Compilation &How) : Target(How.Target) {
    std::vector<std::string> Files;
    Flags = LlcFlags(How.flags(), Files);
    makeCrashesCheap();
  }

  Expected<std::vector<std::string>> dump(StringRef Path,
                                          ArrayRef<StopPoint> At) override {
    Expected<std::unique_ptr<MemoryBuffer>> IR = readTextOrBitcode(Path);
    if (!IR)
      return IR.takeError();
    std::vector<std::string> Dumps(At.size());
    for (auto [Stop, Dump] : zip(At, Dumps))
      if (Error E = llc(Flags.with("stop-after", Stop.Pass),
                        {Path, (*IR)->getBuffer()})
                        .moveInto(Dump))
        return E;
    return Dumps;
  }

  Expected<std::string> compile(StringRef Mir, const StopPoint &From,
                                CodeGenFileType Output) override {
    return llc(Flags.with("start-after", From.Pass)
                   .with("verify-machineinstrs")
                   .with("filetype",
                         Output == CodeGenFileType::ObjectFile ? "obj" : "asm"),
               {"dump.mir", Mir, /*IsMir=*/true});
  }

  Error assemble(StringRef Assembly) override {
    Invocation Call = {.Words = {MIRFIX_LLVM_BIN_DIR "/llvm-mc",
                                 "-triple=" + Target.Triple,
                                 "-mcpu=" + Target.CPU, "-filetype=obj"},
                       .Input = Assembly};
    auto Results = ProcessRunner().run(Call, Program.Timeout);
    if (!Results || Results->front().Status.succeeded())
      return Results.takeError();
    return createStringError("llvm-mc failed: " + Results->front().Output);
  }

private:
  Expected<std::string> llc(const LlcFlags &Call, const LlcInput &Input) const {
    Expected<LlcRun> Run = Program.run(Call, Input);
    if (!Run)
      return Run.takeError();
    if (!Run->succeeded())
      return createStringError("llc failed: " + Run->Messages);
    return std::move(Run->Output);
  }

  GpuTarget Target;
  LlcFlags Flags;
  Llc Program = cantFail(Llc::find(MIRFIX_LLVM_BIN_DIR "/llc"));
};

} // namespace

std::unique_ptr<Compiler> makeExternalCompiler(const Compilation &How) {
  return std::make_unique<ExternalCompiler>(How);
}

} // namespace mirfix
