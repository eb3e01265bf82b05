// A pass that edits the text of a file directly, as the tidy passes do.

#ifndef MIRFIX_TOOL_TIDY_TEXTPASS_H
#define MIRFIX_TOOL_TIDY_TEXTPASS_H

#include "passes/support/PassHelp.h"
#include "tool/mir/Parts.h"
#include "tool/tidy/ir/MemoryFacts.h"

namespace mirfix {

/// What a text pass sees. The driver provides it.
class TextRewriter {
public:
  virtual ~TextRewriter() = default;

  /// The text as the passes before this one left it. It may not be valid MIR:
  /// the driver parses the last text pass's result, and not the ones between.
  virtual const MirFile &file() const = 0;

  /// The target and the number of workers for mapFunctions or mapParts.
  virtual const GpuTarget &target() const = 0;
  virtual unsigned jobs() const = 0;

  /// All the targets that the file is for. The first is target().
  virtual ArrayRef<GpuTarget> targets() const { return target(); }

  /// Says that LLVM has read every function, so that the driver need not. Nor
  /// need the next pass: it gets these facts, one for each function, which must
  /// still hold after this pass's rewrites.
  virtual void markInputRead(std::vector<MemoryFacts> && /*Facts*/) {}

  /// Those that the last pass left, if any.
  virtual ArrayRef<MemoryFacts> memoryFacts() const { return {}; }

  /// Whether --test will judge the result.
  virtual bool isTested() const = 0;

  /// False if --function, --lines or --validate rules the function out.
  virtual bool isSelected(const FunctionText &Function) const = 0;

  /// Offers one rewrite, whose edits are made all or none. It is refused if one
  /// touches an `off` region or a function that is not selected, and by
  /// bisection and --test. So each rewrite must be right without the others
  /// that this run of the pass offers, unless it has seen them accepted. Where
  /// is a slice of the text, for --check. Edits may come in any order.
  virtual bool rewrite(StringRef Where, const Twine &What, EditList Edits) = 0;

  /// Tells the user something about a rewrite that was accepted.
  virtual void note(StringRef /*Where*/, const Twine & /*Message*/) {}
};

struct TextPass {
  PassHelp Help;
  /// Null for a name, such as `tidy`, that stands for its Members in order.
  Error (*Run)(TextRewriter &);
  ArrayRef<const TextPass *> Members;
};

/// Every text pass, in the order of --list-passes.
ArrayRef<const TextPass *> textPasses();

} // namespace mirfix

#endif
