#include "tool/validate/EventCursor.h"

namespace mirfix {

using Event = step::Event;

void EventCursor::skip() {
  for (; !isAtEnd(); ++At) {
    Event::Kind Is = Events[At].Is;
    if (Is == Event::Store)
      Stores.push_back(At);
    else if (Is == Event::Unordered)
      Unordered.push_back(At);
    else if (Is != Event::Kill || !IgnoresKills)
      return;
  }
}

void EventCursor::advance() {
  // It may overwrite what a plain store has put there.
  if (Events[At].Is == Event::Volatile && Events[At].Access->IsStore)
    Stores.push_back(At);
  ++At;
  skip();
}

bool EventCursor::repeats() const {
  const auto *Next = find_if(Events.drop_front(At + 1), [&](const auto &E) {
    return E.Is != Event::Store &&
           (E.Origin != Events[At].Origin ||
            (E.Access == Events[At].Access && E.What == Events[At].What));
  });
  return Next != Events.end() && Next->Origin == Events[At].Origin &&
         !(Next->Lanes & Events[At].Lanes);
}

unsigned EventCursor::takeAccess(std::vector<size_t> &Parts) {
  bool IsStore = Events[At].Access->IsStore;
  uintptr_t Pointer = rules().Pointer;
  SmallVector<int64_t> Offsets;
  unsigned Bytes = 0;
  do {
    Offsets.push_back(rules().Offset);
    Bytes += Events[At].Access->Bytes;
    Parts.push_back(At);
    advance();
  } while (isVolatile(IsStore) && (Events[At].Access->IsContinuation ||
                                   (Pointer && rules().Pointer == Pointer &&
                                    !is_contained(Offsets, rules().Offset))));
  return Bytes;
}

} // namespace mirfix
