// machine-cse hoists an expression that two blocks compute if one of them may
// run after the other, but need not. It asks the IR blocks about that, so
// without their names the expression is computed twice.
//
// This looks for such a pair of blocks. It works on the text, which is several
// times faster than parsing the function, and errs on the side of finding one.

#include "tool/tidy/ir/BlockNeeds.h"

#include "passes/isa/Names.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {
namespace {

class RedundancySearch {
public:
  explicit RedundancySearch(ArrayRef<Statement> Statements);

  /// Returns false if the function is not in SSA form.
  bool numberValues();
  bool findsPartialRedundancy();

private:
  struct Block {
    ArrayRef<Statement> Statements;
    SmallVector<unsigned, 2> Successors;
  };
  struct Expression {
    StringRef Instruction;
    /// Those that compute it, ascending.
    SmallVector<unsigned, 1> Blocks;
  };

  void findSuccessors(unsigned Index);
  uint64_t numberOf(StringRef Computation) const;
  bool reaches(unsigned From, unsigned To, unsigned Avoided);
  bool isPartiallyRedundant(unsigned A, unsigned B);

  std::vector<Block> Blocks;
  DenseMap<uint64_t, unsigned> BlockOfId;
  /// Registers that surely hold the same value have the same number.
  DenseMap<StringRef, uint64_t> Numbers;
  DenseMap<uint64_t, Expression> Expressions;
  /// How many more blocks the search may visit. It keeps the time linear.
  ptrdiff_t Budget;
};

} // namespace

RedundancySearch::RedundancySearch(ArrayRef<Statement> Statements)
    : Budget(256 * Statements.size()) {
  for (const Statement &S : Statements) {
    if (S.Kind == Statement::Label) {
      BlockOfId[decimalValue(labelId(S.Text)).value_or(0)] = Blocks.size();
      Blocks.push_back({S});
    } else if (!Blocks.empty()) {
      Blocks.back().Statements = {Blocks.back().Statements.begin(), &S + 1};
    }
  }
}

void RedundancySearch::findSuccessors(unsigned Index) {
  Block &Own = Blocks[Index];
  StringRef Last;
  for (const auto &[Kind, Text] : Own.Statements) {
    if (Kind == Statement::Comment)
      continue;
    Last = Text;
    if (Text.contains("%bb.") && !Text.contains("PHI "))
      forEachReference(Text, [&](Reference Ref) {
        if (Ref.Kind == Reference::Block)
          Own.Successors.push_back(BlockOfId.lookup(Ref.number().value_or(0)));
      });
  }
  std::optional<unsigned> Opcode = findOpcode(findOpcodeName(Last));
  if (Index + 1 < Blocks.size() &&
      !(Opcode && opcodeTable().get(*Opcode).isBarrier()))
    Own.Successors.push_back(Index + 1);
}

/// Computation is what follows an instruction's `=`.
uint64_t RedundancySearch::numberOf(StringRef Computation) const {
  // Earlier passes see through copies, and merge moves of one constant.
  if (Computation.consume_front("S_MOV_") ||
      Computation.consume_front("V_MOV_"))
    Computation = Computation.split(' ').second.split(',').first;
  Computation.consume_front("COPY ");
  uint64_t Number = 0;
  auto Add = [&](uint64_t Part) {
    Number = Number * 0x9E3779B97F4A7C15 + Part;
  };
  const char *Done = Computation.begin();
  auto AddTextUpTo = [&](const char *End) {
    StringRef Text = between(Done, End);
    Text.consume_back("killed ");
    if (!Text.empty() && Text != ", ")
      Add(xxh3_64bits(Text));
  };
  forEachReference(Computation, [&](Reference Ref) {
    if (auto Known = Numbers.find(Ref.Text); Known != Numbers.end()) {
      AddTextUpTo(Ref.Text.begin());
      Add(Known->second);
      Done = Ref.Text.end();
      // A type, as in `%1(s32)`, says nothing about the value.
      if (StringRef Rest = between(Done, Computation.end());
          Rest.starts_with("("))
        Done += Rest.find(')') + 1;
    }
  });
  AddTextUpTo(Computation.end());
  // DenseMap keeps the two largest keys for itself.
  return Number & (UINT64_MAX >> 1);
}

bool RedundancySearch::numberValues() {
  for (auto [Index, Own] : enumerate(Blocks))
    for (const auto &[Kind, Text] : Own.Statements) {
      size_t Equals = Text.find('=');
      if (Kind != Statement::Instruction || Equals == StringRef::npos)
        continue;
      uint64_t Number = numberOf(Text.substr(Equals + 1).ltrim());
      bool IsSSA = true;
      unsigned Results = 0;
      forEachReference(Text.take_front(Equals), [&](Reference Ref) {
        IsSSA &= Numbers.try_emplace(Ref.Text, Number + Results++).second;
      });
      if (!IsSSA)
        return false;
      if (Results == 0)
        continue;
      Expression &Same = Expressions[Number];
      Same.Instruction = Text;
      if (Same.Blocks.empty() || Same.Blocks.back() != Index)
        Same.Blocks.push_back(Index);
    }
  return true;
}

bool RedundancySearch::reaches(unsigned From, unsigned To, unsigned Avoided) {
  BitVector Seen(Blocks.size() + 1);
  Seen.set(Avoided);
  SmallVector<unsigned> Work = {From};
  for (; !Work.empty() && !Seen[To]; --Budget)
    if (unsigned Next = Work.pop_back_val(); !Seen[Next]) {
      Seen.set(Next);
      append_range(Work, Blocks[Next].Successors);
    }
  return Seen[To];
}

bool RedundancySearch::isPartiallyRedundant(unsigned A, unsigned B) {
  unsigned None = Blocks.size();
  return reaches(0, B, A) && reaches(0, A, B) &&
         (reaches(A, B, None) || reaches(B, A, None));
}

static bool isWorthHoisting(StringRef Instruction) {
  std::optional<unsigned> Opcode = findOpcode(findOpcodeName(Instruction));
  if (!Opcode || *Opcode == TargetOpcode::PHI)
    return false;
  const MCInstrDesc &Desc = opcodeTable().get(*Opcode);
  return !Desc.isAsCheapAsAMove() && !Desc.mayLoad() && !Desc.mayStore() &&
         !Desc.isTerminator() && !Desc.hasUnmodeledSideEffects();
}

bool RedundancySearch::findsPartialRedundancy() {
  for (unsigned Index = 0; Index < Blocks.size(); ++Index)
    findSuccessors(Index);
  DenseSet<std::pair<unsigned, unsigned>> Tried;
  for (const auto &[Instruction, Where] : make_second_range(Expressions)) {
    if (Where.size() < 2 || !isWorthHoisting(Instruction))
      continue;
    for (auto [I, A] : enumerate(Where))
      for (unsigned B : drop_begin(Where, I + 1))
        if (--Budget < 0 ||
            (Tried.insert({A, B}).second && isPartiallyRedundant(A, B)))
          return true;
  }
  return false;
}

bool needsIRBlocks(const FunctionText &Function,
                   ArrayRef<Statement> Statements) {
  auto IsLabel = [](const Statement &S) { return S.Kind == Statement::Label; };
  if (count_if(Statements, IsLabel) < 3)
    return false;
  // Generic instructions that differ may yet be lowered to the same ones.
  if (findText(Function.Body, "= G_") != StringRef::npos)
    return true;
  RedundancySearch Search(Statements);
  return Search.numberValues() && Search.findsPartialRedundancy();
}

} // namespace mirfix
