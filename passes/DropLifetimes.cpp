// Deletes lifetime markers that can't help to share a stack slot.
//
// Stack colouring merges objects whose lifetimes are apart. If they all end in
// one run of markers, they overlap just before it.

#include "passes/PassTable.h"
#include "passes/rewrite/Change.h"

namespace mirfix {

static void finish(Rewriter &R) {
  SmallVector<Point> Markers;
  SmallDenseSet<int, 8> Objects, EndingTogether;
  unsigned MostTogether = 0;
  for (Point P : seq(R.order().numPoints())) {
    const MachineInstr *MI = R.order().at(P);
    bool IsMarker = MI && MI->isLifetimeMarker();
    if (IsMarker) {
      if (!isRewritable(*MI) || !MI->getOperand(0).isFI())
        return;
      Markers.push_back(P);
      Objects.insert(MI->getOperand(0).getIndex());
    }
    if (IsMarker && MI->getOpcode() == TargetOpcode::LIFETIME_END) {
      EndingTogether.insert(MI->getOperand(0).getIndex());
      MostTogether = std::max(MostTogether, EndingTogether.size());
    } else if (MI || P == R.order().blockAt(P).End) {
      EndingTogether.clear();
    }
  }
  if (Markers.empty() || MostTogether < Objects.size())
    return;

  // An object that kept only some of its markers would have another lifetime.
  Change C(R, Markers.front());
  for (Point P : Markers)
    C.erase(P);
  C.commit("delete the lifetime markers: no two objects can share a slot");
}

extern const RewritePass DropLifetimes = {
    {"drop-lifetimes", "Delete lifetime markers that free no stack",
     R"(Deletes `LIFETIME_START` and `LIFETIME_END` if all the marked stack objects end
together, so that no two of them could share a slot.
)",
     R"(LIFETIME_START %stack.0
$sgpr0 = S_MOV_B32 %stack.0
LIFETIME_END %stack.0
S_ENDPGM 0, implicit $sgpr0
)",
     R"($sgpr0 = S_MOV_B32 %stack.0
S_ENDPGM 0, implicit $sgpr0
)"},
    nullptr,
    finish};

} // namespace mirfix
