// libclc's maths functions, run as MIR, must be within the errors that the
// OpenCL C specification allows ("Relative Error as ULPs") of the host's
// results.

#include "test/unit/run/Launches.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace libclc_test {

using namespace mirfix;

namespace {

using Real = long double;

struct MathFunction {
  std::string Name;
  double Ulps;
  Real (*Unary)(Real);
  Real (*Binary)(Real, Real) = nullptr;
};

const MathFunction Functions[] = {{"sin", 4, sinl},
                                  {"cos", 4, cosl},
                                  {"tan", 5, tanl},
                                  {"asin", 4, asinl},
                                  {"acos", 4, acosl},
                                  {"atan", 5, atanl},
                                  {"sinh", 4, sinhl},
                                  {"cosh", 4, coshl},
                                  {"tanh", 5, tanhl},
                                  {"asinh", 4, asinhl},
                                  {"acosh", 4, acoshl},
                                  {"atanh", 5, atanhl},
                                  {"exp", 3, expl},
                                  {"exp2", 3, exp2l},
                                  {"exp10", 3, exp10l},
                                  {"expm1", 3, expm1l},
                                  {"log", 3, logl},
                                  {"log2", 3, log2l},
                                  {"log10", 3, log10l},
                                  {"log1p", 2, log1pl},
                                  {"sqrt", 3, sqrtl},
                                  {"cbrt", 2, cbrtl},
                                  {"erf", 16, erfl},
                                  {"erfc", 16, erfcl},
                                  {"pow", 16, nullptr, powl},
                                  {"atan2", 6, nullptr, atan2l},
                                  {"hypot", 4, nullptr, hypotl},
                                  {"fmod", 0, nullptr, fmodl}};

constexpr unsigned Count = 256;

/// A kernel for each function, with the name `k_` and its own.
std::string buildIR(StringRef Type, char Letter) {
  std::vector<std::string> Extract = {"-S", "--recursive", "-rglob=^[^l]",
                                      Libclc};
  std::string Kernels;
  for (const MathFunction &F : Functions) {
    std::string Callee = formatv("_Z{0}{1}{2}", F.Name.size(), F.Name,
                                 std::string(F.Binary ? 2 : 1, Letter));
    Extract.push_back("-func=" + Callee);
    Kernels += formatv(
        R"(define amdgpu_kernel void @k_{0}(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {{
      %i = call i32 @llvm.amdgcn.workitem.id.x()
      %p = getelementptr {1}, ptr addrspace(1) %xs, i32 %i
      %q = getelementptr {1}, ptr addrspace(1) %ys, i32 %i
      %x = load {1}, ptr addrspace(1) %p
      %y = load {1}, ptr addrspace(1) %q
      %r = call {1} @{2}({1} %x{3})
      store {1} %r, ptr addrspace(1) %p
      ret void
    }
    )",
        F.Name, Type, Callee, F.Binary ? (", " + Type + " %y").str() : "");
  }
  return runLLVMTool("llvm-extract", Extract) + Kernels;
}

/// Mostly of modest size, and a quarter from the whole range of normal numbers.
template <typename T> std::vector<T> makeArguments(unsigned Seed) {
  std::mt19937_64 Random(Seed);
  std::vector<T> Values;
  for (int Span = std::numeric_limits<T>::max_exponent - 4;
       Values.size() < Count;) {
    int Exponent = Values.size() % 4 ? int(Random() % 10) - 5
                                     : int(Random() % (2 * Span)) - Span;
    T Size = std::ldexp(1 + std::ldexp(double(Random()), -64), Exponent);
    Values.push_back(Random() % 4 ? Size : -Size);
  }
  return Values;
}

template <typename T> double ulpsBetween(T Found, Real Exact) {
  if (Found == T(Exact) || (std::isnan(Found) && std::isnan(Exact)))
    return 0;
  using Limits = std::numeric_limits<T>;
  int Exponent = std::clamp(std::ilogb(Exact), Limits::min_exponent - 1,
                            Limits::max_exponent);
  return std::abs(Found - Exact) /
         std::ldexp(Real(1), Exponent - Limits::digits + 1);
}

template <typename T>
void checkAll(const CompiledKernels &Compiled, ValueType Type) {
  std::vector<T> X = makeArguments<T>(1), Y = makeArguments<T>(2), Found(Count);
  for (const MathFunction &F : Functions) {
    SCOPED_TRACE(F.Name);
    std::string Bytes = Compiled.run(
        "k_" + F.Name, {.Grid = Extent{Count, 1, 1},
                        .Arguments = {bufferOf(Type, X), bufferOf(Type, Y)}});
    std::memcpy(Found.data(), Bytes.data(), Bytes.size());
    for (unsigned I = 0; I < Count; ++I) {
      Real Exact = F.Binary ? F.Binary(X[I], Y[I]) : F.Unary(X[I]);
      // Here libclc itself is out of bounds: lli gets the same 0 and infinity.
      bool IsLibrarysFault =
          (F.Name == "erfc" && Exact < std::numeric_limits<T>::min()) ||
          (F.Name == "pow" && sizeof(T) == 8 && std::abs(Y[I]) > 0x1p64);
      if (IsLibrarysFault || ulpsBetween(Found[I], Exact) <= F.Ulps)
        continue;
      ADD_FAILURE() << std::hexfloat << F.Name << " of " << X[I] << ", " << Y[I]
                    << " is " << double(Exact) << ", not " << Found[I];
      break;
    }
  }
}

const std::vector<std::string> Stages[] = {
    {"-stop-after=branch-relaxation"},
    {"-global-isel", "-stop-after=irtranslator"},
    {"-stop-after=amdgpu-isel"},
    {"-stop-before=prologepilog"},
    {"-global-isel", "-stop-before=instruction-select"},
    {"-O0", "-stop-after=finalize-isel"}};

/// CI takes the last stage and one other, and MIRFIX_ALL_STAGES=1 all.
template <typename T>
void checkStages(const char *Gpu, ValueType Type, StringRef Name,
                 size_t Other) {
  std::string IR = buildIR(Name, Name[0]);
  for (auto [Index, Flags] : enumerate(Stages))
    if (Index == 0 || Index == Other || std::getenv("MIRFIX_ALL_STAGES")) {
      SCOPED_TRACE(Flags.back());
      checkAll<T>(CompiledKernels(IR, Gpu, Flags), Type);
    }
}

} // namespace

TEST(Libclc, FloatsAreWithinOpenClsBounds) {
  checkStages<float>("gfx1100", ValueType::F32, "float", 1);
}

TEST(Libclc, DoublesAreWithinOpenClsBounds) {
  checkStages<double>("gfx900", ValueType::F64, "double", 2);
}

} // namespace libclc_test
