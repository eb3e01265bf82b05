// Runs LLVM's tools from a test, as filters.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_TOOLS_H
#define MIRFIX_TEST_UNIT_VALIDATE_TOOLS_H

#include "passes/support/LLVM.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <fstream>

namespace mirfix {

inline const std::string Libclc = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";

inline std::string contentsOf(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    throw std::runtime_error(Path + ": " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

/// Gives Input to the tool on standard input, and returns its standard output.
/// Throws, and so fails the test, if the tool does.
inline std::string runLLVMTool(StringRef Tool,
                               std::vector<std::string> Arguments,
                               const std::string &Input = "") {
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("mirfix-test", Folder))
    throw std::system_error(Failure);
  std::string In = (Folder + "/in").str(), Out = (Folder + "/out").str();
  std::ofstream(In) << Input;
  Arguments.insert(Arguments.begin(), MIRFIX_LLVM_BIN_DIR "/" + Tool.str());
  int Status = sys::ExecuteAndWait(
      Arguments[0], SmallVector<StringRef>(Arguments.begin(), Arguments.end()),
      std::nullopt, {In, Out, std::nullopt});
  std::string Output = contentsOf(Out);
  if (std::error_code Failure = sys::fs::remove_directories(Folder))
    throw std::system_error(Failure);
  if (Status != 0)
    throw std::runtime_error(Tool.str() + " failed");
  return Output;
}

} // namespace mirfix

#endif
