#!/usr/bin/env bash
# Times the interpreter on a loop of plain 32-bit arithmetic, and shows that a
# longer run takes no more memory.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

# The loop has 12 instructions, of which the last three count its rounds.
cat >"$work/loop.mir" <<'MIR'
---
name: loop
body: |
  bb.0:
    $vgpr0 = V_ADD_U32_e32 $vgpr1, $vgpr0, implicit $exec
    $vgpr1 = V_XOR_B32_e32 $vgpr0, $vgpr2, implicit $exec
    $vgpr2 = V_LSHRREV_B32_e32 3, $vgpr1, implicit $exec
    $vgpr3 = V_MUL_LO_U32_e64 $vgpr0, $vgpr2, implicit $exec
    $vgpr0 = V_SUB_U32_e32 $vgpr0, $vgpr3, implicit $exec
    $vgpr1 = V_AND_B32_e32 $sgpr1, $vgpr1, implicit $exec
    $vgpr2 = V_OR_B32_e32 $vgpr3, $vgpr2, implicit $exec
    $vgpr3 = V_LSHLREV_B32_e32 5, $vgpr0, implicit $exec
    $vgpr1 = V_ADD_U32_e32 $vgpr3, $vgpr1, implicit $exec
    $sgpr0 = S_ADD_I32 $sgpr0, -1, implicit-def $scc
    S_CMP_LG_U32 $sgpr0, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.0, implicit $scc
  bb.1:
    S_ENDPGM 0, implicit $vgpr0
...
MIR

# measure GPU ROUNDS
measure() {
  local seconds kibibytes
  read -r seconds kibibytes < <(/usr/bin/time -f '%U %M' "$mirfix" run "$work/loop.mir" -mcpu="$1" \
    --set="\$sgpr0=$2" --max-steps=$((100 * $2)) 2>&1 >/dev/null)
  row "$1" $((12 * $2 / 1000000)) "$(awk "BEGIN { printf \"%.0f\", 12 * $2 / $seconds / 1e6 }")" $((kibibytes / 1024))
}

table "The interpreter" GPU "Instructions (millions)" "Millions a second" "Memory (MiB)"
for gpu in gfx900 gfx1030; do
  measure "$gpu" 2000000
  measure "$gpu" 10000000
done
