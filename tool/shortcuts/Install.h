// The only entry to this folder.

#ifndef MIRFIX_TOOL_SHORTCUTS_INSTALL_H
#define MIRFIX_TOOL_SHORTCUTS_INSTALL_H

namespace mirfix {

/// Turns on the shortcuts that this build has. Call it first thing in main.
///
/// GCN_MIRFIX_SHORTCUTS=off in the environment leaves them all off. With
/// `check`, each text is read with and without, and a difference is an error.
void installShortcuts();

} // namespace mirfix

#endif
