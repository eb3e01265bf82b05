#!/usr/bin/env bash
# Compares processor time with `llc -run-pass=none` on hashcat's kernels, which
# have functions of tens of thousands of instructions.
# shellcheck source=scripts/bench.d/common.bash
source "$(dirname "$0")/common.bash"

hashcat=${HASHCAT:-/usr/share/hashcat/OpenCL}

# hashcat_mir NAME KERNEL-GLOB [CLANG-FLAG]: prints the path of the MIR for these
# kernels. The macros are among those that hashcat passes to a GPU's compiler.
hashcat_mir() {
  local file=$corpus/$1${3:-}.mir
  if [[ ! -f $file ]]; then
    clang -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -w -nogpulib "${@:3}" \
      -Xclang -disable-llvm-passes -Xclang -mlink-builtin-bitcode -Xclang "$libclc" \
      -I"$hashcat" -DINCLUDE_PATH="$hashcat" '-DXM2S(x)=#x' '-DM2S(x)=XM2S(x)' -DKERNEL_STATIC \
      -D{VENDOR_ID=64,VECT_SIZE=1,DEVICE_TYPE=4,LOCAL_MEM_TYPE=1,FIXED_LOCAL_SIZE=64,_unroll} \
      -D{DGST_R0=0,DGST_R1=1,DGST_R2=2,DGST_R3=3,DGST_ELEM=8,KERN_TYPE=0} \
      -D{ATTACK_EXEC=11,ATTACK_KERN=3,ATTACK_MODE=3} -emit-llvm -c "$hashcat/$1.cl" -o - |
      opt -passes='internalize,default<O2>' -internalize-public-api-list="$2" -o "$work/kernels.bc"
    compile_mir "$work/kernels.bc" gfx900 ssa "$work/kernels.mir"
    "$mirfix" -passes=repair "$work/kernels.mir" -o "$file" 2>/dev/null
  fi
  echo "$file"
}

# compare FILE MODE...
compare() {
  local file=$1 mode turn=0
  shift
  add_command llc -run-pass=none "$file" -o "$work/llc.out"
  for mode; do
    add_command "$mirfix" "$mode" "$file" -o "$work/out.mir"
  done
  time_commands 5
  for mode; do
    ratio_row "$(basename "$file" .mir), $(wc -l <"$file") lines" "$mode" "${processor_times[++turn]}" "${processor_times[0]}"
  done
}

table "Processor time on huge functions" Input Mode "gcn-mirfix (ms)" "llc (ms)" "Times faster"
compare "$(hashcat_mir m01700_a3-optimized 'm01700_[ms]0*')" --validate
compare "$(hashcat_mir m01400_a0-pure 'm01400_*')" --validate
compare "$(hashcat_mir m17400_a3-optimized 'm17400_*')" --validate
compare "$(hashcat_mir m00100_a1-pure 'm00100_*')" --validate
compare "$(hashcat_mir m06100_a3-optimized 'm06100_*')" --validate
compare "$(hashcat_mir m00000_a0-optimized 'm00000_*')" --validate
compare "$(hashcat_mir m13100_a1-pure 'm13100_*')" --validate
compare "$(hashcat_mir m17200_a1-pure 'm17200_*')" --validate
compare "$(hashcat_mir m01700_a3-optimized 'm01700_[ms]0*' -g)" -passes=cleanup -passes=tidy
compare "$(hashcat_mir m17400_a3-optimized 'm17400_[ms]0*' -g)" -passes=cleanup -passes=tidy
