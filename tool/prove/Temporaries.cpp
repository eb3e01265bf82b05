#include "tool/prove/Temporaries.h"

namespace mirfix::proof {
namespace {

struct Scan {
  const Layers &Registers;
  BitVector Temporaries;
  /// The stretch of steps in which each slot was last written.
  std::vector<unsigned> Written;
  unsigned Stretch = 1;
  bool ReadsAllLanes = false;

  void read(ArrayRef<Slot> Words) {
    for (Slot Word : Words)
      if (unsigned Index = Registers.indexOf(Word);
          Written[Index] != Stretch || (ReadsAllLanes && Word.IsVector))
        Temporaries.reset(Index);
  }
  void write(ArrayRef<Slot> Words) {
    for (Slot Word : Words) {
      Stretch += Word == slot::Exec.Lo || Word == slot::Exec.Hi;
      Written[Registers.indexOf(Word)] = Stretch;
    }
  }
  void readAnyLane(Slot From, Slot Lane) {
    ReadsAllLanes = true;
    read({From, Lane});
  }

  void operator()(const step::Copy &Copy) {
    read(Copy.From);
    write(Copy.To);
  }
  void operator()(const step::Compute &Does) {
    read(Does.Inputs);
    read({Does.FlagIn.Lo, Does.FlagIn.Hi});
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
    read({Access.Address.Lo, Access.Address.Hi});
    if (Access.IsStore)
      read(Access.Data);
    else
      write(Access.Data);
  }
  void operator()(const step::Atomic &Atomic) {
    (*this)(Atomic.Where);
    read({Atomic.Data.Lo, Atomic.Data.Hi, Atomic.Expected.Lo,
          Atomic.Expected.Hi});
    write({Atomic.Old.Lo, Atomic.Old.Hi});
  }
  void operator()(const step::Event &Event) {
    for (const step::Event::Operand &Each : Event.Operands)
      read(Each.Value);
  }
  void operator()(const step::Receive &Receive) { write(Receive.To); }
  void operator()(const step::Branch &Branch) {
    read({Branch.Condition.Lo, Branch.Condition.Hi});
    ++Stretch;
  }
  void operator()(const step::EndIfZero &End) {
    read({End.Condition.Lo, End.Condition.Hi});
  }
  void operator()(const auto &) {}
};

} // namespace

BitVector findTemporaries(const Program &P, const Layers &Registers) {
  Scan Found{Registers, BitVector(Registers.numSlots(), true),
             std::vector<unsigned>(Registers.numSlots())};
  // These are read without being named.
  Found.Temporaries.reset(P.NumScalars + P.NumVectors, Registers.numSlots());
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
  }
  return std::move(Found.Temporaries);
}

} // namespace mirfix::proof
