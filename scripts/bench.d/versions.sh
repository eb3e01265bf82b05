#!/usr/bin/env bash
# Has other versions of LLVM print MIR, and counts the functions that gcn-mirfix
# rewrites and validates. $CLANGS lists their clang programs, oldest first, and
# $LIBCLC must be a libclc that the oldest can read. An llc beside a clang also
# compiles the results.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

if [[ -z ${CLANGS:-} ]]; then
  echo 'versions: skipped, as CLANGS names no compilers' >&2
  exit 0
fi
read -ra clangs <<<"$CLANGS"
read -ra gpus <<<"${GPUS:-gfx900 gfx1100}"
routines='sin|pow|log1p|cbrt|erfc|fmod|nextafter|mad_sat|mul_hi|rotate|clz'
dumps=$corpus/versions
mkdir -p "$dumps"
"$(dirname "${clangs[0]}")/llvm-extract" --recursive -rfunc="^_Z[0-9]+($routines)[fdil]" \
  "$libclc" -o "$work/libclc.bc"

# place STAGE VERSION: prints where llc stops, without `-stop-`.
place() {
  case $1 in
    generic) echo after=legalizer ;;
    selected) echo after=finalize-isel ;;
    allocated) (($2 < 23)) && echo before=prologepilog || echo before=prolog-epilog ;;
    final) echo after=branch-relaxation ;;
  esac
}

# dump CLANG SOURCE GPU OUT LLC-FLAG...
dump() {
  local clang=$1 source=$2 gpu=$3 out=$4 flag flags=()
  shift 4
  for flag; do
    flags+=(-mllvm "$flag")
  done
  if [[ $source == *.cl ]]; then
    flags+=(-cl-std=CL1.2 -Xclang -mlink-builtin-bitcode -Xclang "$libclc")
  fi
  [[ -s $out ]] ||
    "$clang" -target amdgcn-amd-amdhsa -mcpu="$gpu" -O2 -w -nogpulib -mcode-object-version=5 \
      "${flags[@]}" -S "$source" -o "$out"
}

# compiles LLC FILE FLAG...
compiles() { ("$1" "$2" "${@:3}" -verify-machineinstrs -filetype=obj -o /dev/null || exit 1) &>/dev/null; }

# measure FILE GPU LLC LLC-FLAG...: prints a line of the table's counts.
measure() {
  local file=$1 gpu=$2 llc=$3 passes same=0 validated=0 tried=0 compiled=0
  shift 3
  local tool=("$mirfix" -j1 -mcpu="$gpu")
  "${tool[@]}" -passes=none "$file" 2>"$work/notes" | cmp -s - "$file" && [[ ! -s $work/notes ]] && same=1
  for passes in repair cleanup tidy; do
    "${tool[@]}" -passes=repair,$passes "$file" -o "$work/$passes.mir" 2>/dev/null || : >"$work/$passes.mir"
  done
  validated=$("$mirfix" validate -j1 -mcpu="$gpu" "$file" "$work/cleanup.mir" 2>/dev/null |
    grep -cE '^[^ ]+: (identical|agrees|proved)' || true)
  if [[ -x $llc ]] && compiles "$llc" "$work/repair.mir" -mcpu="$gpu" "$@"; then
    for passes in cleanup tidy; do
      ((++tried))
      compiles "$llc" "$work/$passes.mir" -mcpu="$gpu" "$@" && ((++compiled))
    done
  fi
  echo "1 $same $(grep -c '^name:' "$file") $validated $tried $compiled $file"
}

table 'Other versions of LLVM' Version Dumps 'Read and unchanged' Functions \
  'Rewritten and validated' 'Results that its llc compiles'
for clang in "${clangs[@]}"; do
  version=$("$clang" -dumpversion | cut -d. -f1)
  for source in "$root"/scripts/bench.d/kernels/*.cl "$work/libclc.bc"; do
    for gpu in "${gpus[@]}"; do
      for stage in generic selected allocated final; do
        selector=()
        [[ $stage == generic ]] && selector=(-global-isel)
        where=$(place $stage "$version")
        file=$dumps/$version.$(basename "${source%.*}").$gpu.$stage.mir
        dump "$clang" "$source" "$gpu" "$file" "${selector[@]}" "-stop-$where"
        measure "$file" "$gpu" "$(dirname "$clang")/llc" "${selector[@]}" "-start-$where"
      done
    done
  done | tee "$dumps/$version.counts" | awk -v version="$version" '
    { for (i = 1; i <= 6; i++) sum[i] += $i }
    END {
      printf "| %s | %d | %d | %d | %d (%.1f%%) | %s |\n", version, sum[1], sum[2], sum[3], sum[4],
        100 * sum[4] / sum[3], sum[5] ? sum[6] " of " sum[5] : "no llc"
    }'
done
