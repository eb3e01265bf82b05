// Turns text into verified MachineFunctions with LLVM's parser. Bad input gives
// an error with the file, line and cause, never an abort.

#ifndef MIRFIX_TOOL_MIR_PARSEDFILE_H
#define MIRFIX_TOOL_MIR_PARSEDFILE_H

#include "tool/mir/Target.h"
#include "tool/syntax/MirFile.h"

#include <memory>

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
class Module;
class Pass;
} // namespace llvm

namespace mirfix {

struct ParserInput;

struct ParsedFunction {
  const FunctionText &Text;
  MachineFunction &MF;
};

/// Owns the functions. The MirFile must outlive it.
class ParsedFile {
public:
  static Expected<ParsedFile> parse(const MirFile &File,
                                    const GpuTarget &Target);

  /// Reads only the functions with these indices, which ascend. The bodies of
  /// the other functions in the IR section may be missing from the module.
  static Expected<ParsedFile>
  parse(const MirFile &File, const GpuTarget &Target, ArrayRef<unsigned> Only);

  ParsedFile(ParsedFile &&) noexcept;
  ParsedFile &operator=(ParsedFile &&) noexcept;
  ~ParsedFile();

  const MirFile &file() const;
  /// The versions of LLVM that the file may be for.
  VersionRange version() const;
  /// In the order of the file. A function of another version that ours cannot
  /// represent is left out, and readingNotes says so.
  ArrayRef<ParsedFunction> functions() const;
  const ParsedFunction *find(StringRef Name) const;
  Module &module() const;
  MachineModuleInfo &moduleInfo() const;
  /// The same, to be added to any number of legacy pass managers.
  Pass *moduleInfoPass() const;
  /// The first error that an LLVM pass has reported, or an empty string.
  StringRef reportedError() const;

  /// The author's number for the metadata node that LLVM prints as !Printed.
  std::optional<unsigned> metadataNumber(unsigned Printed) const;

  /// Gives up the functions without destroying them, after LLVM crashed on one.
  void abandon();

private:
  struct State;
  static Expected<ParsedFile> read(const MirFile &File, const GpuTarget &Target,
                                   const ParserInput &Input);
  explicit ParsedFile(std::unique_ptr<State> S);
  std::unique_ptr<State> S;
};

/// The machine verifier's first complaint on one line, if it has any.
std::optional<std::string> findVerifierError(const MachineFunction &MF);

} // namespace mirfix

#endif
