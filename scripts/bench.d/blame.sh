#!/usr/bin/env bash
# Times `blame` beside one compile of the same file by the same llc.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

# scenario TITLE FILE 'LLC-FLAGS' [OPTION...]
scenario() {
  local title=$1 file=$2 flags
  read -r -a flags <<<"$3"
  shift 3
  exit_codes=0 add_command llc "${flags[@]}" "$file" -o /dev/null
  exit_codes='0|3|4' add_command "$mirfix" blame --llc=llc "$@" "$file" -- "${flags[@]}"
  time_commands 5
  row "$title" "$(tail -n 1 "$work/output" | sed 's/.*: //')" "${times[@]}" \
    "$(ratio "${times[1]}" "${times[0]}")" "$(ratio "${processor_times[1]}" "${processor_times[0]}")"
}

kernels=$root/scripts/bench.d/kernels
columns=(Input Result 'llc (ms)' 'blame (ms)' 'Times as long' 'In processor time')
clang -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O2 -c -emit-llvm "$root/docs/tag.cl" -o "$work/tag.bc"
llvm-extract --recursive -rfunc='^_Z[0-9]+(mad_sat|mul_hi|rotate|clz|abs_diff)([a-z]|Dv4_)' "$libclc" -o "$work/integer.bc"

table 'Clearing a correct file' "${columns[@]}"
scenario 'One small kernel' "$work/tag.bc" -mcpu=gfx1030
for name in hashing linear-algebra image; do
  scenario "\`$name.cl\`" "$(kernel_ir "$kernels/$name.cl" gfx1030)" -mcpu=gfx1030
done
scenario "libclc's integer functions" "$work/integer.bc" -mcpu=gfx1030

# With GlobalISel, si-fold-operands miscompiles the small kernel.
table 'Blaming and reducing' "${columns[@]}"
scenario 'One small kernel' "$work/tag.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
llvm-link --suppress-warnings "$work/tag.bc" "$(kernel_ir "$kernels/hashing.cl" gfx1030)" -o "$work/some.bc"
scenario "The same, with \`hashing.cl\`" "$work/some.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
llvm-link --suppress-warnings "$work/tag.bc" "$work/integer.bc" -o "$work/many.bc"
scenario "The same, with libclc's integer functions" "$work/many.bc" '-mcpu=gfx1030 -global-isel' -o "$work/bug.mir"
