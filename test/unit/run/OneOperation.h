// Launches a kernel that applies one operation to each lane's inputs.

#ifndef MIRFIX_TEST_UNIT_RUN_ONEOPERATION_H
#define MIRFIX_TEST_UNIT_RUN_ONEOPERATION_H

#include "test/unit/run/Launches.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace mirfix::operation {

constexpr unsigned Lanes = 64, Bits = 1024;
/// Each lane has a value of that many bits for each of these.
constexpr StringLiteral InputNames[] = {"%a", "%b", "%seed", "%scale", "%old"};
struct Inputs {
  APInt A, B, Seed, Scale, Old;
};
using Results = std::vector<APInt>;

/// Operands are the words of Code that follow a type and name an input. The
/// result is %r, which the lanes in Active compute and store.
inline std::string kernelFor(size_t Number, StringRef Type, StringRef Code,
                             uint64_t Active = ~0ULL) {
  std::string Loads;
  for (auto [Index, Name] : enumerate(InputNames))
    if (size_t At = Code.find((" " + Name).str()); At != StringRef::npos) {
      StringRef Before = Code.take_front(At);
      Loads += formatv(
          "{0}.at = getelementptr [5 x i1024], ptr addrspace(1) %in, i32 %i, "
          "i32 {1}\n{0} = load {2}, ptr addrspace(1) {0}.at\n",
          Name, Index,
          Before.substr(Before.ends_with(">") ? Before.rfind('<')
                                              : Before.find_last_of("( ") + 1));
    }
  return formatv(R"(
    define amdgpu_kernel void @k{0}(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
      %i = call i32 @llvm.amdgcn.workitem.id.x()
      %i64 = zext i32 %i to i64
      %bits = lshr i64 {1}, %i64
      %runs = trunc i64 %bits to i1
      br i1 %runs, label %body, label %end
    body:
      {2}{3}
      %to = getelementptr i1024, ptr addrspace(1) %out, i32 %i
      store {4} %r, ptr addrspace(1) %to
      br label %end
    end:
      ret void
    })",
                 Number, int64_t(Active), Loads, Code, Type);
}

inline const char *const Header = "target triple = \"amdgcn-amd-amdhsa\"\n";
inline const std::vector<std::string> Generic = {"-global-isel",
                                                 "-stop-after=irtranslator"},
                                      Selected = {"-stop-after=amdgpu-isel"},
                                      Final = {"-stop-after=branch-relaxation"};

inline Results run(const CompiledKernels &Kernels, size_t Number,
                   ArrayRef<Inputs> In) {
  std::vector<uint64_t> Words;
  for (const Inputs &Lane : In)
    for (const APInt &Value : {Lane.A, Lane.B, Lane.Seed, Lane.Scale, Lane.Old})
      append_range(Words, ArrayRef(Value.getRawData(), Bits / 64));
  std::vector<uint64_t> Out(Lanes * Bits / 64);
  std::string Bytes = Kernels.run(
      "k" + utostr(Number), {.Grid = Extent{Lanes, 1, 1},
                             .Arguments = {bufferOf(ValueType::U64, Out),
                                           bufferOf(ValueType::U64, Words)}});
  std::memcpy(Out.data(), Bytes.data(), Bytes.size());
  Results Found;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Found.emplace_back(Bits, ArrayRef(Out).slice(Lane * Bits / 64, Bits / 64));
  return Found;
}

inline std::vector<Inputs> randomInputs(std::mt19937_64 &Random) {
  auto Any = [&] {
    std::array<uint64_t, Bits / 64> Words;
    for (uint64_t &Word : Words)
      Word = Random() % 4 ? Random() : -(Random() % 2);
    return APInt(Bits, Words);
  };
  std::vector<Inputs> In;
  while (In.size() < Lanes)
    In.push_back({Any(), Any(), Any(), Any(), Any()});
  return In;
}

inline std::string hex(const APInt &Value) {
  return toString(Value, 16, false);
}

} // namespace mirfix::operation

#endif
