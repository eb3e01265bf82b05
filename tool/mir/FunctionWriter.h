// Turns the changes made to a parsed function into the smallest edits of its
// text. The steps are in write/.

#ifndef MIRFIX_TOOL_MIR_FUNCTIONWRITER_H
#define MIRFIX_TOOL_MIR_FUNCTIONWRITER_H

#include "tool/mir/SourceMap.h"

namespace mirfix {

class FunctionWriter {
public:
  enum Changes {
    /// Only the body and register classes change, and no instruction is freed,
    /// so that an instruction's address is its identity.
    InPlace,
    /// Whatever one of LLVM's passes may do. This is several times slower.
    Any,
  };

  /// Make it before anything changes the function.
  FunctionWriter(const ParsedFile &Parsed, const ParsedFunction &Function,
                 const SourceMap &Source, Changes Allowed = InPlace);
  ~FunctionWriter();

  /// The sorted edits of the file's text that give the function as it is now.
  /// It states `noVRegs`, `isSSA` and `noPhis` if the parser would otherwise
  /// read a property that the function does not have.
  Expected<EditList> edits();

private:
  struct Before;
  std::unique_ptr<Before> Old;
};

/// Gives the function each of `isSSA` and `noPhis` that its text leaves to the
/// parser and that now holds, so that the writer need not deny it. Returns
/// whether there was one.
bool adoptInferredProperties(const ParsedFunction &Function);

} // namespace mirfix

#endif
