// Parses MIR for a unit test.

#ifndef MIRFIX_TEST_UNIT_SUPPORT_PARSEDMIR_H
#define MIRFIX_TEST_UNIT_SUPPORT_PARSEDMIR_H

#include "tool/mir/ParsedFile.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

/// A file with one function, `f`, that has this body. Lines need no indent, and
/// a body with no label of its own gets `bb.0:`.
inline std::string mirWithBody(StringRef Body,
                               StringRef Fields = "tracksRegLiveness: true\n") {
  std::string Text = ("---\nname: f\n" + Fields + "body: |\n").str();
  if (!Body.ltrim().starts_with("bb."))
    Text += "  bb.0:\n";
  for (Body = Body.ltrim(); !Body.empty();)
    Text += ("  " + takeLine(Body).rtrim() + "\n").str();
  return Text + "...\n";
}

/// A text with its functions. Throws, and so fails the test, if it is not MIR.
class ParsedMir {
public:
  explicit ParsedMir(std::string Source, StringRef CPU = "gfx900",
                     StringRef Features = "")
      : Text(std::move(Source)), File("test.mir", Text),
        Parsed(orThrow(
            ParsedFile::parse(File, {"amdgcn", CPU.str(), Features.str()}))) {}
  ParsedMir(const ParsedMir &) = delete;

  const ParsedFunction &function(unsigned Index = 0) const {
    return Parsed.functions()[Index];
  }
  MachineFunction &mf(unsigned Index = 0) const { return function(Index).MF; }

  const std::string Text;
  const MirFile File;
  ParsedFile Parsed;

private:
  static ParsedFile orThrow(Expected<ParsedFile> Result) {
    if (!Result)
      throw std::runtime_error(toString(Result.takeError()));
    return std::move(*Result);
  }
};

} // namespace mirfix

#endif
