// Goes through the events of one run that keep their order, and sets the others
// aside.

#ifndef MIRFIX_TOOL_VALIDATE_EVENTCURSOR_H
#define MIRFIX_TOOL_VALIDATE_EVENTCURSOR_H

#include "tool/interpreter/Wave.h"
#include "tool/validate/Pairing.h"

namespace mirfix {

struct EventCursor {
  EventCursor(const Version &V, const Wave &Running, bool IgnoresKills)
      : V(V), Events(Running.trace().Events), IgnoresKills(IgnoresKills) {
    skip();
  }

  bool isAtEnd() const { return At == Events.size(); }
  const Trace::Event &operator*() const { return Events[At]; }
  const Trace::Event *operator->() const { return &Events[At]; }
  const AccessRules &rules() const {
    return V.P.Accesses[Events[At].Access->Rules];
  }
  bool isVolatile(bool IsStore) const {
    return !isAtEnd() && Events[At].Is == step::Event::Volatile &&
           Events[At].Access->IsStore == IsStore;
  }
  bool isUnmatched(size_t Index) const {
    return V.Unmatched[Events[Index].Origin];
  }
  /// Whether the next event that keeps its order is this one again.
  bool repeats() const;

  void advance();
  /// Takes all the parts of one volatile access, and returns its size.
  unsigned takeAccess(std::vector<size_t> &Parts);

  const Version &V;
  ArrayRef<Trace::Event> Events;
  const bool IgnoresKills;
  size_t At = 0;
  /// Those that have yet to be compared. The stores to the stack can be seen
  /// only by a callee.
  std::vector<size_t> Stores, StackStores, Unordered;

private:
  void skip();
};

} // namespace mirfix

#endif
