#!/usr/bin/env bash
# Counts the instructions that `cleanup` and LLVM's own passes leave in compiler
# output, and what llc then makes of the cleaned code.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

read -ra gpus <<<"${GPUS:-gfx900 gfx1030 gfx1100 gfx1200}"
routines=('sin|cos|tan|atan2|sincos' 'pow|rootn|exp10|log1p|cbrt|hypot'
  'lgamma|erfc|remquo|fmod|nextafter' 'mad_sat|mul_hi|rotate|clz|abs_diff|upsample')

# kernel_mir FILE.cl GPU: prints the path of the file's kernels after selection.
kernel_mir() {
  local file
  file=$corpus/$(basename "$1" .cl).$2.ssa.mir
  compile_mir "$(kernel_ir "$1" "$2")" "$2" ssa "$file"
  echo "$file"
}

# Every line of a body that llc prints as an instruction, but for KILL markers.
instructions() {
  awk '/^body:/ { body = 1 } /^\.\.\./ { body = 0 }
    body && /^    / && !/^ *(successors:|liveins:|;|}|$)/ && !/ KILL / { n++ }
    END { print n + 0 }' "$1"
}

# compiled FILE GPU: prints the instructions and scratch bytes of its assembly.
compiled() {
  llc -mcpu="$2" -start-after=finalize-isel -verify-machineinstrs "$1" -o - |
    awk '/^\t[a-z]+_[a-z]/ { n++ } /; ScratchSize:/ { scratch += $3 }
      END { print n + 0, scratch + 0 }'
}

# measure FILE GPU PASSES: leaves in.mir and ours.mir, and prints the counts of
# the input, of llc's result and of ours.
measure() {
  "$mirfix" -mcpu="$2" -passes=repair "$1" -o "$work/in.mir" 2>/dev/null
  "$mirfix" -mcpu="$2" "$work/in.mir" -o "$work/ours.mir"
  llc -mcpu="$2" -run-pass="$3" "$work/in.mir" -o "$work/llc.mir"
  echo "$(instructions "$work/in.mir") $(instructions "$work/llc.mir") $(instructions "$work/ours.mir")"
}

# ssa_row WHAT GPU FILE...
ssa_row() {
  local what=$1 gpu=$2 file counts before after
  shift 2
  for file; do
    counts=$(measure "$file" "$gpu" "$baseline_passes")
    before=$(compiled "$work/in.mir" "$gpu")
    after=$(compiled "$work/ours.mir" "$gpu")
    echo "$counts $before $after"
  done | awk -v what="$what" -v gpu="$gpu" '
    { for (i = 1; i <= NF; i++) sum[i] += $i; worse += $3 > $2 }
    END {
      printf "| %s | %s | %d | %d | %d | %.2f | %d of %d | %+.2f%% | %d → %d |\n", what, gpu,
        sum[1], sum[2], sum[3], (sum[1] - sum[3]) / (sum[1] - sum[2]), worse, NR,
        100 * (sum[6] / sum[4] - 1), sum[5], sum[7]
    }'
}

table 'Instructions after selection' Code GPU Input 'llc leaves' 'cleanup leaves' \
  'Removed, to llc' 'Files with more' 'Compiled instructions' 'Scratch bytes'
for gpu in "${gpus[@]}"; do
  files=()
  for names in "${routines[@]}"; do
    files+=("$(libclc_mir "$names" "$gpu" ssa)")
  done
  ssa_row libclc "$gpu" "${files[@]}"
  files=()
  for source in "$root"/scripts/bench.d/kernels/*.cl; do
    files+=("$(kernel_mir "$source" "$gpu")")
  done
  ssa_row Kernels "$gpu" "${files[@]}"
done

table 'Instructions after allocation' Code GPU Input 'llc leaves' 'cleanup leaves'
for gpu in "${gpus[@]}"; do
  for names in "${routines[@]}"; do
    measure "$(libclc_mir "$names" "$gpu" allocated)" "$gpu" machine-cp,dead-mi-elimination
  done | awk -v gpu="$gpu" '{ for (i = 1; i <= 3; i++) sum[i] += $i }
    END { printf "| libclc | %s | %d | %d | %d |\n", gpu, sum[1], sum[2], sum[3] }'
done
