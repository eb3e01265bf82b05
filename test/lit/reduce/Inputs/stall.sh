#!/bin/sh
# Usage: stall.sh hang|interrupt FILE
# Needs V_BFREV. The first candidate that has lost V_NOT makes it hang, or stop
# the reducer as Ctrl-C would.
grep -q V_BFREV "$2" || exit 1
if ! grep -q V_NOT "$2" && mkdir "$ONCE"; then
  if [ "$1" = interrupt ]; then
    kill -TERM "$PPID"
  fi
  sleep 600
fi
exit 0
