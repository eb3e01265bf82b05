#!/bin/sh
# Usage: has.sh REGEX... FILE
# Succeeds if FILE's lines, comments aside, match each REGEX. With CANDIDATES
# set, it first keeps a copy of FILE in that folder.
for file; do :; done
if [ -n "${CANDIDATES:-}" ]; then
  cp "$file" "$(mktemp "$CANDIDATES/XXXXXX.mir")"
fi
while [ $# -gt 1 ]; do
  grep -vE '^ *[#;]' "$file" | grep -qE -- "$1" || exit 1
  shift
done
