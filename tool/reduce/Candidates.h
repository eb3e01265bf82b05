// Makes the candidates that reductions derive from one text. Each is made in a
// child process, so the text is parsed once and a crash in LLVM costs only that
// candidate.

#ifndef MIRFIX_TOOL_REDUCE_CANDIDATES_H
#define MIRFIX_TOOL_REDUCE_CANDIDATES_H

#include "tool/mir/ParsedFile.h"
#include "tool/reduce/ReductionTable.h"

namespace mirfix {

class Candidates {
public:
  /// Text must be valid MIR for the target.
  Candidates(StringRef Path, std::string Text, GpuTarget Target)
      : Text(std::move(Text)), File(Path, this->Text),
        Target(std::move(Target)) {}
  Candidates(const Candidates &) = delete;

  StringRef text() const { return Text; }

  /// How many changes the reduction offers.
  unsigned count(const Reduction &R);

  /// The text with these changes, if it parses and passes the machine verifier.
  Expected<Candidate> build(const Reduction &R, const BitVector &Changes);

private:
  Expected<EditList> apply(const Reduction &R, Oracle &O) const;
  Expected<EditList> changeFunctions(FunctionReduction &Change,
                                     Oracle &O) const;
  Candidate finish(EditList Edits) const;

  std::string Text;
  MirFile File;
  GpuTarget Target;
  /// Read when a reduction first needs it. Only children change it.
  std::optional<ParsedFile> Parsed;
};

/// Whether the file has one of the forms that we read and llc does not.
bool needsRepair(const MirFile &File);

} // namespace mirfix

#endif
