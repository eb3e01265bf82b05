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

# compare_modes WHAT INPUT ROUNDS MODE...: one row for each mode, beside the
# first of the commands that are listed already. INPUT is a copy, and `target`
# has its flags.
compare_modes() {
  local what=$1 input=$2 rounds=$3 mode words turn=${#commands[@]}
  shift 3
  cp -r "$input" "$work/original"
  for mode; do
    read -ra words <<<"$mode"
    add_command "$mirfix" "${target[@]}" "${words[@]}" "$input"
  done
  # Without a warm-up, the command after llc would find its files out of cache.
  time_commands "$rounds" --warmup 1 --prepare "cp -rT $work/original $input"
  for mode; do
    ratio_row "$what" "$mode" "${times[turn++]}" "${times[0]}"
  done
  cp -rT "$work/original" "$input"
  rm -r "$work/original"
}

in_place="-i --rewrite-tests -passes=cleanup"

# compare_file WHAT FILE ROUNDS FLAG...
compare_file() {
  local what=$1 rounds=$3 target=("${@:4}") input=$work/input.mir out="-o $work/out.mir" arguments
  "$mirfix" -passes=repair "${target[@]}" "$2" -o "$input"
  read -ra arguments < <(llc_arguments "$input" "${target[@]}")
  what+=", $(wc -l <"$input") lines"
  add_command llc "${arguments[@]}"
  compare_modes "$what" "$input" "$rounds" "$out" --check --diff "$in_place" "$out -passes=tidy" "$out --validate"
  if grep -q '^isSSA: *true' "$input"; then
    add_command llc "${target[@]}" -run-pass=machine-cse "$input" -o "$work/llc.out"
    compare_modes "$what" "$input" "$rounds" "$out -passes=llvm:machine-cse"
  fi
  row "$what" "$(peak_megabytes "$mirfix" "${target[@]}" "$input")" \
    "$(peak_megabytes llc "${arguments[@]}")" >>"$work/memory-rows"
}

compare_directory() {
  local file target=()
  for file in "$work"/tests/*.mir; do
    llc_arguments "$file"
  done >"$work/llc-calls"
  add_command xargs -a "$work/llc-calls" -P "$(nproc)" -L 1 llc
  # The worst place for a mistake is the last instruction.
  cp -r "$work/tests" "$work/mistyped"
  sed -zi -E 's/(.*\n +[^;#\n]*[A-Z]_[A-Z])/\1_TYPO_/' "$work"/mistyped/*.mir
  exit_codes=2 add_command "$mirfix" --check "$work/mistyped"
  compare_modes "Directory, $(wc -l <"$work/llc-calls") files" "$work/tests" 5 \
    --check --diff "$in_place" "--check -passes=tidy"
  row "The same, each with a typing error" "\`--check\`" "${times[1]}" "" ""
}

collect_tests
table "Time" Input Mode "gcn-mirfix (ms)" "llc (ms)" "Times faster"
{
  echo '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s'
  shape blocks 9
} >"$work/test.mir"
compare_file "Small test" "$work/test.mir" 101
large='sinh|cosh|tanh|asinh|acosh|atanh|erf|sinpi|asin|acos|atan|expm1|cospi|tanpi|log2|log10|powr'
compare_file "Large, SSA" "$(libclc_mir "$large" gfx900 ssa)" 15 -mcpu=gfx900
compare_file "Large, allocated" "$(libclc_mir "$large|sin|cos|tan|pow|tgamma" gfx1030 allocated)" 15 -mcpu=gfx1030
compare_directory

table "Peak memory of one process" Input "gcn-mirfix (MB)" "llc (MB)"
cat "$work/memory-rows"
