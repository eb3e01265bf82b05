#include "test/stages/Compiler.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace mirfix {

std::vector<std::string> Compilation::flags() const {
  return {"-mtriple=" + Target.Triple, "-mcpu=" + Target.CPU,
          Mode == CompileMode::O0   ? "-O0"
          : Mode == CompileMode::O2 ? "-O2"
                                    : "-global-isel"};
}

namespace {

class ScratchFile {
public:
  explicit ScratchFile(StringRef Contents = "") {
    int Descriptor = 0;
    cantFail(errorCodeToError(
        sys::fs::createTemporaryFile("stage-check", "", Descriptor, Path)));
    raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Contents;
    Remover.setFile(Path);
  }
  StringRef path() const { return Path; }
  std::string contents() const {
    return cantFail(errorOrToExpected(MemoryBuffer::getFile(Path)))
        ->getBuffer()
        .str();
  }

private:
  SmallString<64> Path;
  FileRemover Remover;
};

class ExternalCompiler : public Compiler {
public:
  explicit ExternalCompiler(Compilation How) : How(std::move(How)) {}

  Expected<std::vector<std::string>> dump(StringRef Path,
                                          ArrayRef<StopPoint> At) override {
    std::vector<std::string> Dumps(At.size());
    for (auto [Stop, Dump] : zip(At, Dumps))
      if (Error E =
              llc({"-stop-after=" + Stop.Pass, Path.str()}).moveInto(Dump))
        return E;
    return Dumps;
  }

  Expected<std::string> compile(StringRef Mir, const StopPoint &From,
                                CodeGenFileType Output) override {
    return llc({"-x=mir", "-start-after=" + From.Pass, "-verify-machineinstrs",
                Output == CodeGenFileType::ObjectFile ? "-filetype=obj"
                                                      : "-filetype=asm"},
               Mir);
  }

  Error assemble(StringRef Assembly) override {
    return run("llvm-mc",
               {"-triple=" + How.Target.Triple, "-mcpu=" + How.Target.CPU,
                "-filetype=obj"},
               Assembly)
        .takeError();
  }

private:
  Expected<std::string> llc(std::vector<std::string> Arguments,
                            StringRef Input = "") {
    append_range(Arguments, How.flags());
    return run("llc", Arguments, Input);
  }

  static Expected<std::string>
  run(StringRef Tool, ArrayRef<std::string> Arguments, StringRef Input) {
    std::string Program = (MIRFIX_LLVM_BIN_DIR "/" + Tool).str();
    SmallVector<StringRef> Words = {Program, "-o", "-"};
    append_range(Words, Arguments);
    ScratchFile In(Input), Out, Messages;
    constexpr unsigned Seconds = 60;
    int Code = sys::ExecuteAndWait(
        Program, Words, ArrayRef<StringRef>("LLVM_DISABLE_SYMBOLIZATION=1"),
        {In.path(), Out.path(), Messages.path()}, Seconds);
    if (Code != 0)
      return createStringError(Tool + " failed: " + Messages.contents());
    return Out.contents();
  }

  Compilation How;
};

} // namespace

std::unique_ptr<Compiler> makeExternalCompiler(const Compilation &How) {
  return std::make_unique<ExternalCompiler>(How);
}

} // namespace mirfix
