// Builds Definitions: finds what each instruction writes, declared or not, and
// places the merges.

#ifndef MIRFIX_PASSES_ANALYSIS_DEFINITIONSBUILDER_H
#define MIRFIX_PASSES_ANALYSIS_DEFINITIONSBUILDER_H

#include "passes/analysis/Definitions.h"

namespace mirfix {

class DefinitionsBuilder {
public:
  explicit DefinitionsBuilder(Definitions &Result)
      : Out(Result), Order(Result.Order) {}

  void build();

private:
  void numberWords();
  void addWrites(const MachineInstr &MI, Point P);
  void addUndeclaredWrites(const MachineInstr &MI, Point P);
  void add(WordRange Words, Point P, Def::KindType Kind);
  void addWidenedExec(const Block &B);
  ArrayRef<std::pair<unsigned, MCRegister>> mentionedPhysicalWords();
  void groupByWord();
  SmallVector<unsigned, 16> writersOf(unsigned Word) const;
  void placeMerges();
  void recordHistory(unsigned Word);

  Definitions &Out;
  const ProgramOrder &Order;
  /// For each word, the point after the last instruction that wrote it.
  std::vector<Point> LastWritten;
  std::vector<std::pair<unsigned, MCRegister>> Mentioned;
};

} // namespace mirfix

#endif
