#!/usr/bin/env bash
# Counts how many changed functions are proved, under `cleanup` and under each
# of llc's passes that keep the control-flow graph, and says why the rest are not.
# KERNELS names another folder of OpenCL files.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

read -ra gpus <<<"${GPUS:-gfx900 gfx90a gfx1030}"
kernels=${KERNELS:-$root/scripts/bench.d/kernels}
pairs=$corpus/pairs-$(basename "$kernels")

# As for -stop-after. Allocation ends when the registers are rewritten.
passes=(si-fix-sgpr-copies si-i1-copies finalize-isel opt-phis dead-mi-elimination
  early-machinelicm machine-cse machine-sink peephole-opt si-fold-operands
  si-load-store-opt si-peephole-sdwa si-shrink-instructions detect-dead-lanes
  si-opt-vgpr-liverange phi-node-elimination si-lower-control-flow
  twoaddressinstruction register-coalescer rename-independent-subregs
  machine-scheduler si-optimize-exec-masking-pre-ra si-form-memory-clauses
  'greedy:virtregrewriter' 'greedy,2:virtregrewriter,2' machine-cp
  si-optimize-exec-masking postra-machine-sink prologepilog machine-latecleanup
  postrapseudos 'si-shrink-instructions,1' si-post-ra-bundler postmisched
  si-memory-legalizer si-insert-waitcnts si-pre-emit-peephole)

# make_pairs PASS: fills a folder with the kernels before and after it.
make_pairs() {
  local source gpu ir name
  mkdir -p "$pairs/$1"/{before,after}
  for source in "$kernels"/*.cl; do
    for gpu in "${gpus[@]}"; do
      ir=$(kernel_ir "$source" "$gpu")
      name=$(basename "$source" .cl).$gpu.mir
      [[ ! $pairs/$1/after/$name -nt $ir ]] || continue
      llc -mcpu="$gpu" -stop-before="${1%:*}" "$ir" -o "$pairs/$1/before/$name"
      llc -mcpu="$gpu" -stop-after="${1#*:}" "$ir" -o "$pairs/$1/after/$name"
    done
  done
}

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
  local identical proved agree differ unknown changed
  "$mirfix" validate "$pairs/$2"/{before,after} >"$work/verdicts" || (($? > 2))
  read -r _ identical proved agree differ unknown < <(tail -1 "$work/verdicts" | tr -cs '0-9\n' ' ')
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

table "Proofs of llc's passes on the kernels" Pass "${columns[@]}"
for pass in "${passes[@]}"; do
  make_pairs "$pass"
  count_verdicts "\`${pass/:/\` to \`}\`" "$pass"
done

table "Why there was no proof" Functions Reason
sed -nE 's/.*: unknown: no proof( for [^ ]+( at [^ ]+)?)?: //p' "$work/reasons" |
  sort | uniq -c | sort -rn | while read -r count reason; do row "$count" "$reason"; done
