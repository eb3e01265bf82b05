// The state in which a symbolic wave starts. The stack pointer is aligned, a
// kernel's work-item ids are small, and other inputs are any values at all.

#include "tool/prove/SymbolicWave.h"

namespace mirfix::proof {

static SymbolicWave::SpillWords findSpillWords(const ProofSide &Side) {
  constexpr size_t Most = 1 << 14;
  const StackFrame &Frame = Side.Frame;
  SymbolicWave::SpillWords Words;
  for (const StackObject &Object : Frame.Objects)
    if (Frame.IsLaidOut && Object.IsInternal &&
        Object.Offset >= Frame.ArgumentBytes)
      for (uint32_t At = Object.Offset;
           Object.contains(At + 3) && At + 4 <= Frame.Size &&
           Words.size() < Most;
           At += 4)
        if (At % 4 == 0 && !Frame.find(At) && !Frame.find(At + 3))
          Words.try_emplace(
              At, Slot{unsigned(Side.P.NumVectors + Words.size()), true});
  return Words;
}

SymbolicWave::SymbolicWave(Attempt &A, Effects &Outside, bool IsFirstVersion)
    : P(A.side(IsFirstVersion).P), IsFirstVersion(IsFirstVersion),
      Spills(IsFirstVersion || A.Before.Frame.IsLaidOut
                 ? SpillWords()
                 : findSpillWords(A.After)),
      Registers(A.G, P, IsFirstVersion, Spills.size()),
      Reaches(P.Blocks.size(), Never), A(A), G(A.G), Conds(G.Conds),
      Outside(Outside) {
  Reaches[0] = Always;
  setConstants();
  setInputs();
}

void SymbolicWave::setConstants() {
  auto Set = [&](Slot Where, uint32_t Bits) {
    Registers.setInitial(Where, G.constant(Bits));
  };
  for (auto [Where, Bits] : P.ScalarConstants)
    Set(Where, Bits);
  // As the runs do.
  bool AsWritten = !A.Before.P.WideLiterals.empty();
  for (auto [Where, Written, Encoded] : P.WideLiterals) {
    Set(Where.Lo, Lo_32(AsWritten ? Written : Encoded));
    Set(Where.Hi, Hi_32(AsWritten ? Written : Encoded));
  }
  if (const std::optional<LayoutSlots> &Layout = P.function().Layout)
    Layout->set(A.side(IsFirstVersion).Frame, Set);
  Set(slot::Zero, 0);
  Set(slot::Mode, P.Mode);

  std::vector<const LaneValues *> &Known = A.LaneConstants;
  for (const auto &Each : P.VectorConstants) {
    size_t Index = find_if(Known,
                           [&](const LaneValues *Other) {
                             return *Other == Each.second;
                           }) -
                   Known.begin();
    if (Index == Known.size())
      Known.push_back(&Each.second);
    ArrayRef<uint32_t> Values(Each.second.data(), P.WaveSize);
    Registers.setInitial(Each.first,
                         all_equal(Values)
                             ? G.constant(Values[0])
                             : G.symbol(Source::LaneConstant, Index, false,
                                        accumulate(Values, 0U, std::bit_or())));
  }
}

/// Each has ten bits, and several may share a register.
void SymbolicWave::limitItemIds() {
  std::map<unsigned, uint32_t> Bits;
  for (const Preload &Each : P.fixedPreloads())
    if (Each.Holds <= AbiValue::ItemIdZ && Each.Words[0].IsVector)
      Bits[Each.Words[0].Index] |= 0x3ff << Each.Shift;
  for (auto [Index, Mask] : Bits)
    Registers.setInitial(
        {Index, true}, A.Rules.masked(Registers.initial({Index, true}), Mask));
}

void SymbolicWave::setInputs() {
  auto Special = to_vector(P.SpecialSlots);
  std::ranges::sort(Special, {}, [](const auto &Each) { return Each.first; });
  for (auto [Unit, Where] : Special)
    Registers.setInitial(Where, G.symbol(Source::SpecialRegister, Unit, true));
  // Registers have their symbols, and are preloaded alike in both versions.
  for (const Preload &Each : P.Preloads)
    for (auto [I, Word] : enumerate(Each.Words))
      if (!isPhysical(Word) && !is_contained(make_second_range(Special), Word))
        Registers.setInitial(Word, G.symbol(Source::Preload,
                                            2 * unsigned(Each.Holds) + I,
                                            !Word.IsVector));

  const StackFrame &Frame = A.side(IsFirstVersion).Frame;
  if (Frame.IsBottom)
    limitItemIds();
  FrameBase = G.Zero;
  if (!Frame.IsBottom) {
    // No scratch is near to 2 GiB for a wave.
    Val Pointer = A.Rules.masked(
        Registers.initial(physicalSlot(word::StackPointer)),
        INT32_MAX & -(StackFrame::StackAlignment << P.StackScale));
    Registers.setInitial(physicalSlot(word::StackPointer), Pointer);
    Val Incoming =
        A.Rules.apply(Primitive::LShr, Pointer, G.constant(P.StackScale));
    FrameBase = A.Rules.masked(A.Rules.apply(Primitive::Add, Incoming,
                                             G.constant(Frame.Alignment - 1)),
                               -Frame.Alignment);
  }

  for (SlotPair Mask : {slot::Exec, slot::Live}) {
    Registers.setInitial(Mask.Lo, A.Lanes.ballot(A.Lanes.activeOnEntry(), 0));
    Registers.setInitial(Mask.Hi, A.Lanes.ballot(A.Lanes.activeOnEntry(), 1));
  }
}

} // namespace mirfix::proof
