#include "tool/interpreter/Program.h"
#include "passes/isa/Names.h"

#include "llvm/IR/Intrinsics.h"

namespace mirfix {

StringRef ListingEntry::name() const {
  return Intrinsic ? Intrinsic::getBaseName(Intrinsic)
                   : opcodeTable().getName(Opcode);
}

void LayoutSlots::set(const StackFrame &Frame,
                      function_ref<void(Slot, uint32_t)> Set) const {
  Set(Growth, Frame.growth());
  Set(AlignmentMask, -Frame.Alignment);
  for (auto [Where, Object] : zip_equal(Offsets, Frame.Objects))
    Set(Where, Object.Offset);
}

std::vector<Preload> Program::fixedPreloads() const {
  std::vector<Preload> Fixed;
  copy_if(Preloads, std::back_inserter(Fixed),
          [](const Preload &Each) { return all_of(Each.Words, isPhysical); });
  return Fixed;
}

WordSet Program::preloadedWords() const {
  WordSet Words;
  for (const Preload &Each : fixedPreloads())
    for (Slot Word : Each.Words)
      Words.set(wordOf(Word));
  for (Slot Word : PreloadedArguments)
    Words.set(wordOf(Word));
  if (!function().Frame.IsBottom)
    Words.set(word::StackPointer);
  return Words;
}

uint8_t Program::storesOrderedBy(const Synchronization &Strength) const {
  return Strength.orderedStores() & ~(mayShareGroup() ? 0 : LdsStores);
}

uint8_t Program::storesOrderedBy(const step::Event &Fence) const {
  return storesOrderedBy(Fence.Strength) & ~Source.StoresLeftByFences;
}

std::string nameOfWord(unsigned Word) {
  MCRegister Reg = Word == word::Scc    ? specialRegisters().Scc
                   : Word == word::Mode ? specialRegisters().Mode
                                        : physicalRegister({Word, 1});
  return "$" + StringRef(registerTable().getName(Reg)).lower();
}

} // namespace mirfix
