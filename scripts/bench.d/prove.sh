#!/usr/bin/env bash
# Counts how many changed functions are proved, under `cleanup` and under each
# of llc's passes.
# KERNELS names another folder of OpenCL files.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

read -ra gpus <<<"${GPUS:-gfx900 gfx90a gfx1030}"
kernels=${KERNELS:-$root/scripts/bench.d/kernels}
pairs=$corpus/pairs-$(basename "$kernels")

# make_cleaned NAME FILE...: fills a folder with the files before and after `cleanup`.
make_cleaned() {
  local folder=$pairs/$1 file
  shift
  mkdir -p "$folder"/{before,after}
  for file in "$@"; do
    cp "$file" "$folder/before"
    "$mirfix" "$file" -o "$folder/after/$(basename "$file")"
  done
}

# count_verdicts LABEL NAME: the exit code is 3 or 4 when a function does not pass.
count_verdicts() {
  local proved agree differ unknown changed
  "$mirfix" validate "$pairs/$2"/{before,after} >"$work/verdicts" || (($? > 2))
  read -r _ _ proved agree differ unknown < <(tail -1 "$work/verdicts" | tr -cs '0-9\n' ' ')
  changed=$((proved + agree + differ + unknown))
  ((changed)) || return 0
  row "$1" "$changed" "$proved" "$agree" "$differ" "$unknown" "$((100 * proved / changed))%"
  "$mirfix" validate --method=proof "$pairs/$2"/{before,after} >>"$work/reasons" || (($? > 2))
}

columns=("Changed functions" Proved Agree Differ Unknown "Share proved")
table "Proofs of cleanup" Input "${columns[@]}"
for stage in ssa non-ssa allocated final; do
  library=() compiled=()
  for gpu in "${gpus[@]}"; do
    for group in "${libclc_groups[@]}"; do
      library+=("$(libclc_mir "$group" "$gpu" $stage)")
    done
    for source in "$kernels"/*.cl; do
      compiled+=("$corpus/$(basename "$source" .cl).$gpu.$stage.mir")
      ir=$(kernel_ir "$source" "$gpu")
      [[ ${compiled[-1]} -nt $ir ]] || compile_mir "$ir" "$gpu" $stage "${compiled[-1]}"
    done
  done
  make_cleaned "libclc-$stage" "${library[@]}"
  count_verdicts "libclc, $stage" "libclc-$stage"
  make_cleaned "kernels-$stage" "${compiled[@]}"
  count_verdicts "Kernels, $stage" "kernels-$stage"
done

sweep=$(dirname "$mirfix")/mirfix-stage-check
if [[ -x $sweep ]]; then
  table "Proofs of llc's passes on the kernels" Pass "${columns[@]}"
  compiled=()
  for source in "$kernels"/*.cl; do
    compiled+=("$(kernel_ir "$source" "${gpus[0]}")")
  done
  # The exit code is 1 when a function differs, which the table shows.
  "$sweep" --verdicts --by-pass --modes=O2 --gpus="${gpus[0]}" "${compiled[@]}" >"$work/passes" || (($? == 1))
  grep '^|' "$work/passes"
else
  echo "bench: going through llc's passes needs the tests, which scripts/test builds" >&2
fi

table "Why cleanup had no proof" Functions Reason
sed -nE 's/.*: unknown: no proof( for [^ ]+( at [^ ]+)?)?: //p' "$work/reasons" |
  sort | uniq -c | sort -rn | while read -r count reason; do row "$count" "$reason"; done
