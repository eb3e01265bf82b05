// Calls and returns. Until prologepilog has given a function its prologue, the
// wave saves and restores registers in its place. All functions' virtual
// registers have slots of their own, which only recursion must save.

#include "tool/interpreter/launch/KernelWave.h"

#include "llvm/IR/Function.h"

namespace mirfix {

constexpr unsigned MaxCallDepth = 2048;

void KernelWave::save(Slot Where, uint64_t Over) {
  if (!Where.IsVector) {
    Frames.back().Scalars.emplace_back(Where, Registers.scalar(Where));
  } else if (Over) {
    SavedSlot &Saved = Frames.back().Vectors.emplace_back(
        SavedSlot{Where, Over, Registers.values(Where), {}});
    Registers.readUndefinedBits(Where, Saved.Unknown);
  }
}

void KernelWave::enter(unsigned Function, Position Return,
                       WideBits ReturnAddress) {
  const ProgramFunction &Callee = P.Functions[Function];
  bool IsRecursive =
      any_of(Frames, [&](const Frame &F) { return F.Function == Function; });
  Frames.push_back({Function, Return, ReturnAddress});
  for (unsigned Word = 0; !Callee.Frame.IsLaidOut && Word < word::End; ++Word) {
    bool IsKept = Callee.keeps(Word);
    if (Callee.Mentioned[Word] && (IsKept || Word >= word::Vgpr0))
      save(physicalSlot(Word), IsKept ? AllLanes : AllLanes & ~exec());
  }
  for (bool IsVector : {false, true})
    for (unsigned I = Callee.FirstSlot[IsVector];
         IsRecursive && I < Callee.EndSlot[IsVector]; ++I)
      save({I, IsVector}, AllLanes);
  jumpTo(startOf(Callee.FirstBlock));
}

KernelWave::Frame KernelWave::leave() {
  Frame Left = std::move(Frames.back());
  Frames.pop_back();
  for (auto [Where, Value] : Left.Scalars)
    Registers.setScalar(Where, Value);
  for (const SavedSlot &Saved : Left.Vectors)
    Registers.write(Saved.Where, {&Saved.Values, &Saved.Unknown}, Saved.Lanes);
  return Left;
}

void KernelWave::perform(const step::Call &Call) {
  WideBits Target = Registers.pair(Call.Target);
  std::optional<unsigned> Function =
      Target.isKnown() ? Shared.Addresses.functionAt(Target.Value)
                       : std::nullopt;
  if (!Function || *Function == 0)
    return fault(0, false, "calls an address that is no function's");
  if (!P.Functions[*Function].HasBody)
    return stop(LaunchResult::Remark::Limitation,
                "unsupported: a call to @" +
                    Shared.Addresses.functions()[*Function]->getName() +
                    ", which is not in the file");
  if (Frames.size() == MaxCallDepth)
    return fault(0, false, "is " + Twine(MaxCallDepth) + " calls deep");
  if (Call.IsTail && !Frames.empty()) {
    Frame Left = leave();
    return enter(*Function, Left.Return, Left.ReturnAddress);
  }
  // Any value will do that tells the calls apart.
  WideBits Address = WideBits::exactly(Make_64(2, 4 * Origin));
  Registers.setPair(Call.ReturnAddress, Address);
  enter(*Function, nextPosition(), Address);
}

void KernelWave::perform(const step::Return &Return) {
  if (Frames.empty())
    return end();
  WideBits Target = Registers.pair(Return.Target);
  Frame Left = leave();
  if (P.Functions[Left.Function].Frame.IsLaidOut &&
      (!Target.isKnown() || Target.Value != Left.ReturnAddress.Value))
    return fault(0, false, "returns to an address that is not its caller's");
  jumpTo(Left.Return);
}

} // namespace mirfix
