// What a version's slots hold. A write affects only some lanes, and only on
// some paths, so a slot is a stack of layers, each a value and where it was
// written. All blocks can then run in turn on one set of slots.

#ifndef MIRFIX_TOOL_PROVE_LAYERS_H
#define MIRFIX_TOOL_PROVE_LAYERS_H

#include "tool/interpreter/Program.h"
#include "tool/prove/Graph.h"

namespace mirfix::proof {

class Layers {
public:
  /// A slot's top layer at some time.
  using State = uint32_t;
  struct Write {
    Slot To;
    Cond Where;
    State Before;
  };

  /// The extra vector slots come after the program's own.
  Layers(Graph &G, const Program &P, bool IsFirstVersion, unsigned NumExtra);

  void setInitial(Slot S, Val Holds) { Initial[indexOf(S)] = Holds; }
  /// A physical register starts with a symbol, and any other slot undefined.
  Val initial(Slot S);
  Val undefined(bool IsUniform);

  /// The result is right only within Care.
  Val read(Slot S, Cond Care) { return read(S, stateOf(S), Care); }
  Val read(Slot S, State Then, Cond Care);
  /// After a write of NoValue, nothing is known of the slot.
  void write(Slot S, Val Holds, Cond Where);
  void copy(Slot To, Slot From, Cond Care);

  State stateOf(Slot S) const { return Tops[indexOf(S)]; }
  /// The writes so far, to be undone when a loop is tried again.
  ArrayRef<Write> history() const { return History; }
  void undoFrom(size_t NumWrites);

  unsigned indexOf(Slot S) const {
    return S.Index + (S.IsVector ? NumScalars : 0);
  }
  unsigned numSlots() const { return Tops.size(); }

private:
  struct Layer {
    Val Holds;
    Cond Where;
    State Below;
  };

  Arms findVisible(Slot S, State Then, Cond Care);
  Val trim(ArrayRef<Arm> Visible);

  Graph &G;
  const unsigned NumScalars;
  const bool IsFirstVersion;
  /// Layer 0 stands for the initial value.
  std::vector<Layer> All;
  std::vector<State> Tops;
  std::vector<Val> Initial;
  std::vector<Write> History;
};

} // namespace mirfix::proof

#endif
