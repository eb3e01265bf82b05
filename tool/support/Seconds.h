// The unit of every time limit.

#ifndef MIRFIX_TOOL_SUPPORT_SECONDS_H
#define MIRFIX_TOOL_SUPPORT_SECONDS_H

#include <chrono>

namespace mirfix {

using Seconds = std::chrono::duration<double>;

} // namespace mirfix

#endif
