#!/usr/bin/env bash
# What the benchmarks share: the tools, a corpus of compiler output, and timing.
# shellcheck disable=SC2034 # The topics use these variables.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
mirfix=$(readlink -f "${MIRFIX:-$root/build/gcn-mirfix}")
PATH=$(llvm-config-22 --bindir 2>/dev/null || llvm-config --bindir):$PATH
# Generated inputs stay here from one run to the next.
corpus=${CORPUS:-$root/build/bench-corpus}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$corpus"

# LLVM's nearest thing to `cleanup`.
fold=si-fold-operands,dead-mi-elimination
baseline_passes=$fold,machine-cse,peephole-opt,dead-mi-elimination,$fold,machine-cse,peephole-opt,$fold

libclc=${LIBCLC:-/usr/lib/clc/amdgcn-amd-amdhsa.bc}
libclc_groups=('sin|cos|tan|atan2|sincos' 'pow|rootn|exp10|log1p|cbrt|hypot'
  'lgamma|erfc|remquo|fmod|nextafter' 'mad_sat|mul_hi|rotate|clz|abs_diff|upsample|bitselect')

# compile_mir IR GPU STAGE OUT: compiles IR up to ssa, non-ssa, allocated or final.
compile_mir() {
  local stop
  case $3 in
    ssa) stop=-stop-after=finalize-isel ;;
    non-ssa) stop=-stop-after=twoaddressinstruction ;;
    allocated) stop=-stop-before=prologepilog ;;
    final) stop=-stop-after=post-RA-hazard-rec ;;
  esac
  llc -mcpu="$2" "$stop" "$1" -o "$4"
}

# libclc_mir 'sin|cos' GPU STAGE: prints the path of the MIR for the scalar and
# four-element forms of these libclc functions.
libclc_mir() {
  local file=$corpus/${1//|/-}.$2.$3.mir name patterns=()
  if [[ ! -f $file ]]; then
    for name in ${1//|/ }; do
      patterns+=(-rfunc="^_Z${#name}$name([a-z]|Dv4_)")
    done
    llvm-extract --recursive "${patterns[@]}" "$libclc" -o "$work/library.bc"
    compile_mir "$work/library.bc" "$2" "$3" "$work/library.mir"
    mv "$work/library.mir" "$file"
  fi
  echo "$file"
}

# kernel_ir FILE.cl GPU: prints the path of the file's kernels as optimised IR,
# with the parts of libclc that they need.
kernel_ir() {
  local file kernels
  file=$corpus/$2/$(basename "$1" .cl).bc
  if [[ ! $file -nt $1 ]]; then
    kernels=$(grep -zoP 'kernel\s+void\s+\K\w+' "$1" | tr '\0' ,)
    clang -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu="$2" -O2 -w -nogpulib \
      -Xclang -mlink-builtin-bitcode -Xclang "$libclc" -emit-llvm -c "$1" -o - |
      opt -passes=internalize,globaldce -internalize-public-api-list="$kernels" -o "$work/kernels.bc"
    install -D -m 644 "$work/kernels.bc" "$file"
  fi
  echo "$file"
}

# shape NAME SIZE: prints MIR of one of the shapes in shapes.awk.
shape() { awk -v shape="$1" -v n="$2" -f "$root/scripts/bench.d/shapes.awk"; }

# add_command COMMAND...: tries a command, which leaves what it prints in
# $work/output, and lists it for time_commands. Each of its runs must end with one
# of $exit_codes, or else with 0, 1 or the validator's 4.
commands=() accepted=()
add_command() {
  local status=0
  commands+=("${*@Q}") accepted+=("${exit_codes:-0|1|4}")
  "$@" >"$work/output" 2>&1 || status=$?
  require_exit_code $((${#commands[@]} - 1)) $status || {
    tail "$work/output" >&2
    return 1
  }
}

# require_exit_code INDEX STATUS
require_exit_code() {
  if [[ ! $2 =~ ^(${accepted[$1]})$ ]]; then
    echo "bench: exit code $2 from: ${commands[$1]}" >&2
    return 1
  fi
}

# time_commands ROUNDS [HYPERFINE-OPTION...]: sets `times` and `processor_times`
# to the median milliseconds of each listed command, and empties the list. The
# commands take turns, so that a machine whose speed drifts slows all of them alike.
time_commands() {
  local rounds=$1 count=${#commands[@]} turns=() i status
  shift
  for ((i = 0; i < rounds; ++i)); do
    turns+=("${commands[@]}")
  done
  hyperfine --shell=none --ignore-failure --runs 1 --style none \
    --export-json "$work/times.json" "$@" "${turns[@]}" >/dev/null 2>&1
  # One line for each run: its command's index, its exit code and its two times.
  awk -F '[:,]' -v count="$count" '
    $1 ~ /^ *"mean"$/ { wall = $2 }
    $1 ~ /^ *"(user|system)"$/ { processor += $2 }
    $1 ~ /^ *"exit_codes"$/ && getline {
      printf "%d %s %.1f %.1f\n", run++ % count, $1, 1000 * wall, 1000 * processor
      processor = 0
    }' "$work/times.json" >"$work/times"
  while read -r i status _; do
    require_exit_code "$i" "$status"
  done <"$work/times"
  times=() processor_times=()
  for i in "${!commands[@]}"; do
    times+=("$(awk -v i="$i" '$1 == i { print $3 }' "$work/times" | median)")
    processor_times+=("$(awk -v i="$i" '$1 == i { print $4 }' "$work/times" | median)")
  done
  commands=() accepted=()
}

# peak_megabytes COMMAND...: prints the peak memory of its largest process.
peak_megabytes() {
  /usr/bin/time --quiet -f %M -o "$work/memory" "$@" >/dev/null 2>&1 || true
  echo $(($(<"$work/memory") / 1024))
}

# median: prints that of the numbers on standard input.
median() { sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# ratio A B: prints A / B.
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f\n", a / b }'; }

# row CELL...: prints a row of a Markdown table.
row() {
  printf '| %s ' "$@"
  echo '|'
}

# ratio_row INPUT MODE OUR-TIME LLC-TIME
ratio_row() { row "$1" "\`${2//$work\//}\`" "$3" "$4" "$(ratio "$4" "$3")"; }

# table TITLE COLUMN...: starts one.
table() {
  printf '\n## %s\n\n' "$1"
  shift
  row "$@"
  printf '|---%.0s' "$@"
  echo '|'
}
