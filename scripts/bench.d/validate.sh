#!/usr/bin/env bash
# Measures what the validator says of large files when it has only runs, and how
# many planted faults it settles. $GPUS may list fewer GPUs.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

read -ra gpus <<<"${GPUS:-gfx900 gfx90a gfx1030}"

# files_at STAGE: prints one path for each group and GPU.
files_at() {
  local group gpu
  for group in "${libclc_groups[@]}"; do
    for gpu in "${gpus[@]}"; do
      libclc_mir "$group" "$gpu" "$1"
    done
  done
}

# count_verdicts STAGE PASS
count_verdicts() {
  local file
  while IFS= read -r file; do
    # The exit code is 3 or 4 when a function does not pass.
    "$mirfix" -passes="$2" --validate --method=runs "$file" -o /dev/null 2>&1 || (($? > 2))
  done < <(files_at "$1") >"$work/verdicts"
  # shellcheck disable=SC2046 # The counts are separate cells.
  row "$1" "\`$2\`" $(awk '
    /changed functions:/ { for (i = 4; i < NF; i += 2) if ($i ~ /^[0-9]+$/) count[substr($(i + 1), 1, 3)] += $i }
    END {
      all = count["agr"] + count["dif"] + count["unk"]
      printf "%d %d %d %d %.1f%%", all, count["agr"], count["dif"], count["unk"],
        all ? 100 - 100 * count["unk"] / all : 100
    }' "$work/verdicts")
}

table "Verdicts of runs alone on libclc" Form Pass "Changed functions" Agree Differ Unknown Judged
for pass in cleanup llvm:{si-fold-operands,peephole-opt,machine-cse,dead-mi-elimination,si-shrink-instructions}; do
  count_verdicts ssa "$pass"
done
for pass in cleanup llvm:{dead-mi-elimination,si-shrink-instructions,machine-cp}; do
  count_verdicts allocated "$pass"
done

tests=$(dirname "$mirfix")/mirfix-unit-tests
if [[ ! -x $tests ]]; then
  echo "bench: planting faults needs the unit tests, which scripts/test builds" >&2
  exit
fi
table "Planted faults" Fault Planted Differ "Proved harmless" Agree Unknown Settled
MIRFIX_MUTATE=$({ files_at ssa && files_at allocated; } | paste -sd:) \
  "$tests" --gtest_filter='Mutation.*' >"$corpus/escaped-faults.txt" || true
grep -E '^(\||Runs alone)' "$corpus/escaped-faults.txt"
printf '\nThose that escaped are in %s.\n' "${corpus#"$root"/}/escaped-faults.txt"
