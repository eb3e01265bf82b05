#include "tool/interpreter/Trace.h"

namespace mirfix {

using step::Event;

SmallVector<SeenOperand> operandsOf(const Trace &T, const Trace::Event &E,
                                    unsigned WaveSize) {
  SmallVector<SeenOperand> Operands;
  if (E.Is == Event::Kill)
    return Operands;
  const WordBits *Next = T.Values.data() + E.First;
  for (const Event::Operand &Operand : E.What->Operands) {
    Operands.emplace_back();
    for (Slot Word : Operand.Value) {
      Operands.back().push_back({Next, Word.IsVector != 0});
      Next += Word.IsVector ? WaveSize : 1;
    }
  }
  return Operands;
}

} // namespace mirfix
