// Which write a register holds at each point. This is SSA form for every 32-bit
// word, virtual or physical, so the passes see all three forms of MIR alike.
//
// Only writes are stored. A rewrite that changes what an instruction reads, or
// takes a write away, therefore leaves the answers right. For what other
// analyses conclude from them, see mayBeStale().

#ifndef MIRFIX_PASSES_ANALYSIS_DEFINITIONS_H
#define MIRFIX_PASSES_ANALYSIS_DEFINITIONS_H

#include "passes/analysis/ProgramOrder.h"
#include "passes/isa/Registers.h"

namespace mirfix {

using DefId = unsigned;
/// Nothing is known: the word has no write here, or one of several.
constexpr DefId NoDef = 0;

struct Def {
  enum KindType : uint8_t {
    Entry,   ///< What a physical register holds when the function starts.
    Merge,   ///< Different writes reach the start of a block.
    Result,  ///< An instruction's result.
    Clobber, ///< An instruction may leave anything here, or the old value.
    Alias,   ///< A move's `implicit-def` of a super-register: no real write.
    Widened, ///< EXEC at the start of a block in which lanes will rejoin.
  };

  unsigned Word;
  /// The first point that sees it.
  Point From;
  KindType Kind;
  bool Erased = false;
  /// What the word held before.
  DefId Previous = NoDef;

  bool hasInstruction() const { return Kind >= Result && Kind <= Alias; }
  /// The point of its instruction.
  Point at() const { return From - 1; }
};

class Definitions {
public:
  Definitions(const MachineFunction &MF, const ProgramOrder &Order);

  const Def &operator[](DefId D) const { return Defs[D]; }
  unsigned size() const { return Defs.size(); }

  WordRange wordsOf(Register Reg, unsigned SubReg = 0) const {
    if (!Reg.isVirtual())
      return physicalWords(Reg);
    WordRange Whole = VirtualWords[Reg.virtRegIndex()];
    return SubReg ? wordsOfPart(Whole, SubReg) : Whole;
  }
  /// There are none for an operand that is no register.
  WordRange wordsOf(const MachineOperand &MO) const {
    return MO.isReg() ? wordsOf(MO.getReg(), MO.getSubReg()) : WordRange();
  }

  /// A use of exactly these words, if an operand can name them.
  std::optional<MachineOperand> operandFor(WordRange Words) const;

  Bank bankOfWord(unsigned Word) const;

  /// The write that the word holds at P.
  DefId reaching(unsigned Word, Point P) const {
    const Span &Last = Latest[Word];
    return P - Last.From < Last.Length ? Last.Held : findReaching(Word, P);
  }

  /// The writes of the instruction at P, erased ones included.
  auto madeAt(Point P) const { return seq(FirstDefAt[P], FirstDefAt[P + 1]); }
  /// Its write to this word, if it has one.
  DefId madeAt(Point P, unsigned Word) const;

  /// The instruction whose Result D is. Null for any other kind of write, and
  /// if the instruction has been erased.
  const MachineInstr *writerOf(DefId D) const {
    return Defs[D].Kind == Def::Result ? Order.at(Defs[D].at()) : nullptr;
  }

  /// Every write to the word.
  ArrayRef<DefId> allOf(unsigned Word) const {
    return ArrayRef(ByWord).slice(Words[Word].FirstDef, Words[Word].NumDefs);
  }

  /// Whether this is the one write to a word of a virtual register. The lanes
  /// that it never writes are undefined.
  bool isSole(DefId D) const {
    return Defs[D].Word >= word::End && Words[Defs[D].Word].NumDefs == 1;
  }

  /// Whether one operand defines all of this virtual register, and none again.
  bool isAssignedOnce(Register Reg) const;

  /// Whether the write can happen more than once in a run of the function.
  bool repeats(DefId D) const {
    return Defs[D].Kind != Def::Entry && Order.blockAt(Defs[D].From).InCycle;
  }

  /// Whether the write has happened whenever the block starts.
  bool precedes(DefId D, const Block &B) const;

  /// What a Merge or a PHI's Result takes from one predecessor.
  struct Input {
    DefId Source;
    /// Null for the start of the function.
    const Block *From;
  };
  bool isJoin(DefId D) const;
  SmallVector<Input, 4> inputsOf(DefId Join) const;

  /// WasRepeated says that the word held the same value before.
  void noteErased(DefId D, bool WasRepeated) {
    Defs[D].Erased = true;
    Latest[Defs[D].Word] = {};
    Words[Defs[D].Word].HasLostValue |= !WasRepeated;
  }
  /// Whether what was worked out for the word at P may be out of date. An
  /// unread write can go, and that changes the merges that it fed. They are
  /// unread too, so it does no harm unless a rewrite reads one.
  bool mayBeStale(unsigned Word, Point P) const {
    return Words[Word].HasLostValue &&
           is_contained({Def::Merge, Def::Alias}, Defs[reaching(Word, P)].Kind);
  }

private:
  friend class DefinitionsBuilder;

  struct WordInfo {
    Register Reg; ///< Only for a virtual register.
    unsigned FirstDef = 0, NumDefs = 0;
    unsigned FirstTransition = 0, NumTransitions = 0;
    bool HasLostValue = false;
  };
  /// From this point on, in the order of the points, a word holds this write.
  struct Transition {
    Point From;
    DefId Held;
  };

  /// Points at which a word holds one write.
  struct Span {
    Point From = 0;
    unsigned Length = 0;
    DefId Held = NoDef;
  };

  WordRange wordsOfPart(WordRange Whole, unsigned SubReg) const;
  DefId findReaching(unsigned Word, Point P) const;
  DefId skipErased(DefId D) const;

  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  const ProgramOrder &Order;
  mutable std::vector<Def> Defs;
  std::vector<DefId> FirstDefAt, ByWord;
  std::vector<WordRange> VirtualWords;
  std::vector<WordInfo> Words;
  std::vector<Transition> Transitions;
  /// The last answer for each word. The next question is usually close by.
  mutable std::vector<Span> Latest;
};

} // namespace mirfix

#endif
