#include "tool/support/ExitCode.h"

#include <initializer_list>

namespace mirfix {

ExitCode worstOf(ExitCode A, ExitCode B) {
  for (ExitCode Code : {ExitCode::Failed, ExitCode::Differs, ExitCode::Unjudged,
                        ExitCode::WouldChange})
    if (A == Code || B == Code)
      return Code;
  return ExitCode::Done;
}

} // namespace mirfix
