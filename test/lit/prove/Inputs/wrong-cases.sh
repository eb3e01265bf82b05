#!/usr/bin/env bash
# Usage: wrong-cases.sh FOLDER. Tries to prove each wrong case in it.
for wrong in "$1"/verdicts/*/wrong.mir; do
  gcn-mirfix validate --method=proof "${wrong%/*}/before.mir" "$wrong"
done
for file in "$1"/miscompiles/*.mir; do
  pass=$(grep -m1 -oP -- '-run-pass=\K[a-z-]+' "$file")
  gcn-mirfix -passes="llvm:$pass" --validate --method=proof "$file" -o /dev/null
done
true
