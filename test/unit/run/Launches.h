// Compiles IR to a stage of llc, and launches its kernels.

#ifndef MIRFIX_TEST_UNIT_RUN_LAUNCHES_H
#define MIRFIX_TEST_UNIT_RUN_LAUNCHES_H

#include "test/unit/validate/Tools.h"
#include "tool/interpreter/launch/Launch.h"

namespace mirfix {

class CompiledKernels {
public:
  CompiledKernels(const std::string &IR, const std::string &Gpu,
                  std::vector<std::string> Flags,
                  const std::string &Features = "")
      : Text(compile(IR, Gpu, Features, std::move(Flags))),
        File("kernels.mir", Text),
        Parsed(orThrow(
            ParsedFile::parse(File, {"amdgcn-amd-amdhsa", Gpu, Features}))) {}

  /// The bytes of the first buffer. Throws unless all went well.
  std::string run(StringRef Kernel, const LaunchRequest &Request) const {
    LaunchResult Result =
        orThrow(launch(Parsed, *Parsed.find(Kernel), Request));
    for (const auto &[Is, Line, Message] : Result.Remarks)
      if (Is != LaunchResult::Remark::Note)
        throw std::runtime_error(Message + " at line " + std::to_string(Line));
    std::string Bytes;
    for (size_t At = 0; At < Result.Buffers[0].Contents.size(); ++At) {
      PartlyKnown<uint64_t> Byte = Result.Buffers[0].Contents.load(At, 1);
      if (!Byte.isKnown())
        throw std::runtime_error("byte " + std::to_string(At) +
                                 " is undefined");
      Bytes += char(Byte.Value);
    }
    return Bytes;
  }

private:
  template <typename T> static T orThrow(Expected<T> Result) {
    if (!Result)
      throw std::runtime_error(toString(Result.takeError()));
    return std::move(*Result);
  }
  static std::string compile(const std::string &IR, const std::string &Gpu,
                             const std::string &Features,
                             std::vector<std::string> Flags) {
    Flags.push_back("-mcpu=" + Gpu);
    Flags.push_back("-mattr=" + Features);
    return runLLVMTool("llc", std::move(Flags), IR);
  }

  const std::string Text;
  const MirFile File;
  const ParsedFile Parsed;
};

template <typename T>
KernelArgument bufferOf(ValueType Type, const std::vector<T> &Values) {
  return {Type, true,
          std::string(reinterpret_cast<const char *>(Values.data()),
                      Values.size() * sizeof(T))};
}

} // namespace mirfix

#endif
