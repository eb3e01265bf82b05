#!/usr/bin/env bash
# Times each way of calling gcn-mirfix beside llc. MIR_TESTS may name a folder of
# LLVM's own AMDGPU tests, which then make up the directory.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

# Writes one small file for each of libclc's scalar integer functions and GPU.
generate_tests() {
  local name gpu
  mkdir "$work/generated"
  for name in $(llvm-nm --defined-only -j "$libclc" |
    grep -E '^_Z[0-9]+(abs|abs_diff|add_sat|sub_sat|clz|ctz|hadd|rhadd|clamp|max|min|mad_hi|mul_hi|rotate|popcount|upsample)[a-z]+$'); do
    llvm-extract --recursive -func="$name" "$libclc" -o "$work/one.bc"
    for gpu in gfx900 gfx1030; do
      compile_mir "$work/one.bc" $gpu ssa "$work/one.mir"
      {
        echo "# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=$gpu -run-pass=none -o - %s"
        "$mirfix" -passes=repair -mcpu=$gpu "$work/one.mir"
      } >"$work/generated/$name.$gpu.mir"
    done
  done
  mv "$work/generated" "$corpus/tests"
}

# Copies the tests that `cleanup` takes, whatever their GPU, to $work/tests.
collect_tests() {
  local file count=0
  if [[ -z ${MIR_TESTS:-} && ! -d $corpus/tests ]]; then
    generate_tests
  fi
  mkdir "$work/tests"
  while IFS= read -r file; do
    if "$mirfix" "$file" -o /dev/null 2>"$work/notes" && [[ ! -s $work/notes ]]; then
      cp --no-preserve=mode "$file" "$work/tests/$((++count)).mir"
    fi
  done < <(find "${MIR_TESTS:-$corpus/tests}" -name '*.mir' | sort)
}

# llc_arguments FILE [FLAG...]: prints what llc needs to do its own cleanup, or
# only to read and write a file on which that fails.
llc_arguments() {
  local file=$1 passes flags
  shift
  mapfile -t flags < <(grep -m1 'RUN:.*llc' "$file" | cut -d'|' -f1 |
    grep -oE -- '-m(triple|arch|cpu|attr)=[^ ]+')
  for passes in "$baseline_passes" none; do
    if (llc "${flags[@]}" "$@" -run-pass="$passes" "$file" -o /dev/null; exit $?) &>/dev/null; then
      echo "${flags[*]} $* -run-pass=$passes $file -o $work/llc.out" | xargs
      return
    fi
  done
}

# compare_modes WHAT INPUT LLC-TIME FLAG...: one row for each mode. INPUT is a copy.
compare_modes() {
  local what=$1 input=$2 peer=$3 mode plain time
  shift 3
  cp -r "$input" "$work/original"
  local restore=(--prepare "cp -rT $work/original $input")
  plain=(-o "$work/out.mir")
  [[ -d $input ]] && plain=(--check)
  for mode in "${plain[*]}" --diff "-i --rewrite-tests -passes=cleanup" "${plain[*]} -passes=tidy"; do
    # shellcheck disable=SC2086 # A mode is several words.
    time=$(milliseconds "${restore[@]}" -- "$mirfix" "$@" $mode "$input")
    cp -rT "$work/original" "$input"
    row "$what" "\`${mode//$work\//}\`" "$time" "$peer" "$(ratio "$peer" "$time")"
  done
  rm -r "$work/original"
}

# compare_file WHAT FILE FLAG...
compare_file() {
  local what=$1 input=$work/input.mir arguments peer time
  "$mirfix" -passes=repair "${@:3}" "$2" -o "$input"
  shift 2
  read -ra arguments < <(llc_arguments "$input" "$@")
  peer=$(milliseconds -- llc "${arguments[@]}")
  what+=", $(wc -l <"$input") lines"
  compare_modes "$what" "$input" "$peer" "$@"
  time=$(milliseconds -- "$mirfix" "$@" --validate "$input" -o "$work/out.mir")
  row "$what" "\`--validate\`" "$time" "$peer" "$(ratio "$peer" "$time")"
  if grep -q '^isSSA: *true' "$input"; then
    peer=$(milliseconds -- llc "$@" -run-pass=machine-cse "$input" -o "$work/llc.out")
    time=$(milliseconds -- "$mirfix" "$@" -passes=llvm:machine-cse "$input" -o "$work/out.mir")
    row "$what" "\`-passes=llvm:machine-cse\`" "$time" "$peer" "$(ratio "$peer" "$time")"
  fi
  row "$what" "$(peak_megabytes "$mirfix" "$@" "$input")" \
    "$(peak_megabytes llc "${arguments[@]}")" >>"$work/memory-rows"
}

compare_directory() {
  local file peer time
  for file in "$work"/tests/*.mir; do
    llc_arguments "$file"
  done >"$work/llc-calls"
  peer=$(runs=3 milliseconds -- xargs -a "$work/llc-calls" -P "$(nproc)" -L 1 llc)
  compare_modes "Directory, $(wc -l <"$work/llc-calls") files" "$work/tests" "$peer"

  # The worst place for a mistake is the last instruction.
  for file in "$work"/tests/*.mir; do
    sed -zi -E 's/(.*\n +[^;#\n]*[A-Z]_[A-Z])/\1_TYPO_/' "$file"
  done
  time=$(status_limit=2 milliseconds -- "$mirfix" --check "$work/tests")
  row "The same, each with a typing error" "\`--check\`" "$time" "" ""
}

collect_tests
table "Time" Input Mode "gcn-mirfix (ms)" "llc (ms)" "Times faster"
{
  echo '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s'
  shape blocks 9
} >"$work/test.mir"
compare_file "Small test" "$work/test.mir"
large='sinh|cosh|tanh|asinh|acosh|atanh|erf|sinpi|asin|acos|atan|expm1|cospi|tanpi|log2|log10|powr'
compare_file "Large, SSA" "$(libclc_mir "$large" gfx900 ssa)" -mcpu=gfx900
compare_file "Large, allocated" "$(libclc_mir "$large|sin|cos|tan|pow|tgamma" gfx1030 allocated)" -mcpu=gfx1030
compare_directory

table "Peak memory of one process" Input "gcn-mirfix (MB)" "llc (MB)"
cat "$work/memory-rows"
