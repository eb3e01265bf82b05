// Lays out a function's control flow and fills it with patterns.

#include "test/unit/property/Generator.h"

#include "test/unit/property/Builder.h"
#include "test/unit/property/Patterns.h"
#include "tool/mir/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix::property {
namespace {

class FunctionGenerator {
public:
  FunctionGenerator(const TestGpu &Target, const Recipe &R, Consumer For);
  std::string generate(StringRef Name);

private:
  void emit(StringRef Pattern, uint32_t Seed);
  void emit(StringRef Pattern) { emit(Pattern, Rng.next()); }
  void emitSteps();
  void emitNested();
  void emitInstruction();
  void emitUniformIf();
  void emitDivergentIf();
  void emitWidening();
  void emitRawExecWrite();
  void emitLoop(bool IsDivergent);
  void emitKill();
  void emitCall();
  void joinBranch(unsigned From, const Builder::Bindings &There);
  void startBlockClobberingScc();

  Random Rng;
  ArrayRef<uint32_t> Steps;
  bool IsForLlc;
  Form F;
  /// Whether divergent control flow is still SI_IF and its kin.
  bool IsStructured;
  /// Whether V_CMPX writes nothing but EXEC.
  bool ComparesIntoExecAlone;
  Builder B;
  /// Each pattern that suits the function, as often as its weight says.
  std::vector<StringRef> Choices;
  /// The patterns so far with their seeds, to be computed again.
  std::vector<std::pair<StringRef, uint32_t>> History;
  bool SccIsDefined = false;
  unsigned NumKills = 0;
  unsigned BlockWithVcc = 0;
};

} // namespace

/// Replaces each `<a|b>`, innermost first, and each abbreviation.
static std::string expand(StringRef Pattern, Random &Rng) {
  std::string Text = Pattern.str();
  for (size_t Open; (Open = Text.rfind('<')) != std::string::npos;) {
    StringRef Inside = StringRef(Text).slice(Open + 1, Text.find('>', Open));
    SmallVector<StringRef> Alternatives;
    Inside.split(Alternatives, '|');
    Text.replace(Open, Inside.size() + 2, Rng.pick(Alternatives).str());
  }
  for (size_t At; (At = Text.find('!')) != std::string::npos;)
    Text.replace(At, 2,
                 Text[At + 1] == 'c'   ? ", implicit-def {C}"
                 : Text[At + 1] == 'm' ? ", implicit $mode, implicit $exec"
                                       : ", implicit $exec");
  return Text;
}

static bool mayRead(StringRef Pattern, StringRef Letters) {
  return any_of(drop_begin(split(Pattern, '{')), [&](StringRef Rest) {
    return Rest.split('}').first.find_first_of(Letters) != StringRef::npos;
  });
}

/// llc's passes overlook what a bundle with no header reads, and the operands
/// that only keep a value alive. Stack objects and debug values here lack what
/// selection would have given them, and gfx10 has another V_ALIGNBIT and no LDS
/// access that reads M0.
static bool mayBeSelected(StringRef Pattern) {
  constexpr StringRef Others[] = {"[",    "S_NOP 0, implicit", "%stack",
                                  "DBG_", "V_ALIGNBIT",        "DS_WRITE_B32 "};
  return none_of(Others,
                 [&](StringRef Each) { return Pattern.contains(Each); });
}

static unsigned needsMetBy(const TestGpu &Target) {
  unsigned Generation = Target.Model.generation();
  unsigned Has = (Generation < 8 ? BeforeGfx8 : FromGfx8) |
                 (Generation < 9 ? BeforeGfx9 : FromGfx9) |
                 (Generation < 10 ? BeforeGfx10 : FromGfx10) |
                 (Generation < 11 ? BeforeGfx11 : FromGfx11) |
                 (Generation < 12 ? BeforeGfx12 : FromGfx12);
  Has |= Generation < 11 ? 0U : Target.UsesTrue16 ? True16 : Fake16;
  Has |= Target.Model.waveSize() == 64 ? unsigned(Wave64) : 0;
  return Has | (Target.Model.numAgprs() > 0 ? unsigned(Agprs) : 0);
}

FunctionGenerator::FunctionGenerator(const TestGpu &Target, const Recipe &R,
                                     Consumer For)
    : Rng(R.first), Steps(R.second), IsForLlc(For == Consumer::Llc),
      F(IsForLlc ? Form::SSA
                 : Rng.pick({Form::SSA, Form::NonSSA, Form::Allocated})),
      IsStructured(IsForLlc || (F != Form::Allocated && !Rng.oneIn(3))),
      ComparesIntoExecAlone(Target.Model.generation() >= 10),
      B(Target, F, Rng) {
  unsigned Has =
      (F == Form::Allocated ? Allocated : Virtual) | needsMetBy(Target);
  Has |= F == Form::SSA ? unsigned(SSA) : 0;
  Has |= F == Form::NonSSA ? unsigned(NotSSA) : 0;
  Has |= B.excludesM0() ? unsigned(ClassWithoutM0) : 0;
  Has |= Rng.oneIn(8) ? unsigned(Undefined) : 0;
  Has |= Rng.oneIn(8) ? unsigned(WholeWave) : 0;
  if (IsForLlc)
    Has &= ~unsigned(Undefined | WholeWave);
  // Leaving out many patterns makes the others meet more often.
  bool IsNarrow = Rng.oneIn(2);
  for (const Pattern &P : patterns())
    if ((P.Needs & ~Has) == 0 && (!IsForLlc || mayBeSelected(P.Text)) &&
        (!IsNarrow || P.Weight >= 12 || Rng.oneIn(3)))
      Choices.insert(Choices.end(), P.Weight, P.Text);
}

void FunctionGenerator::emit(StringRef Pattern, uint32_t Seed) {
  Random From(Seed);
  std::string Text = expand(Pattern, From);
  // In SSA form VCC may not be live into a block.
  if (F == Form::SSA && mayRead(Text, "uy") &&
      std::exchange(BlockWithVcc, B.currentBlock()) != B.currentBlock())
    emit("{U} = S_MOV_B# {mi}");
  if (!SccIsDefined && mayRead(Text, "c"))
    emit("S_CMP_LT_U32 {s}, {sl}!c");
  B.emit(Text, From.next());
  SccIsDefined |= StringRef(Text).contains("{C}");
}

void FunctionGenerator::emitInstruction() {
  if (!History.empty() && Rng.oneIn(6))
    History.push_back(Rng.pick(ArrayRef(History).take_back(6)));
  else
    History.emplace_back(Rng.pick(Choices), Rng.next());
  emit(History.back().first, History.back().second);
}

void FunctionGenerator::startBlockClobberingScc() {
  B.startBlock();
  SccIsDefined = false;
}

/// Starts the block where the current one meets the branch at the end of From.
void FunctionGenerator::joinBranch(unsigned From,
                                   const Builder::Bindings &There) {
  unsigned Previous = B.currentBlock();
  startBlockClobberingScc();
  B.resolveBranch(From, B.currentBlock());
  B.merge(Previous, From, There);
}

void FunctionGenerator::emitNested() {
  ++B.Depth;
  emitSteps();
  --B.Depth;
}

void FunctionGenerator::emitUniformIf() {
  emit(Rng.oneIn(3) ? "<{U} = S_AND_B# $exec#, {m}!c\n|>"
                      "S_CBRANCH_VCC<Z|NZ> %bb.next, implicit {y}"
                    : "<S_CMP_<EQ|LG|LT>_U32 {s}, {sl}!c\n|>"
                      "S_CBRANCH_SCC<0|1> %bb.next, implicit {c}");
  unsigned From = B.currentBlock();
  Builder::Bindings There = B.Current;
  bool SccWasDefined = SccIsDefined;
  B.startBlock();
  emitNested();
  if (Rng.oneIn(2)) {
    emit("S_BRANCH %bb.next");
    unsigned Branch = std::exchange(From, B.currentBlock());
    B.resolveBranch(Branch, B.startBlock(/*FallsInto=*/false));
    if (F == Form::SSA)
      std::swap(There, B.Current);
    std::swap(SccWasDefined, SccIsDefined);
    emitNested();
  }
  bool SccSurvives = SccWasDefined && SccIsDefined;
  joinBranch(From, There);
  SccIsDefined = SccSurvives;
}

void FunctionGenerator::emitDivergentIf() {
  auto EmitArm = [&](StringRef Opening) {
    emit(Opening);
    unsigned From = B.currentBlock();
    Builder::Bindings There = B.Current;
    startBlockClobberingScc();
    emitNested();
    // llc may run an arm with no lane active, so no scalar may come out of it.
    if (IsForLlc)
      B.restore(There, /*Vectors=*/false);
    joinBranch(From, There);
  };
  emit("<{M} = V_CMP_<LT|NE>_U32_e64 {vsi}, {vr}!e|S_NOP 0>");
  if (IsStructured) {
    EmitArm("{E} = SI_IF {m}, %bb.next, implicit-def $exec!c!e");
    if (Rng.oneIn(2))
      EmitArm("{E} = SI_ELSE {e}, %bb.next, implicit-def $exec!c!e");
  } else if (F == Form::Allocated) {
    EmitArm("{E} = S_AND_SAVEEXEC_B# {m}, implicit-def $exec!c!e\n"
            "S_CBRANCH_EXECZ %bb.next!e");
    if (Rng.oneIn(2)) {
      emit("$exec# = S_ANDN2_B# {e}, $exec#!c");
      emitNested();
    }
  } else {
    EmitArm("{E} = COPY $exec#, implicit-def $exec#\n"
            "$exec# = S_AND_B#_term {e}, {m}!c\n"
            "S_CBRANCH_EXECZ %bb.next!e");
  }
  emitWidening();
}

/// Brings back the lanes that the current construct has saved.
void FunctionGenerator::emitWidening() {
  emit(IsStructured ? "SI_END_CF {e}, implicit-def $exec!c!e"
                    : "$exec# = S_OR_B# $exec#, {e}!c");
  SccIsDefined = !IsStructured;
}

/// Changes EXEC with no branch at all.
void FunctionGenerator::emitRawExecWrite() {
  Builder::Bindings Before = B.Current;
  unsigned KillsBefore = NumKills;
  bool Widens = Rng.oneIn(6);
  if (Widens)
    emit("{E} = S_<OR_SAVEEXEC_B# -1|XOR_SAVEEXEC_B# {m}>, "
         "implicit-def $exec!c!e");
  else if (Rng.oneIn(4))
    emit(ComparesIntoExecAlone
             ? "{E} = COPY $exec#\n"
               "V_CMPX_LT_U32_nosdst_e32 {si}, {v}, implicit-def $exec!e"
             : "{E} = COPY $exec#\nV_CMPX_LT_U32_e32 {si}, {v}, "
               "implicit-def {Y}, implicit-def $exec!e");
  else
    emit("<{E} = S_AND_SAVEEXEC_B# {m}, implicit-def $exec!c!e|"
         "{E} = COPY $exec#\n$exec# = S_<AND|ANDN2>_B# $exec#, {m}!c>");
  emitNested();
  emit(Widens || Rng.oneIn(2) ? "$exec# = <COPY|S_MOV_B#> {e}"
                              : "$exec# = S_OR_B# $exec#, {e}!c");
  // In SSA form the new registers are undefined in the lanes that come back. In
  // a lane that was killed on the way, a PHI may by accident hold the value of
  // an edge that was not taken.
  if (F == Form::SSA && (!Rng.oneIn(8) || NumKills != KillsBefore))
    B.restore(Before, /*Vectors=*/true);
}

void FunctionGenerator::emitLoop(bool IsDivergent) {
  emit("{N} = S_MOV_B32 0\n{E} = S_MOV_B# 0");
  startBlockClobberingScc();
  unsigned Header = B.currentBlock();
  std::vector<unsigned> Carried = B.openLoop();
  if (Rng.oneIn(2))
    emit("<{V} = COPY {n}<|!e>|{V} = V_MOV_B32_e32 {n}!e|{S} = COPY {n}>");
  emitNested();
  emit("{N} = S_ADD_I32 {n}, 1!c");
  if (!IsDivergent)
    emit("S_CMP_LT_U32 {n}, <1|2|3>!c\nS_CBRANCH_SCC1 %bb.next, implicit {c}");
  else if (IsStructured)
    emit("V_CMP_GT_U32_e32 {n}, {r}, implicit-def {Y}!e\n"
         "{E} = SI_IF_BREAK {u}, {e}!c\n"
         "SI_LOOP {e}, %bb.next, implicit-def $exec!c!e");
  else
    emit("V_CMP_GT_U32_e32 {n}, {r}, implicit-def {Y}!e\n"
         "{E} = S_OR_B# {u}, {e}!c\n"
         "$exec# = S_ANDN2_B#_term $exec#, {e}!c\n"
         "S_CBRANCH_EXECNZ %bb.next!e");
  B.closeLoop(Header, Carried);
  startBlockClobberingScc();
  if (IsDivergent)
    emitWidening();
}

void FunctionGenerator::emitKill() {
  ++NumKills;
  bool IsTerminator = F != Form::SSA || Rng.oneIn(2);
  std::string Suffix = IsTerminator ? "TERMINATOR " : "PSEUDO ";
  if (Rng.oneIn(2))
    emit("SI_KILL_F32_COND_IMM_" + Suffix +
         "{v}, <0|0|1065353216>, <1|2|3|4|5|6|9|10|11|12|13|14|17|19|22>"
         ", implicit-def {Y}!e");
  else
    emit((IsTerminator && Rng.oneIn(3) ? "SI_DEMOTE_I1 "
                                       : "SI_KILL_I1_" + Suffix) +
         "<{m}|{m}|{m}|0|-1>, <0|-1>, implicit-def $exec!c!e");
  if (IsTerminator)
    B.startBlock();
  SccIsDefined = false;
  emit("{U} = S_MOV_B# {mi}");
}

void FunctionGenerator::emitCall() {
  emit("$vgpr0 = COPY {v}\n$sgpr4_sgpr5 = COPY {d}\n"
       "$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, @callee, csr_amdgpu, "
       "implicit $vgpr0, implicit-def $vgpr0");
  B.initialize(/*AfterCall=*/true);
  SccIsDefined = false;
  emit("{V} = COPY $vgpr0\n{U} = S_MOV_B# {mi}\n"
       "<SI_INIT_M0 9, implicit-def $m0|$m0 = S_MOV_B32 9>");
}

/// Takes steps until they run out, or one closes the innermost construct.
void FunctionGenerator::emitSteps() {
  while (!Steps.empty()) {
    Rng = Random(Steps.consume_front());
    unsigned Roll = Rng.below(100);
    if (Roll < 14 && B.Depth > 0)
      return;
    if (Roll < 88 || (Roll < 98 ? B.Depth == Builder::MaxDepth : IsForLlc))
      emitInstruction();
    else if (Roll < 91)
      emitUniformIf();
    else if (Roll < 94 || (Roll < 96 && IsForLlc))
      emitDivergentIf();
    else if (Roll < 96)
      emitRawExecWrite();
    else if (Roll < 98)
      emitLoop(/*IsDivergent=*/!Rng.oneIn(3));
    else if (Roll < 99)
      emitKill();
    else
      emitCall();
  }
}

std::string FunctionGenerator::generate(StringRef Name) {
  Random Ending(Rng.next());
  B.initialize(/*AfterCall=*/false);
  emit("{U} = S_MOV_B# {mi}\n$m0 = S_MOV_B32 <9|{s}>");
  emitSteps();

  std::string End = Ending.oneIn(4) ? "SI_RETURN implicit {v}" : "S_ENDPGM 0";
  for (unsigned Count = Ending.below(12); Count > 0; --Count)
    if (IsForLlc)
      emit("<{V} = COPY {s}|{W} = COPY {d}|{V} = COPY {v}>\n"
           "GLOBAL_STORE_<DWORD {w}, {v}|DWORDX2 {w}, {w}>, 0, 0!e");
    else
      End += ", implicit {ssvvvdwm}";
  emit(IsForLlc ? "S_ENDPGM 0" : End, Ending.next());
  unsigned FlagPercent = Ending.pick({0, 60, 100});
  bool TracksLiveness = F == Form::SSA || !Ending.oneIn(10);
  return ("---\nname: " + Name + "\n" +
          (TracksLiveness ? "tracksRegLiveness: true\n" : "") +
          (F == Form::NonSSA ? "isSSA: false\n" : "") +
          (IsForLlc ? "" : "stack:\n  - { id: 0, size: 4 }\n") + "body: |\n" +
          printBody(B.takeBlocks(), FlagPercent, Ending) + "...\n")
      .str();
}

static const TargetSubtargetInfo &subtargetOf(StringRef Name,
                                              StringRef Features) {
  LLVMContext Context;
  Module Empty("", Context);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       Function::ExternalLinkage, "f", Empty);
  return *targetMachine({"amdgcn", Name.str(), Features.str()})
              .getSubtargetImpl(*F);
}

TestGpu::TestGpu(StringRef Name, StringRef Features)
    : Name(Name), Features(Features), Model(subtargetOf(Name, Features)),
      UsesTrue16(subtargetOf(Name, Features).checkFeatures("+real-true16")) {}

std::string generateFile(const TestGpu &Target, ArrayRef<Recipe> Recipes,
                         Consumer For) {
  std::string IR = "  declare void @callee()\n", Functions;
  for (auto [Index, R] : enumerate(Recipes)) {
    std::string Name = "f" + utostr(Index);
    IR += (R.first % 4 == 0 && For != Consumer::Llc
               ? "  define void @"
               : "  define amdgpu_ps void @") +
          Name + "() { unreachable }\n";
    Functions += FunctionGenerator(Target, R, For).generate(Name);
  }
  return "# RUN: llc -mtriple=amdgcn -mcpu=" + Target.Name.str() +
         (Target.Features.empty() ? "" : " -mattr=") + Target.Features.str() +
         " -run-pass=none -o - %s\n--- |\n" + IR + "...\n" + Functions;
}

} // namespace mirfix::property
