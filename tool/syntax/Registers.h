// LLVM's parser forgets the author's numbers for virtual registers, and numbers
// them in the order in which it meets them. This finds that order in the text.

#ifndef MIRFIX_TOOL_SYNTAX_REGISTERS_H
#define MIRFIX_TOOL_SYNTAX_REGISTERS_H

#include "tool/syntax/MirFile.h"
#include "tool/syntax/References.h"

#include "llvm/ADT/DenseMap.h"

#include <forward_list>

namespace mirfix {

/// A register's number or name, without the `%`.
struct RegisterId {
  static RegisterId inOperand(StringRef Text) {
    return {Text, decimalValue(Text)};
  }

  StringRef Text;
  std::optional<unsigned> Number;
};

struct RegisterMention {
  RegisterId Id;
  /// The entry of `registers:` that it stands in, if it does.
  StringRef Entry;
  /// Whether it is that entry's `id`, as opposed to a hint.
  bool Declares = false;
  /// In an operand, the text that follows it. See RegisterSuffixes.
  StringRef Rest;
};

using MentionVisitor = function_ref<void(const RegisterMention &)>;

/// The mentions in `registers:`, which the parser reads first.
void forEachListedMention(const FunctionText &Function, MentionVisitor Visit);
/// The mentions that it reads next: in `liveins:`, the body and other fields.
void forEachLaterMention(const FunctionText &Function, MentionVisitor Visit);

/// A text mentions its numbers more or less in order. This keeps neighbours in
/// one cache line, where the usual hash would scatter them.
struct NumberInOrder : DenseMapInfo<uint64_t> {
  static unsigned getHashValue(uint64_t Number) {
    return DenseMapInfo::getHashValue(Number / 8) * 8 + Number % 8;
  }
};

/// Its keys are wide so that no 32-bit number is one of DenseMap's own.
using NumberMap = DenseMap<uint64_t, unsigned, NumberInOrder>;

/// Gives each register the next index when it is first mentioned.
class RegisterOrder {
public:
  void reserve(unsigned Count);
  unsigned mention(RegisterId Id);
  std::optional<unsigned> find(RegisterId Id) const;

  unsigned size() const { return Names.size(); }
  /// As an operand would spell it.
  StringRef name(unsigned Index) const { return Names[Index]; }

private:
  std::vector<StringRef> Names;
  NumberMap ByNumber;
  DenseMap<StringRef, unsigned> ByName;
  /// The decimal spellings of ids such as `0x10`.
  std::forward_list<std::string> Respelled;
};

} // namespace mirfix

#endif
