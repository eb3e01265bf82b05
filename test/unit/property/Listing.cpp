// Works out liveness for a generated function and prints it. It shares no code
// with the passes' own analysis, which it helps to test.

#include "test/unit/property/Listing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace mirfix::property {

using Units = std::set<StringRef>;

static Units liveOut(const Block &B, ArrayRef<Units> LiveIn) {
  Units Live(B.ReadOnExit.begin(), B.ReadOnExit.end());
  for (unsigned Successor : B.Successors)
    Live.insert(LiveIn[Successor].begin(), LiveIn[Successor].end());
  return Live;
}

/// Takes Live from after the instruction to before it. Returns the flags that
/// would be true, by position.
static std::vector<std::pair<size_t, StringRef>> stepBack(const Instruction &I,
                                                          Units &Live) {
  std::vector<std::pair<size_t, StringRef>> Flags;
  auto IsLive = [&](const RegisterOperand &Op) {
    return any_of(Op.Units, [&](StringRef U) { return Live.contains(U); });
  };
  for (const RegisterOperand &Op : I.Registers)
    if (Op.IsDef && !IsLive(Op))
      Flags.emplace_back(Op.Position, "dead ");
  for (const RegisterOperand &Op : I.Registers)
    if (Op.Overwrites)
      for (StringRef Unit : Op.Units)
        Live.erase(Unit);
  for (const RegisterOperand &Op : reverse(I.Registers))
    if (!Op.IsDef) {
      if (!IsLive(Op))
        Flags.emplace_back(Op.Position, "killed ");
      Live.insert(Op.Units.begin(), Op.Units.end());
    }
  return Flags;
}

static std::vector<Units> findLiveIns(ArrayRef<Block> Blocks) {
  std::vector<Units> LiveIn(Blocks.size());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (size_t B = Blocks.size(); B-- > 0;) {
      Units Live = liveOut(Blocks[B], LiveIn);
      for (const Instruction &I : reverse(Blocks[B].Instructions))
        stepBack(I, Live);
      Changed |= Live.size() != LiveIn[B].size();
      LiveIn[B] = std::move(Live);
    }
  return LiveIn;
}

std::string printBody(std::vector<Block> Blocks, unsigned FlagPercent,
                      Random &Rng) {
  std::vector<Units> LiveIn = findLiveIns(Blocks);
  std::string Body;
  for (auto [Number, B] : enumerate(Blocks)) {
    Units Live = liveOut(B, LiveIn);
    for (Instruction &I : reverse(B.Instructions)) {
      auto Flags = stepBack(I, Live);
      sort(Flags, std::greater());
      for (auto [Position, Flag] : Flags)
        if (Position != StringRef::npos && Rng.below(100) < FlagPercent)
          I.Text.insert(Position, Flag);
    }

    Body += "  bb." + utostr(Number) + ":\n";
    if (!B.Successors.empty()) {
      auto Name = [](unsigned Successor) { return "%bb." + utostr(Successor); };
      std::vector<std::string> Names(B.Successors.size());
      transform(B.Successors, Names.begin(), Name);
      Body += "    successors: " + join(Names, ", ") + "\n";
    }
    std::erase_if(Live, [](StringRef Unit) { return Unit.starts_with("%"); });
    if (!Live.empty())
      Body += "    liveins: " + join(Live, ", ") + "\n";
    for (const Instruction &I : B.Instructions)
      Body += "    " + I.Text + "\n";
  }
  return Body;
}

} // namespace mirfix::property
