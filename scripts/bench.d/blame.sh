#!/usr/bin/env bash
# Times `blame` beside one compile of the same file by the same llc.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

# measure COMMAND...: sets $wall and $cpu to the medians of $runs runs, in ms.
measure() {
  local TIMEFORMAT='%R %U %S' status run
  for ((run = 0; run < ${runs:-5}; ++run)); do
    status=0
    { time "$@" >"$work/output" 2>&1 || status=$?; } 2>&1
    if ((status == 1 || status == 2)); then
      cat "$work/output" >&2
      return 1
    fi
  done >"$work/times"
  wall=$(awk '{ print $1 * 1000 }' "$work/times" | median)
  cpu=$(awk '{ print ($2 + $3) * 1000 }' "$work/times" | median)
}

# scenario TITLE FILE 'LLC-FLAGS' [OPTION...]
scenario() {
  local title=$1 file=$2 flags llc_wall llc_cpu
  read -r -a flags <<<"$3"
  shift 3
  measure llc "${flags[@]}" "$file" -o /dev/null
  llc_wall=$wall llc_cpu=$cpu
  runs=3 measure "$mirfix" blame --llc=llc "$@" "$file" -- "${flags[@]}"
  row "$title" "$(tail -n 1 "$work/output" | sed 's/.*: //')" "$llc_wall" "$wall" \
    "$(ratio "$wall" "$llc_wall")" "$(ratio "$cpu" "$llc_cpu")"
}

kernels=$root/scripts/bench.d/kernels
columns=(Input Result 'llc (ms)' 'blame (ms)' 'Times as long' 'In processor time')
clang -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O2 -c -emit-llvm "$root/docs/tag.cl" -o "$work/tag.bc"
llvm-extract --recursive -rfunc='^_Z[0-9]+(mad_sat|mul_hi|rotate|clz|abs_diff)([a-z]|Dv4_)' "$libclc" -o "$work/integer.bc"

table 'Clearing a correct file' "${columns[@]}"
scenario 'One small kernel' "$work/tag.bc" -mcpu=gfx1030
for name in hashing linear-algebra image; do
  scenario "\`$name.cl\`" "$(kernel_ir "$kernels/$name.cl" gfx1030)" -mcpu=gfx1030
done
scenario "libclc's integer functions" "$work/integer.bc" -mcpu=gfx1030

# With GlobalISel, si-fold-operands miscompiles the small kernel.
table 'Blaming and reducing' "${columns[@]}"
scenario 'One small kernel' "$work/tag.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
llvm-link --suppress-warnings "$work/tag.bc" "$(kernel_ir "$kernels/hashing.cl" gfx1030)" -o "$work/some.bc"
scenario "The same, with \`hashing.cl\`" "$work/some.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
llvm-link --suppress-warnings "$work/tag.bc" "$work/integer.bc" -o "$work/many.bc"
scenario "The same, with libclc's integer functions" "$work/many.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
