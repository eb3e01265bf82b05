// Translates the MIR of other versions of LLVM on its way into the parser, by
// the table in tool/syntax/Versions.cpp. The user's text stays as it is. The
// steps are in translate/.

#ifndef MIRFIX_TOOL_MIR_TRANSLATION_H
#define MIRFIX_TOOL_MIR_TRANSLATION_H

#include "tool/support/Diagnostic.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/MirFile.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

/// Why the linked LLVM cannot represent a function.
struct Obstacle {
  StringRef Place;
  std::string Cause;
};

/// Collects the edits of a file's text. None adds or removes an instruction.
class Translator {
public:
  Translator(const MirFile &File, EditList &Edits)
      : File(File), Edits(Edits), Version(File.version()) {}

  /// The edits are of no use if there is an obstacle.
  std::optional<Obstacle> translate(const FunctionText &Function);
  /// Takes whole lines of the IR section.
  void translateIR(StringRef Lines);
  /// The one step that a file needs even if it shows no sign of its version.
  /// The number of a register class differs between versions, so it is taken
  /// from the comment beside it.
  void translateAsmClasses(const FunctionText &Function);

  /// The file's versions, narrowed by what had to be translated.
  VersionRange version() const { return Version; }

private:
  void translateKeys(const FunctionText &Function);
  void translateInstruction(StringRef Text);
  void translateOperands(const InstrText &Parts, StringRef Opcode);
  void translateTypes(StringRef Text, const InstrText &Parts);
  void translateAsm(const InstrText &Parts);
  void translateWait(const InstrText &Parts);
  void translateFloats(StringRef Line);
  void checkClass(StringRef Class);

  /// Makes the edit if the file may be from one of the row's versions.
  bool apply(const VersionRule &Row, StringRef Old, std::string New);
  void refuse(StringRef Place, const Twine &Cause);

  const MirFile &File;
  EditList &Edits;
  VersionRange Version;
  std::optional<Obstacle> Found;
  bool HasHalfRegisters = false;
  /// As the current function's text gives them.
  DenseMap<StringRef, StringRef> TypeOfRegister;
};

/// Completes a function that the parser has made of a translated text.
void finishTranslation(VersionRange Version, const FunctionText &Text,
                       MachineFunction &MF);

// Its steps. See VersionRule.
void encodeWaits(const FunctionText &Text, MachineFunction &MF);
void narrowRegisterClasses(MachineFunction &MF, StringRef Suffix);
void preserveUnstripedSgprs(MachineFunction &MF, StringRef MaskNames);

/// The name that these versions have for one of our register classes.
StringRef classNameIn(VersionRange Version, StringRef Class);

/// An instruction that we printed, with the operands that these versions want.
std::string withOperandsOf(VersionRange Version, StringRef Instruction);

/// What to tell the user about reading a file: each YAML key that is ignored,
/// and each function that is left out.
std::vector<Diagnostic> readingNotes(const MirFile &File);

} // namespace mirfix

#endif
