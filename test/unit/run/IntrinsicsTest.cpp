// Launches the operations that have no row in a table, as generic MIR and as
// the instructions that llc makes of them.

#include "test/unit/run/OneOperation.h"

#include <gtest/gtest.h>

namespace intrinsics_test {

using namespace mirfix;
using namespace mirfix::operation;

namespace {

/// Gives a lane's result from all lanes' inputs.
using Reference = std::function<APInt(ArrayRef<Inputs> In, unsigned Lane)>;

struct Case {
  std::string Type, Code;
  /// Without one, the stages must agree with each other.
  Reference Expect = {};
};

constexpr uint64_t SomeLanes = 0xf7ff0ff3dffffbfe;

void check(const std::string &Gpu, ArrayRef<std::vector<std::string>> Stages,
           uint64_t Active, ArrayRef<Case> Cases) {
  std::string IR = Header;
  for (auto [Number, Each] : enumerate(Cases))
    IR += kernelFor(Number, Each.Type, Each.Code, Active);
  std::mt19937_64 Random(1);
  std::vector<Inputs> In = randomInputs(Random);
  std::vector<Results> Expected(Cases.size());
  for (auto [Each, Lanes] : zip(Cases, Expected))
    for (unsigned Lane = 0; Each.Expect && Lane < In.size(); ++Lane)
      Lanes.push_back(Active >> Lane & 1 ? Each.Expect(In, Lane).zext(Bits)
                                         : APInt(Bits, 0));
  for (const std::vector<std::string> &Stage : Stages) {
    CompiledKernels Kernels(IR, Gpu, Stage, "+wavefrontsize64");
    for (auto [Number, Each] : enumerate(Cases)) {
      SCOPED_TRACE(Each.Code + " " + Stage.back());
      Results Found;
      ASSERT_NO_THROW(Found = run(Kernels, Number, In));
      if (Expected[Number].empty())
        Expected[Number] = Found;
      auto [Ours, Theirs] = std::ranges::mismatch(Found, Expected[Number]);
      EXPECT_TRUE(Ours == Found.end())
          << "lane " << Ours - Found.begin() << " has " << hex(*Ours)
          << ", not " << hex(*Theirs);
    }
  }
}

Case call(const std::string &Type, const std::string &Call,
          Reference Expect = {}) {
  return {Type, "%r = call " + Type + " @llvm.amdgcn." + Call,
          std::move(Expect)};
}

using Binary = std::function<APInt(const APInt &, const APInt &)>;

Reference overLanes(unsigned Width, int64_t Start, const Binary &Combine) {
  return [=](ArrayRef<Inputs> In, unsigned) {
    APInt Total(Width, Start, /*isSigned=*/true);
    for (auto [Lane, Values] : enumerate(In))
      if (SomeLanes >> Lane & 1)
        Total = Combine(Total, Values.A.trunc(Width));
    return Total;
  };
}

Reference quadSad(unsigned Width, bool SkipsZero) {
  return [=](ArrayRef<Inputs> In, unsigned Lane) {
    APInt Sums(4 * Width, 0);
    for (unsigned I = 0; I < 4; ++I) {
      uint64_t Sum = In[Lane].Old.extractBitsAsZExtValue(Width, I * Width);
      for (unsigned J = 0; J < 4; ++J) {
        int X = In[Lane].A.extractBitsAsZExtValue(8, 8 * (I + J)),
            Y = In[Lane].B.extractBitsAsZExtValue(8, 8 * J);
        Sum += SkipsZero && Y == 0 ? 0 : std::abs(X - Y);
      }
      Sums.insertBits(Sum, I * Width, Width);
    }
    return Sums;
  };
}

} // namespace

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OF(EXPRESSION) [](const APInt &A, [[maybe_unused]] const APInt &B) { return EXPRESSION; }

TEST(Intrinsics, WideIntegersAgreeWithAPInt) {
  // `#` is the type, and %n is an amount to shift by.
  const std::pair<std::string, Binary> Operations[] = {
      {"add # %a, %b", OF(A + B)},
      {"sub # %a, %b", OF(A - B)},
      {"mul # %a, %b", OF(A * B)},
      {"xor # %a, %b", OF(A ^ B)},
      {"shl # %a, %n", OF(A << (B.getRawData()[0] % 64 * 3 / 2))},
      {"lshr # %a, %n", OF(A.lshr(B.getRawData()[0] % 64 * 3 / 2))},
      {"ashr # %a, %n", OF(A.ashr(B.getRawData()[0] % 64 * 3 / 2))},
      {"call # @llvm.smin(# %a, # %b)", OF(APIntOps::smin(A, B))},
      {"call # @llvm.umax(# %a, # %b)", OF(APIntOps::umax(A, B))},
      {"call # @llvm.abs(# %a, i1 false)", OF(A.abs())},
      {"call # @llvm.sadd.sat(# %a, # %b)", OF(A.sadd_sat(B))},
      {"call # @llvm.usub.sat(# %a, # %b)", OF(A.usub_sat(B))},
      {"call # @llvm.ctpop(# %a)", OF(APInt(32, A.popcount()))},
      {"call # @llvm.ctlz(# %a, i1 false)", OF(APInt(32, A.countl_zero()))},
      {"call # @llvm.cttz(# %a, i1 false)", OF(APInt(32, A.countr_zero()))},
      {"call # @llvm.bswap(# %a)", OF(A.byteSwap())},
      {"call # @llvm.bitreverse(# %a)", OF(A.reverseBits())},
      {"call # @llvm.fshl(# %a, # %a, # %b)", OF(A.rotl(B))},
      {"call # @llvm.fshr(# %a, # %a, # %b)", OF(A.rotr(B))},
      {"%c = icmp slt # %a, %b\n%r = zext i1 %c to #", OF(APInt(1, A.slt(B)))},
      {"%c = icmp uge # %a, %b\n%r = zext i1 %c to #", OF(APInt(1, A.uge(B)))},
      {"%p = call {#, i1} @llvm.umul.with.overflow(# %a, # %n)\n"
       "%c = extractvalue {#, i1} %p, 1\n%r = zext i1 %c to #",
       OF(APInt(1, (A.zext(256) * (B.getRawData()[0] % 64 * 3 / 2)).getActiveBits() > A.getBitWidth()))}};
  // clang-format on
  std::vector<Case> Cases;
  for (unsigned Width : {112, 128})
    for (const auto &[Code, Compute] : Operations) {
      std::string Type = "i" + utostr(Width);
      std::string Text = "%low = and # %b, 63\n%thrice = mul # %low, 3\n"
                         "%n = lshr # %thrice, 1\n";
      Text += Code[0] == '%' ? Code : "%r = " + Code;
      Cases.push_back({Type, join(split(Text, '#'), Type),
                       [=](ArrayRef<Inputs> In, unsigned Lane) {
                         return Compute(In[Lane].A.trunc(Width),
                                        In[Lane].B.trunc(Width));
                       }});
    }
  check("gfx900", {Generic}, ~0ULL, Cases);
}

TEST(Intrinsics, SaturatingShiftsAgreeWithAPInt) {
  std::vector<Case> Cases;
  for (unsigned Width : {8, 32, 64})
    for (bool Signed : {false, true}) {
      std::string Type = "i" + utostr(Width);
      // Small values and small shifts, so that about half of them fit.
      std::string Text =
          formatv("%x = {1}shr {0} %a, 3\n%n = and {0} %b, 7\n"
                  "%r = call {0} @llvm.{2}shl.sat({0} %x, {0} %n)",
                  Type, Signed ? "a" : "l", Signed ? "s" : "u");
      Cases.push_back({Type, Text, [=](ArrayRef<Inputs> In, unsigned Lane) {
                         APInt A = In[Lane].A.trunc(Width);
                         unsigned By = In[Lane].B.getRawData()[0] % 8;
                         return Signed ? A.ashr(3).sshl_sat(By)
                                       : A.lshr(3).ushl_sat(By);
                       }});
    }
  check("gfx900", {Generic, Final}, ~0ULL, Cases);
}

TEST(Intrinsics, WideDivisionAgreesWithAPInt) {
  // Without this, llc turns it into a loop before there is any MIR.
  std::vector<std::string> Stage = Generic;
  Stage.push_back("-expand-div-rem-bits=128");
  const std::pair<std::string, Binary> Operations[] = {{"udiv", OF(A.udiv(B))},
                                                       {"urem", OF(A.urem(B))},
                                                       {"sdiv", OF(A.sdiv(B))},
                                                       {"srem", OF(A.srem(B))}};
  std::vector<Case> Cases;
  for (const auto &[Name, Compute] : Operations)
    Cases.push_back(
        {"i128",
         "%less = ashr i128 %b, 40\n%odd = or i128 %less, 5\n%r = " + Name +
             " i128 %a, %odd",
         [=](ArrayRef<Inputs> In, unsigned Lane) {
           return Compute(In[Lane].A.trunc(128),
                          In[Lane].B.trunc(128).ashr(40) | 5);
         }});
  check("gfx900", {Stage}, ~0ULL, Cases);
}

// clang-format off
TEST(Intrinsics, ReductionsAndQuadSumsAgreeWithTheHost) {
  check("gfx900", {Generic, Selected, Final}, SomeLanes, {
      call("i32", "wave.reduce.add(i32 %a, i32 1)", overLanes(32, 0, OF(A + B))),
      call("i32", "wave.reduce.sub(i32 %a, i32 1)", overLanes(32, 0, OF(A - B))),
      call("i64", "wave.reduce.xor(i64 %a, i32 1)", overLanes(64, 0, OF(A ^ B))),
      call("i32", "wave.reduce.min(i32 %a, i32 1)", overLanes(32, INT32_MAX, OF(APIntOps::smin(A, B)))),
      call("i64", "wave.reduce.max(i64 %a, i32 1)", overLanes(64, INT64_MIN, OF(APIntOps::smax(A, B)))),
      call("i64", "qsad.pk.u16.u8(i64 %a, i32 %b, i64 %old)", quadSad(16, false)),
      call("i64", "mqsad.pk.u16.u8(i64 %a, i32 %b, i64 %old)", quadSad(16, true)),
      call("<4 x i32>", "mqsad.u32.u8(i64 %a, i32 %b, <4 x i32> %old)", quadSad(32, true))});
}

TEST(Intrinsics, MeanWhatLlcMakesOfThem) {
  check("gfx1200", {Final, Generic}, SomeLanes, {
      call("i32", "update.dpp(i32 %old, i32 %a, i32 273, i32 13, i32 11, i1 false)"),
      call("i64", "update.dpp(i64 %old, i64 %a, i32 27, i32 15, i32 15, i1 true)"),
      call("i32", "mov.dpp(i32 %a, i32 258, i32 7, i32 15, i1 false)"),
      call("i32", "mov.dpp8(i32 %a, i32 342391)"),
      call("i32", "permlane16(i32 %old, i32 %a, i32 19088743, i32 -19088744, i1 false, i1 false)"),
      call("i64", "permlanex16(i64 %old, i64 %a, i32 19088743, i32 5, i1 false, i1 true)"),
      call("i32", "permlanex16.var(i32 %old, i32 %a, i32 %b, i1 false, i1 false)"),
      call("i64", "icmp.i64(i32 %a, i32 %b, i32 40)"),
      call("i64", "fcmp.i64(float %a, float %b, i32 12)"),
      call("i32", "sudot4(i1 true, i32 %a, i1 false, i32 %b, i32 %old, i1 true)"),
      call("float", "cvt.off.f32.i4(i32 %a)"),
      {"half", "%r = call half @llvm.fptrunc.round(float %a, metadata !\"round.upward\")"},
      {"half", "%r = call half @llvm.fptrunc.round(float %a, metadata !\"round.towardzero\")"},
      {"i32", "%c = icmp ult i32 %a, 99\n%v = call i1 @llvm.amdgcn.wqm.vote(i1 %c)\n"
              "%r = zext i1 %v to i32"},
      {"i64", "%r = call i64 @llvm.read_register(metadata !{!\"exec\"})"},
      {"i32", "%all = call i32 @llvm.amdgcn.set.inactive(i32 %a, i32 7)\n"
              "%next = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %all, i32 177, i32 15, i32 15, i1 false)\n"
              "%sum = add i32 %all, %next\n"
              "%r = call i32 @llvm.amdgcn.strict.wwm(i32 %sum)"},
      {"float", "%next = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %a, i32 228, i32 15, i32 15, i1 true)\n"
                "%r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %next, i32 2)"}});
}
// clang-format on

TEST(Intrinsics, BuffersAndDynamicStackObjectsHoldWhatWasPutThere) {
  // A raw buffer of the inputs, in which each lane has 640 bytes.
  const std::string Buffer =
      "%rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc("
      "ptr addrspace(1) %in, i16 0, i64 20480, i32 159744)\n"
      "%own = mul i32 %i, 640\n";
  Reference FirstWord = [](ArrayRef<Inputs> In, unsigned Lane) {
    return In[Lane].A.trunc(32);
  };
  Reference InRange = [&](ArrayRef<Inputs> In, unsigned Lane) {
    return Lane < 32 ? FirstWord(In, Lane) : APInt(32, 0);
  };
  check("gfx900", {Generic, Selected, Final}, SomeLanes,
        {{"i32",
          Buffer + "%r = call i32 @llvm.amdgcn.raw.ptr.buffer.load("
                   "ptr addrspace(8) %rsrc, i32 %own, i32 0, i32 0)",
          InRange},
         {"i32",
          "%words = or i32 %i, 8\n"
          "%object = alloca i32, i32 %words, addrspace(5)\n"
          "%last = getelementptr i32, ptr addrspace(5) %object, i32 7\n"
          "store volatile i32 %a, ptr addrspace(5) %last\n"
          "%r = load volatile i32, ptr addrspace(5) %last",
          FirstWord}});
}

} // namespace intrinsics_test
