#!/usr/bin/env bash
# Times each way of calling gcn-mirfix beside llc, and checks that time and memory
# grow linearly. MIR_TESTS may name a folder of LLVM's own AMDGPU tests, whose
# gfx9 and gfx10 files then make up the directory.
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

# Copies the tests that are for gfx9 and gfx10 alone to $work/tests.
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
  local file peer
  for file in "$work"/tests/*.mir; do
    llc_arguments "$file"
  done >"$work/llc-calls"
  peer=$(runs=3 milliseconds -- xargs -a "$work/llc-calls" -P "$(nproc)" -L 1 llc)
  compare_modes "Directory, $(wc -l <"$work/llc-calls") files" "$work/tests" "$peer"
}

# shape NAME SIZE: prints MIR of one of the shapes in shapes.awk.
shape() { awk -v shape="$1" -v n="$2" -f "$root/scripts/bench.d/shapes.awk"; }

# compare_growth WHAT SMALL LARGE
compare_growth() {
  local input times=() sizes=()
  for input in "$2" "$3"; do
    times+=("$(runs=3 milliseconds -- "$mirfix" --check "$input")")
    sizes+=("$(peak_megabytes "$mirfix" --check "$input")")
  done
  row "$1" "${times[0]} to ${times[1]}" "$(ratio "${times[1]}" "${times[0]}")" \
    "${sizes[0]} to ${sizes[1]}" "$(ratio "${sizes[1]}" "${sizes[0]}")"
}

# grow WHAT SHAPE SIZE
grow() {
  shape "$2" "$3" >"$work/small.mir" && shape "$2" $(($3 * 10)) >"$work/large.mir"
  compare_growth "$1" "$work/small.mir" "$work/large.mir"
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

table "Ten times the input" "What grows" "Time (ms)" Factor "Memory (MB)" Factor
mkdir "$work/many"
for copy in {1..10}; do
  cp -r "$work/tests" "$work/many/$copy"
done
compare_growth "Files" "$work/tests" "$work/many"
grow "Functions, from 500" functions 12500
grow "One block, from 20,000 instructions" block 5000
grow "Blocks in one function, from 1,000" blocks 5000
grow "PHIs that each take the next, from 4,000" phis 4000
grow "The depth of a loop nest, from 2,000" nest 2000
grow "Killed registers and the blocks that they cross, from 4,000" killed 4000
grow "Operands on one line, from 4,000" line 4000
