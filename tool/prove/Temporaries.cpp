#include "tool/prove/Temporaries.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix::proof {
namespace {

bool isFixed(Slot Word) {
  return Word.Index <
         (Word.IsVector ? slot::NumFixedVectors : slot::NumFixedScalars);
}

struct Mentions {
  /// The blocks in which the slot is read before any write, and is written.
  SmallVector<unsigned, 1> Exposed, Written;
  /// The slots from which all its lanes are copied, as for a PHI. A loop that
  /// carries it must carry those too, for the lanes that have left.
  SmallVector<unsigned, 1> WholeSources;
};

/// A physical register may hold several values at once, in different lanes, and
/// late code has no branches that show it. So it is a temporary only if it is
/// read soon after it is written, with no branch or change of EXEC in between.
/// For the other slots, the liveness along the blocks is enough.
struct Scan {
  const Layers &Registers;
  BitVector CarriedByAll{Registers.numSlots()};
  std::vector<Mentions> OfSlot{Registers.numSlots()};
  /// The stretch of steps in which each slot was last written.
  std::vector<unsigned> Written = std::vector<unsigned>(Registers.numSlots());
  unsigned Stretch = 1, Block = 0;
  bool ReadsAllLanes = false;

  bool endsWithBlock(ArrayRef<unsigned> Blocks) const {
    return !Blocks.empty() && Blocks.back() == Block;
  }
  void read(ArrayRef<Slot> Words) {
    for (Slot Word : Words) {
      unsigned Index = Registers.indexOf(Word);
      Mentions &Own = OfSlot[Index];
      if ((ReadsAllLanes && Word.IsVector) ||
          (isFixed(Word) && Written[Index] != Stretch))
        CarriedByAll.set(Index);
      else if (!endsWithBlock(Own.Written) && !endsWithBlock(Own.Exposed))
        Own.Exposed.push_back(Block);
    }
  }
  void write(ArrayRef<Slot> Words) {
    for (Slot Word : Words) {
      unsigned Index = Registers.indexOf(Word);
      Stretch += Word == slot::Exec.Lo || Word == slot::Exec.Hi;
      Written[Index] = Stretch;
      if (!endsWithBlock(OfSlot[Index].Written))
        OfSlot[Index].Written.push_back(Block);
    }
  }
  void readAnyLane(Slot From, Slot Lane) {
    ReadsAllLanes = true;
    read({From, Lane});
  }

  void operator()(const step::Copy &Copy) {
    if (ReadsAllLanes && !isFixed(Copy.From)) {
      OfSlot[Registers.indexOf(Copy.To)].WholeSources.push_back(
          Registers.indexOf(Copy.From));
      ReadsAllLanes = false;
    }
    read(Copy.From);
    write(Copy.To);
  }
  void operator()(const step::Compute &Does) {
    read(Does.Inputs);
    read(Does.FlagIn.words());
    write({Does.Result.Lo, Does.Result.Hi, Does.FlagOut.Lo, Does.FlagOut.Hi});
  }
  void operator()(const step::Uninterpreted &Unknown) {
    for (const step::Uninterpreted::Input &Each : Unknown.Inputs)
      read(Each.From);
    write(Unknown.Results);
  }
  void operator()(const step::ReadLane &Read) {
    readAnyLane(Read.From, Read.Lane);
    write(Read.To);
  }
  void operator()(const step::ReadFirstLane &Read) {
    readAnyLane(Read.From, Read.From);
    write(Read.To);
  }
  void operator()(const step::WriteLane &Write) {
    read({Write.From, Write.Lane});
  }
  void operator()(const step::Indexed &Move) {
    read(Move.Words);
    read({Move.Index, Move.Value});
  }
  void operator()(const step::Access &Access) {
    read(Access.Address.words());
    if (Access.IsStore)
      read(Access.Data);
    else
      write(Access.Data);
  }
  void operator()(const step::Atomic &Atomic) {
    (*this)(Atomic.Where);
    read({Atomic.Data.Lo, Atomic.Data.Hi, Atomic.Expected.Lo,
          Atomic.Expected.Hi});
    write(Atomic.Old.words());
  }
  void operator()(const step::Event &Event) {
    for (const step::Event::Operand &Each : Event.Operands)
      read(Each.Value);
  }
  void operator()(const step::Receive &Receive) { write(Receive.To); }
  void operator()(const step::Branch &Branch) {
    read(Branch.Condition.words());
    ++Stretch;
  }
  void operator()(const step::EndIfZero &End) { read(End.Condition.words()); }
  void operator()(const auto &) {}
};

void scanBlocks(const Program &P, Scan &Found) {
  // These are read without being named.
  Found.CarriedByAll.set(P.NumScalars + P.NumVectors,
                         Found.Registers.numSlots());
  Found.read(
      {slot::Exec.Lo, slot::Exec.Hi, slot::Mode, slot::LiveLo, slot::LiveHi});
  for (unsigned Word = 0; Word < word::End && !P.function().Frame.IsBottom;
       ++Word)
    if (Word != word::Scc)
      Found.read(physicalSlot(Word));
  for (const ProgramBlock &Block : P.Blocks) {
    ++Found.Stretch;
    for (const Step &Each :
         ArrayRef(P.Steps).slice(Block.Begin, Block.End - Block.Begin)) {
      Found.ReadsAllLanes = Each.Lanes != Reach::Active;
      std::visit(Found, Each.Does);
    }
    ++Found.Block;
  }
}

} // namespace

Temporaries::Temporaries(const Program &P, const Layers &Registers,
                         const LoopNest &Loops, Budget &Work) {
  Scan Found{Registers};
  scanBlocks(P, Found);
  auto Carry = [&](unsigned Index, unsigned Header) {
    for (SmallVector<unsigned> Waiting = {Index};
         !Waiting.empty() && Work.spend();)
      if (unsigned Next = Waiting.pop_back_val();
          Carried.insert({Next, Header}).second)
        append_range(Waiting, Found.OfSlot[Next].WholeSources);
  };
  for (unsigned Index : Found.CarriedByAll.set_bits())
    Carry(Index, AnyLoop);

  // A loop carries what is live at its header. It also carries what is live at
  // an exit, for the lanes that left in an earlier iteration.
  std::vector<SmallVector<unsigned, 1>> BoundedLoops(P.Blocks.size());
  BitVector InLoop(P.Blocks.size());
  for (const auto &[Header, Loop] : Loops.ByHeader) {
    for (unsigned Block : Loop.Blocks)
      InLoop.set(Block);
    BoundedLoops[Header].push_back(Header);
    for (unsigned Exit : Loop.Exits)
      BoundedLoops[Exit].push_back(Header);
  }
  std::vector<unsigned> LastLive(P.Blocks.size(), ~0U), LastWritten = LastLive;
  for (auto [Index, Own] : enumerate(Found.OfSlot)) {
    if (Found.CarriedByAll[Index] ||
        none_of(Own.Written, [&](unsigned Block) { return InLoop[Block]; }))
      continue;
    for (unsigned Block : Own.Written)
      LastWritten[Block] = Index;
    for (auto &Waiting = Own.Exposed; !Waiting.empty() && Work.spend();) {
      unsigned Block = Waiting.pop_back_val();
      if (std::exchange(LastLive[Block], Index) == Index)
        continue;
      for (unsigned Header : BoundedLoops[Block])
        Carry(Index, Header);
      copy_if(Loops.Predecessors[Block], std::back_inserter(Waiting),
              [&](unsigned From) { return LastWritten[From] != Index; });
    }
  }
}

} // namespace mirfix::proof
