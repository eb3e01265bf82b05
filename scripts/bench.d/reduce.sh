#!/usr/bin/env bash
# Reduces real compiler output with gcn-mirfix and with llvm-reduce, under the
# same test. llvm-reduce is stopped after PEER_SECONDS, and 0 leaves it out.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

peer_seconds=${PEER_SECONDS:-180}
target=(-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900)
compile="llc ${target[*]} -start-after=finalize-isel -verify-machineinstrs -o -"

# plant FILE FUNCTION OUT: puts standard input halfway down a function.
plant() {
  awk -v name="$2" -v lines="$(cat)" '
    /^name:/ { inside = $2 == name }
    { is_instruction = inside && /^    %[0-9]/ }
    NR == FNR { total += is_instruction; next }
    { print }
    is_instruction && ++seen == int(total / 2) { print lines }' "$1" "$1" >"$3"
}

# write_test CONDITION: writes a test of the file $f that counts its runs.
write_test() {
  cat >"$work/test" <<EOF
#!/bin/sh
echo >>"$work/runs"
f=\$1
$1
EOF
  chmod +x "$work/test"
}

# measure COMMAND...: sets $seconds, and $stopped if the command ran out of time.
measure() {
  local start=$EPOCHREALTIME status=0
  : >"$work/runs"
  rm -f "$work/out.mir"
  "$@" -o "$work/out.mir" >"$work/log" 2>&1 || status=$?
  seconds=$(awk -v a="$start" -v b="$EPOCHREALTIME" 'BEGIN { printf "%.1f", b - a }')
  stopped=
  ((status == 124)) && stopped='> '
  if [[ ! -s $work/out.mir ]]; then
    cat "$work/log" >&2
    return 1
  fi
}

# scenario TITLE FILE CONDITION [OPTION...]: the options replace our --test.
scenario() {
  local title=$1 file=$2 ours our_seconds theirs=(- - - -)
  write_test "$3"
  shift 3
  (($# > 0)) || set -- --test="$work/test"
  measure "$mirfix" reduce "$file" "$@"
  "$work/test" "$work/out.mir"
  our_seconds=$seconds
  read -r -a ours < <(tail -n 1 "$work/log" | grep -oE '[0-9.]+' | xargs)
  if ((peer_seconds > 0)); then
    measure timeout "$peer_seconds" llvm-reduce "${target[@]}" --test="$work/test" "$file"
    theirs=("$(wc -l <"$work/out.mir")" "$(wc -l <"$work/runs")" "$stopped$seconds"
      "$stopped$(ratio "$seconds" "$our_seconds")")
  fi
  row "$title" "$(wc -l <"$file")" "${ours[@]:0:3}" "$our_seconds" "${theirs[@]}"
}

ssa=$(libclc_mir 'pow|cbrt' gfx900 ssa)
allocated=$(libclc_mir 'pow|rootn|cbrt' gfx900 allocated)
loops=$(libclc_mir 'fmod|remainder' gfx900 ssa)

plant "$ssa" _Z3powDv4_dS_ "$work/kill.mir" <<'EOF'
    %minus_one:vgpr_32 = V_MOV_B32_e32 -1082130432, implicit $exec
    SI_KILL_F32_COND_IMM_TERMINATOR %minus_one, 0, 3, implicit-def $vcc, implicit $exec
  bb.1:
EOF

# si-fold-operands reads %next after the loop in place of each lane's %mine.
plant "$ssa" _Z3powDv4_dS_ "$work/snapshot.mir" <<'EOF'
    %rounds:vgpr_32 = V_AND_B32_e32 3, %0, implicit $exec
    %zero:sreg_32 = S_MOV_B32 0
    %nobody:sreg_64 = S_MOV_B64 0
  bb.1:
    %gone:sreg_64 = PHI %nobody, %bb.0, %left, %bb.1
    %i:sreg_32 = PHI %zero, %bb.0, %next, %bb.1
    %next:sreg_32 = S_ADD_I32 %i, 1, implicit-def dead $scc
    %mine:vgpr_32 = COPY %next
    %done:sreg_64 = V_CMP_GE_U32_e64 %i, %rounds, implicit $exec
    %left:sreg_64 = SI_IF_BREAK %done, %gone, implicit-def dead $scc
    SI_LOOP %left, %bb.1, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    S_BRANCH %bb.2
  bb.2:
    SI_END_CF %left, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
    %sum:vgpr_32 = V_ADD_U32_e64 %mine, %0, 0, implicit $exec
    S_NOP 0, implicit %sum
EOF

table 'Reducing, beside llvm-reduce' 'The test needs' 'Input lines' Lines Instructions \
  'Test runs' Seconds "llvm-reduce's lines" 'Its runs' 'Its seconds' Speed-up
scenario 'One instruction, SSA' "$ssa" "grep -q V_LDEXP_F64 \"\$f\""
scenario 'One instruction, allocated' "$allocated" "grep -q V_LDEXP_F64 \"\$f\""
scenario 'Two distant instructions, allocated' "$allocated" \
  "awk '/^name:/ { a = 0 } /V_ADD_CO_U32/ { a = 1 } a && /V_LDEXP_F64/ { b = 1 } END { exit !b }' \"\$f\""
scenario 'A loop that llc finds, SSA' "$loops" \
  "llc ${target[*]} -passes='print<machine-loops>' -filetype=null \"\$f\" 2>&1 | grep -q 'Loop at depth'"
scenario 'Two instructions in the assembly, SSA' "$ssa" \
  "$compile \"\$f\" 2>&1 | awk '/v_addc_co_u32/ { a = 1 } /v_ldexp_f64/ { b = 1 } END { exit !(a && b) }'"
scenario 'A verifier failure in llc (--crash)' "$work/kill.mir" \
  "LLVM_DISABLE_SYMBOLIZATION=1 $compile \"\$f\" 2>&1 | grep -q 'Illegal immediate value'" --crash="$compile {}"
scenario 'A miscompiled loop (--miscompile)' "$work/snapshot.mir" \
  "\"$mirfix\" ${target[*]} -passes=llvm:si-fold-operands --validate \"\$f\" >/dev/null 2>&1; [ \$? = 3 ]" \
  --miscompile -passes=llvm:si-fold-operands
