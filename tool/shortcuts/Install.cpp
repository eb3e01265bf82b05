#include "tool/shortcuts/Install.h"

#include "tool/shortcuts/Heap.h"
#include "tool/shortcuts/Hooks.h"

#include <cstdlib>

namespace mirfix {

void installShortcuts() {
  StringRef Choice = std::getenv("GCN_MIRFIX_SHORTCUTS");
  ShortcutSettings &Settings = shortcutSettings();
  Settings.QuickLiveness = Choice != "off";
  Settings.Check = Choice == "check";
  if (Choice == "off")
    return;
#if MIRFIX_SHORTCUTS
  Settings.Parser = &parserHooks();
  tuneHeap();
#endif
}

} // namespace mirfix
