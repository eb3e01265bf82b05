#!/usr/bin/env bash
# Shows by what factors time and memory grow with ten times the input.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

modes=(--diff "--check -passes=tidy" "--check -passes=llvm:dead-mi-elimination" "--check --validate")

# compare_growth WHAT SMALL LARGE
compare_growth() {
  local mode input command cells=() sizes
  for mode in "${modes[@]}"; do
    sizes=()
    for input in "$2" "$3"; do
      read -ra command <<<"$mode"
      command=("$mirfix" "${command[@]}" "$input")
      add_command "${command[@]}"
      sizes+=("$(peak_megabytes "${command[@]}")")
    done
    time_commands wall 5
    cells+=("$(printf '%.1f, %.1f' "$(ratio "${times[1]}" "${times[0]}")" "$(ratio "${sizes[1]}" "${sizes[0]}")")")
  done
  row "$1" "${cells[@]}"
}

# grow WHAT SHAPE SIZE
grow() {
  shape "$2" "$3" >"$work/small.mir" && shape "$2" $(($3 * 10)) >"$work/large.mir"
  compare_growth "$1" "$work/small.mir" "$work/large.mir"
}

table "Ten times the input: the factors of time and of memory" "What grows" \
  "\`cleanup\`" "\`tidy\`" "An \`llvm:\` pass" "\`--validate\`"
mkdir -p "$work/files/few"
shape blocks 9 | tee "$work"/files/few/{1..100}.mir >/dev/null
for copy in {2..10}; do
  cp -r "$work/files/few" "$work/files/$copy"
done
compare_growth "Files, from 100" "$work/files/few" "$work/files"
grow "Functions, from 500" functions 12500
grow "One block, from 20,000 instructions" block 5000
grow "Blocks in one function, from 1,000" blocks 5000
grow "PHIs that each take the next, from 4,000" phis 4000
grow "The depth of a loop nest, from 2,000" nest 2000
grow "Killed registers and the blocks that they cross, from 4,000" killed 4000
grow "Operands on one line, from 4,000" line 4000
