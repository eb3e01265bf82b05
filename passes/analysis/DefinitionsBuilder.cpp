#include "passes/analysis/DefinitionsBuilder.h"

#include "passes/analysis/JoinFinder.h"
#include "passes/isa/Gpu.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Opcodes.h"

#include <bitset>

namespace mirfix {

constexpr WordRange ExecWords = {word::ExecLo, 2};
/// VCC, EXEC, M0, SCC and the mode.
constexpr WordRange SpecialWords = {word::VccLo, word::Vgpr0 - word::VccLo};

void DefinitionsBuilder::build() {
  numberWords();
  Out.Defs.reserve(word::End + 2 * Order.numPoints());
  Out.Defs.push_back({0, 0, Def::Entry}); // NoDef
  for (unsigned Word : seq<unsigned>(word::End))
    Out.Defs.push_back({Word, 0, Def::Entry});
  for (const Block &B : Order.blocks())
    addWidenedExec(B);

  LastWritten.resize(Out.Words.size());
  Out.FirstDefAt.reserve(Order.numPoints() + 1);
  for (Point P : seq(Order.numPoints())) {
    Out.FirstDefAt.push_back(Out.Defs.size());
    if (const MachineInstr *MI = Order.at(P))
      addWrites(*MI, P);
  }
  unsigned NumWrites = Out.Defs.size();
  Out.FirstDefAt.push_back(NumWrites);

  groupByWord();
  placeMerges();
  if (Out.Defs.size() > NumWrites)
    groupByWord();
  for (unsigned Word : seq<unsigned>(Out.Words.size()))
    if (Out.Words[Word].NumDefs > 1)
      recordHistory(Word);
}

void DefinitionsBuilder::numberWords() {
  unsigned NumRegisters = Out.MRI.getNumVirtRegs();
  Out.Words.reserve(word::End + 2 * NumRegisters);
  Out.Words.resize(word::End);
  Out.VirtualWords.reserve(NumRegisters);
  for (unsigned Index : seq(NumRegisters)) {
    Register Reg = Register::index2VirtReg(Index);
    unsigned Bits = 32;
    if (const TargetRegisterClass *Class = Out.MRI.getRegClassOrNull(Reg))
      Bits = Out.TRI.getRegSizeInBits(*Class);
    WordRange Words = {unsigned(Out.Words.size()),
                       uint16_t(divideCeil(Bits, 32)), Bits % 32 != 0};
    Out.VirtualWords.push_back(Words);
    for (unsigned I = 0; I < Words.Count; ++I)
      Out.Words.push_back({Reg});
  }
}

/// llc lowers SI_ELSE and SI_END_CF at the start of their block, so whatever
/// comes before them there may already run with the lanes that they bring back.
void DefinitionsBuilder::addWidenedExec(const Block &B) {
  Point First = B.Begin;
  while (First < B.End && Order.at(First)->isPHI())
    ++First;
  for (Point P = First; P < B.End; ++P) {
    Control Steers = traitsOf(*Order.at(P)).Steers;
    if (Steers != Control::Else && Steers != Control::EndCf)
      continue;
    if (P > First)
      for (unsigned Word : ExecWords.words())
        Out.Defs.push_back({Word, First, Def::Widened});
    return;
  }
}

void DefinitionsBuilder::add(WordRange Words, Point P, Def::KindType Kind) {
  for (unsigned Word : Words.words())
    if (std::exchange(LastWritten[Word], P + 1) != P + 1)
      Out.Defs.push_back({Word, P + 1, Kind});
}

/// What a register operand that MI defines does to its words.
static Def::KindType kindOfWrite(const MachineInstr &MI,
                                 const MachineOperand &MO) {
  const Traits &T = traitsOf(MI);
  // Within a bundle, a later instruction may still read the old value.
  if (MI.isBundled())
    return Def::Clobber;
  if (MO.isImplicit() && !isDeclared(MO))
    return T.Move && isSuperRegisterHint(MO) && !readsIndex(MI) ? Def::Alias
                                                                : Def::Clobber;
  bool Overwrites =
      T.Pure ||
      (T.Steers != Control::None && T.Steers != Control::MoveIndexed) ||
      MI.getDesc().mayLoad() || isLaneMaskTerminator(MI);
  bool KeepsPart = T.KeepsPartOfResult && MO.getOperandNo() == 0 &&
                   isVector(bankOf(MO.getReg(), MI.getMF()->getRegInfo()));
  return Overwrites && !KeepsPart && !(T.Move && readsIndex(MI)) ? Def::Result
                                                                 : Def::Clobber;
}

void DefinitionsBuilder::addWrites(const MachineInstr &MI, Point P) {
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.isDef())
      continue;
    WordRange Words = Out.wordsOf(MO);
    add(Words, P, Words.Half ? Def::Clobber : kindOfWrite(MI, MO));
    // `undef %0.sub0 = ...` gives up the rest of the register.
    if (MO.getSubReg() && MO.isUndef())
      add(Out.wordsOf(MO.getReg()), P, Def::Clobber);
  }
  if (!traitsOf(MI).Pure)
    addUndeclaredWrites(MI, P);
}

/// si-fix-sgpr-copies may put the lane's number in $m0.
static bool mayWriteLaneThroughM0(const MachineInstr &MI) {
  return MI.getOpcode() == commonOpcodes().WriteLane &&
         MI.getOperand(2).isReg() && MI.getOperand(2).getReg().isVirtual() &&
         Gpu(MI.getMF()->getSubtarget()).writesLanesThroughM0();
}

void DefinitionsBuilder::addUndeclaredWrites(const MachineInstr &MI, Point P) {
  if (traitsOf(MI).Steers == Control::KillFloat) {
    add(ExecWords, P, Def::Result);
    add({word::Scc, 1}, P, Def::Clobber);
  }
  if (traitsOf(MI).Steers == Control::AdjustStack)
    add({word::StackPointer, 1}, P, Def::Clobber);
  // A generic intrinsic may be selected to anything, control flow included.
  if (MI.isInlineAsm() ||
      (MI.getDesc().isPreISelOpcode() && MI.hasUnmodeledSideEffects()))
    add(SpecialWords, P, Def::Clobber);
  // Any other may become indexing or interpolation.
  else if (MI.getDesc().isPreISelOpcode() || mayWriteLaneThroughM0(MI))
    add({word::M0, 1}, P, Def::Clobber);

  const auto *Mask = find_if(
      MI.operands(), [](const MachineOperand &MO) { return MO.isRegMask(); });
  bool HasMask = Mask != MI.operands_end();
  if (!HasMask && !MI.getDesc().isCall())
    return;
  // No mask lists EXEC, but every calling convention preserves it.
  for (auto [Word, Reg] : mentionedPhysicalWords())
    if (!ExecWords.contains(Word) && (!HasMask || Mask->clobbersPhysReg(Reg)))
      add({Word, 1}, P, Def::Clobber);
}

/// The words that a call can matter to. No rewrite brings in another register.
ArrayRef<std::pair<unsigned, MCRegister>>
DefinitionsBuilder::mentionedPhysicalWords() {
  if (!Mentioned.empty())
    return Mentioned;
  std::bitset<word::End> Seen;
  auto Mention = [&](WordRange Words) {
    for (unsigned Word : Words.words())
      if (!Seen.test(Word)) {
        Seen.set(Word);
        Mentioned.emplace_back(Word, physicalRegister({Word, 1}));
      }
  };
  Mention(SpecialWords);
  for (Point P : seq(Order.numPoints()))
    if (const MachineInstr *MI = Order.at(P))
      for (const MachineOperand &MO : MI->operands())
        if (MO.isReg() && MO.getReg().isPhysical())
          Mention(physicalWords(MO.getReg()));
  return Mentioned;
}

void DefinitionsBuilder::groupByWord() {
  for (Definitions::WordInfo &Info : Out.Words)
    Info.NumDefs = 0;
  for (const Def &D : drop_begin(Out.Defs))
    ++Out.Words[D.Word].NumDefs;
  unsigned Next = 0;
  for (Definitions::WordInfo &Info : Out.Words) {
    Info.FirstDef = Next;
    Next += std::exchange(Info.NumDefs, 0);
  }
  Out.ByWord.resize(Next);
  for (DefId D : seq<DefId>(1, Out.Defs.size())) {
    Definitions::WordInfo &Info = Out.Words[Out.Defs[D].Word];
    Out.ByWord[Info.FirstDef + Info.NumDefs++] = D;
  }
}

SmallVector<unsigned, 16> DefinitionsBuilder::writersOf(unsigned Word) const {
  SmallVector<unsigned, 16> Blocks;
  for (DefId D : Out.allOf(Word)) {
    unsigned Index = Order.indexOf(Order.blockAt(Out.Defs[D].From));
    if (Blocks.empty() || Blocks.back() != Index)
      Blocks.push_back(Index);
  }
  return Blocks;
}

/// A block that dominates these, which ascend. It is the nearest unless that is
/// far to seek.
static int commonDominator(ArrayRef<Block> Blocks, ArrayRef<unsigned> Some) {
  constexpr unsigned MaxSteps = 64;
  unsigned Root = Some.front();
  for (unsigned Steps = 0;
       Blocks[Root].DominatesUntil <= Blocks[Some.back()].Begin; ++Steps)
    Root = Steps < MaxSteps ? Blocks[Root].Dominator : 0;
  return Root;
}

/// A virtual register needs merges only below a block that dominates its
/// writes. Elsewhere it holds NoDef, which says as much as a merge would.
void DefinitionsBuilder::placeMerges() {
  if (Order.blocks().front().MBB->succ_empty())
    return;
  std::vector<std::pair<int, unsigned>> RootAndWord;
  for (unsigned Word : seq<unsigned>(Out.Words.size())) {
    if (Out.Words[Word].NumDefs < 2)
      continue;
    if (Word < word::End)
      RootAndWord.emplace_back(JoinFinder::Start, Word);
    else if (auto Writers = writersOf(Word); Writers.size() > 1)
      RootAndWord.emplace_back(commonDominator(Order.blocks(), Writers), Word);
  }
  sort(RootAndWord);
  JoinFinder Joins(Order);
  for (auto [Root, Word] : reverse(RootAndWord))
    for (unsigned Join : Joins.find(writersOf(Word), Root))
      Out.Defs.push_back({Word, Order.blocks()[Join].Begin, Def::Merge});
}

void DefinitionsBuilder::recordHistory(unsigned Word) {
  Definitions::WordInfo &Info = Out.Words[Word];
  auto Writes = MutableArrayRef(Out.ByWord).slice(Info.FirstDef, Info.NumDefs);
  // At one point, Entry comes before Merge, and that before Widened.
  auto Earlier = [&](DefId A, DefId B) {
    return std::pair(Out.Defs[A].From, Out.Defs[A].Kind) <
           std::pair(Out.Defs[B].From, Out.Defs[B].Kind);
  };
  if (!is_sorted(Writes, Earlier))
    sort(Writes, Earlier);

  // The writes that dominate the current point, and where each stops doing so.
  SmallVector<std::pair<DefId, Point>, 16> Scopes = {{NoDef, NoPoint}};
  auto LeaveScopesUpTo = [&](Point P) {
    while (Scopes.back().second <= P) {
      Point End = Scopes.pop_back_val().second;
      Out.Transitions.push_back({End, Scopes.back().first});
    }
  };
  Info.FirstTransition = Out.Transitions.size();
  for (DefId D : Writes) {
    Def &Write = Out.Defs[D];
    LeaveScopesUpTo(Write.From);
    Write.Previous = Scopes.back().first;
    Point End = Order.blockAt(Write.From).DominatesUntil;
    if (Scopes.back().second == End)
      Scopes.pop_back();
    Scopes.emplace_back(D, End);
    Out.Transitions.push_back({Write.From, D});
  }
  LeaveScopesUpTo(Order.numPoints() - 1);
  Info.NumTransitions = Out.Transitions.size() - Info.FirstTransition;
}

} // namespace mirfix
