#!/usr/bin/env bash
# Shows by what factors time and memory grow with ten times the input.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

# growth SMALL LARGE PROGRAM 'ARGUMENTS': prints the two factors. In the arguments,
# {} stands for the input.
growth() {
  local input words command sizes=()
  read -ra words <<<"$4"
  for input in "$1" "$2"; do
    command=("$3" "${words[@]//'{}'/"$input"}")
    add_command "${command[@]}"
    sizes+=("$(peak_megabytes "${command[@]}")")
  done
  time_commands 5
  printf '%.1f, %.1f\n' "$(ratio "${times[1]}" "${times[0]}")" "$(ratio "${sizes[1]}" "${sizes[0]}")"
}

rewriting=("--diff {}" "--check -passes=tidy {}" "--check -passes=llvm:dead-mi-elimination {}" "--check --validate {}")
others=("validate {} {}.clean" "run {}" "reduce {} --test=grep --test-arg=S_ENDPGM -o {}.reduced")

# grow_shape WHAT SHAPE SIZE
grow_shape() {
  local input mode cells=()
  shape "$2" "$3" >"$work/small.mir" && shape "$2" $(($3 * 10)) >"$work/large.mir"
  for input in "$work"/{small,large}.mir; do
    "$mirfix" "$input" -o "$input.clean"
  done
  for mode in "${rewriting[@]}" "${others[@]}"; do
    cells+=("$(growth "$work"/{small,large}.mir "$mirfix" "$mode")")
  done
  row "$1" "${cells[@]}"
}

grow_files() {
  local copy mode cells=()
  mkdir -p "$work/files/few"
  shape blocks 9 | tee "$work"/files/few/{1..100}.mir >/dev/null
  for copy in {2..10}; do
    cp -r "$work/files/few" "$work/files/$copy"
  done
  for mode in "${rewriting[@]}"; do
    cells+=("$(growth "$work/files/few" "$work/files" "$mirfix" "$mode")")
  done
  row "Files, from 100" "${cells[@]}" "" "" ""
}

# kernels COUNT STEPS: prints OpenCL.
kernels() {
  local kernel step
  for ((kernel = 0; kernel < $1; ++kernel)); do
    echo "kernel void k$kernel(global uint *p) { uint t = __builtin_amdgcn_workitem_id_x(), x = p[t], y = t;"
    for ((step = 0; step < $2; ++step)); do
      echo "x = (x ^ $((kernel + step))) + (y >> 3); y = (y << 1) ^ x;"
    done
    echo 'p[t] = x + y; }'
  done
}

# grow_source WHAT SMALL-SOURCE LARGE-SOURCE
grow_source() {
  local compile=(clang -x cl -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O2 -c -emit-llvm -) ours theirs
  "${compile[@]}" -o "$work/small.bc" <<<"$2"
  "${compile[@]}" -o "$work/large.bc" <<<"$3"
  ours=$(exit_codes=0 growth "$work"/{small,large}.bc "$mirfix" "blame --llc=llc {} -- -mcpu=gfx1030")
  theirs=$(exit_codes=0 growth "$work"/{small,large}.bc llc "-mcpu=gfx1030 {} -o /dev/null")
  row "$1" "$ours" "$theirs"
}

table "Ten times the input: the factors of time and of memory" "What grows" \
  "\`cleanup\`" "\`tidy\`" "An \`llvm:\` pass" "\`--validate\`" "\`validate\`" "\`run\`" "\`reduce\`"
grow_files
grow_shape "Functions, from 500" functions 12500
grow_shape "One block, from 20,000 instructions" block 5000
grow_shape "Blocks in one function, from 1,000" blocks 5000
grow_shape "PHIs that each take the next, from 4,000" phis 4000
grow_shape "The depth of a loop nest, from 2,000" nest 2000
grow_shape "Killed registers and the blocks that they cross, from 4,000" killed 4000
grow_shape "Operands on one line, from 4,000" line 4000

table "The same for a correct compile" "What grows" "\`blame\`" "\`llc\` alone"
grow_source "Kernels, from 20" "$(kernels 20 5)" "$(kernels 200 5)"
grow_source "Statements in one kernel, from 400" "$(kernels 1 200)" "$(kernels 1 2000)"
