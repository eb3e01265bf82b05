// llc prints a function with numbers of its own for registers, blocks and the
// like. This takes them back to the author's.

#ifndef MIRFIX_TOOL_PIPELINE_RENAMING_H
#define MIRFIX_TOOL_PIPELINE_RENAMING_H

#include "tool/syntax/BodyText.h"
#include "tool/syntax/MirFile.h"

#include <map>
#include <set>

namespace mirfix {

class Renaming {
public:
  /// Printed is what llc prints of Own, and Changed what it prints after some
  /// passes. Own and Printed must have the same labels and instructions.
  Renaming(const FunctionText &Own, const FunctionText &Printed,
           const FunctionText &Changed);

  /// Takes llc's text. What is new gets a number above the author's.
  std::string inBody(StringRef Text) const;
  std::string inFields(StringRef Text) const;
  std::string inLabel(StringRef Text) const;
  std::string id(Reference::KindType Kind, StringRef Printed) const;

  /// Whether the author's text names a stack object or the like by a number
  /// that no longer holds, because llc's list of them replaces the author's.
  bool isOutdated(StringRef Own) const;

  /// Stands for the number of metadata that the author's text does not show.
  static constexpr StringLiteral Unknown = "<unknown>";

private:
  using Id = std::pair<Reference::KindType, std::string>;
  using Scanner = void(StringRef, function_ref<void(Reference)>);

  void learn(StringRef Own, StringRef Printed, Scanner Scan);
  void add(Reference::KindType Kind, StringRef Printed, StringRef Own);
  std::string rename(StringRef Text, Scanner Scan) const;

  std::map<Id, std::string> OwnIds;
  /// How many registers and blocks there were, and the first free numbers.
  std::map<Reference::KindType, uint64_t> Count, Free;
  SmallVector<Reference::KindType> Relisted;
  std::set<Id> Outdated;
};

/// The labels, instructions and ends of bundles, which llc prints one for one.
std::vector<Statement> codeStatements(StringRef Body);

} // namespace mirfix

#endif
