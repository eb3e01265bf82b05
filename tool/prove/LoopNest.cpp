#include "tool/prove/LoopNest.h"

namespace mirfix::proof {
namespace {

constexpr unsigned NoBlock = ~0U;
/// Each level multiplies the rounds of those inside it.
constexpr unsigned MostNested = 32;
using BlockList = SmallVector<unsigned, 2>;

/// By its steps, which is what the interpreter goes by. The declared order is
/// kept, because it does not depend on the layout.
BlockList successorsOf(const Program &P, unsigned Index) {
  const ProgramBlock &Block = P.Blocks[Index];
  BlockList Found;
  bool FallsThrough = true;
  for (unsigned I = Block.Begin; I < Block.Exit && FallsThrough; ++I) {
    if (const auto *Branch = std::get_if<step::Branch>(&P.Steps[I].Does))
      Found.push_back(Branch->Target);
    FallsThrough = P.Steps[I].mayFallThrough();
  }
  if (FallsThrough)
    Found.push_back(Index + 1);
  std::ranges::stable_sort(Found, {}, [&](unsigned Target) {
    return find(Block.Successors, Target) - Block.Successors.begin();
  });
  return Found;
}

std::vector<unsigned> reversePostOrder(ArrayRef<BlockList> Successors) {
  std::vector<unsigned> Order;
  std::vector<bool> Seen(Successors.size());
  Seen[0] = true;
  SmallVector<std::pair<unsigned, unsigned>> Stack = {{0, 0}};
  while (!Stack.empty()) {
    auto &[Block, Done] = Stack.back();
    if (Done == Successors[Block].size()) {
      Order.push_back(Stack.pop_back_val().first);
    } else if (unsigned Next = Successors[Block].rbegin()[Done++];
               !Seen[Next]) {
      Seen[Next] = true;
      Stack.emplace_back(Next, 0);
    }
  }
  std::ranges::reverse(Order);
  return Order;
}

} // namespace

LoopNest findLoops(const Program &P) {
  size_t Size = P.Blocks.size();
  std::vector<BlockList> Successors(Size), Predecessors(Size);
  for (unsigned Block = 0; Block < Size; ++Block)
    Successors[Block] = successorsOf(P, Block);
  std::vector<unsigned> Order = reversePostOrder(Successors), Rank(Size);
  for (auto [Place, Block] : enumerate(Order)) {
    Rank[Block] = Place;
    for (unsigned Next : Successors[Block])
      Predecessors[Next].push_back(Block);
  }

  // The header of the innermost loop around each block, other than its own.
  // Inner loops have later headers, so they are found first.
  LoopNest Nest;
  std::vector<unsigned> Parent(Size, NoBlock), Heights(Size);
  for (unsigned Header : reverse(Order)) {
    BlockList Waiting;
    copy_if(Predecessors[Header], std::back_inserter(Waiting),
            [&](unsigned From) { return Rank[From] >= Rank[Header]; });
    if (!Waiting.empty())
      Nest.ByHeader[Header].Blocks = {Header};
    while (!Waiting.empty()) {
      unsigned Block = Waiting.pop_back_val();
      while (Parent[Block] != NoBlock)
        Block = Parent[Block];
      if (Rank[Block] < Rank[Header])
        return {.Obstacle = "a loop has more than one way in"};
      if (Block == Header)
        continue;
      Parent[Block] = Header;
      Heights[Header] = std::max(Heights[Header], Heights[Block] + 1);
      if (Heights[Header] > MostNested)
        return {.Obstacle = "the loops are nested too deeply"};
      append_range(Waiting, Predecessors[Block]);
    }
  }

  auto IsIn = [&](unsigned Block, unsigned Header) {
    while (Block != NoBlock && Block != Header)
      Block = Parent[Block];
    return Block == Header;
  };
  for (unsigned Block : Order) {
    (Parent[Block] == NoBlock ? Nest.Outermost
                              : Nest.ByHeader[Parent[Block]].Blocks)
        .push_back(Block);
    for (unsigned Next : Successors[Block])
      for (unsigned Around = Nest.ByHeader.count(Block) ? Block : Parent[Block];
           Around != NoBlock && !IsIn(Next, Around); Around = Parent[Around])
        Nest.ByHeader[Around].Exits.push_back(Next);
  }
  Nest.Predecessors = std::move(Predecessors);
  return Nest;
}

} // namespace mirfix::proof
