// Expands patterns, and keeps track of which register holds each variable.

#include "test/unit/property/Builder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix::property {

static bool isVector(char Letter) { return StringRef("vwar").contains(Letter); }

static std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, Old);
  return join(Pieces, New);
}

static int64_t pickConstant(char Letter, Random &From) {
  if (Letter == 'i' || From.oneIn(2))
    return From.pick<int64_t>(
        {0, 0, 0, -1, -1, 1, 1, 2, 4, 16, 31, 32, 64, -16});
  if (Letter == 'q' && From.oneIn(2))
    return From.pick<int64_t>({0xffffffff, 0x80000000, 0x2a0000002a,
                               -0x100000000, 0x3ff0000000000000, INT64_MIN,
                               0x4045000000000000});
  // Masks, the ends of ranges, and floats: 1.0, -1.0, a NaN and 1.0 in 16 bits.
  return From.pick<int64_t>({65, -17, 255, 0xffff, -0x10000, 0xffffff,
                             0x1000000, INT32_MAX, INT32_MIN, 0x3f800000,
                             -0x40800000, 0x7fc00000, 0x3c00, 0x10001,
                             123456789});
}

Builder::Builder(const TestGpu &Target, Form F, Random &Rng)
    : Target(Target), F(F), Rng(Rng),
      ScalarClass(Rng.pick<StringRef>({"sreg_32", "sreg_32_xm0", "sgpr_32"})),
      Blocks(1) {
  // The tuples overlap the single registers. A call clobbers those below 40.
  Variables = {{'d', 16}, {'d', 48}, {'s', 16}, {'s', 17}, {'s', 18},
               {'s', 49}, {'w', 8},  {'w', 40}, {'v', 8},  {'v', 9},
               {'v', 10}, {'v', 41}, {'m', 20}, {'m', 52}, {'r', 56}};
  if (Target.Model.numAgprs() > 0)
    append_range(Variables, ArrayRef<Variable>{{'a', 0}, {'a', 1}});
  for (unsigned Home : {64, 68, 80})
    append_range(Variables, ArrayRef<Variable>{{'e', Home}, {'n', Home + 2}});
  Current.resize(Variables.size());
}

bool Builder::isWide(const Variable &V) const {
  return StringRef(Target.Model.waveSize() == 64 ? "dwme" : "dw")
      .contains(V.Letter);
}

StringRef Builder::classOf(const Variable &V) const {
  switch (V.Letter) {
  case 's':
  case 'n':
    return ScalarClass;
  case 'd':
    return excludesM0() ? "sgpr_64" : "sreg_64";
  case 'm':
  case 'e':
    return isWide(V) ? "sreg_64_xexec" : "sreg_32_xm0_xexec";
  case 'w':
    return Target.Model.alignsVgprTuples() ? "vreg_64_align2" : "vreg_64";
  case 'a':
    return "agpr_32";
  default:
    return "vgpr_32";
  }
}

std::vector<std::string> Builder::unitsOf(const Operand &Op) const {
  if (F != Form::Allocated)
    return {Current[Op.Index]};
  const Variable &V = Variables[Op.Index];
  std::string Bank = V.Letter == 'a'      ? "$agpr"
                     : isVector(V.Letter) ? "$vgpr"
                                          : "$sgpr";
  if (Op.Half >= 0 || !isWide(V))
    return {Bank + utostr(V.Home + std::max(Op.Half, 0))};
  return {Bank + utostr(V.Home), Bank + utostr(V.Home + 1)};
}

Builder::Operand Builder::choose(char Letter, bool IsDef, Random &From) {
  if (StringRef("ilq").contains(Letter))
    return {.Text = itostr(pickConstant(Letter, From))};
  if (Letter == 'c')
    return {.Text = "$scc"};
  if (Letter == 'u' || Letter == 'y')
    return {.Text = Letter == 'u' && Target.Model.waveSize() == 32 ? "$vcc_lo"
                                                                   : "$vcc"};
  if (IsDef && Initializing >= 0)
    return {Initializing};

  Operand Op;
  if ((Letter == 's' || Letter == 'v') && !(IsDef && F == Form::SSA) &&
      From.oneIn(5)) {
    Letter = Letter == 's' ? 'd' : 'w';
    Op.Half = From.below(2);
  }
  std::vector<int> Candidates;
  for (auto [Index, V] : enumerate(Variables))
    if (V.Letter == (Letter == 't' ? 'v' : Letter))
      Candidates.push_back(Index);
  Op.Index = Letter == 'e' || Letter == 'n' ? Candidates[Depth]
                                            : From.pick(Candidates);
  return Op;
}

void Builder::append(Instruction &I, const Operand &Op, bool IsDef) {
  RegisterOperand Register{.Position = I.Text.size(), .IsDef = IsDef};
  if (Op.Index < 0) {
    I.Text += Op.Text;
    if (Op.Text[0] != '$')
      return;
    bool IsHalfVcc = Op.Text == "$vcc" && Target.Model.waveSize() == 32;
    Register.Units = {IsHalfVcc ? "$vcc_lo" : Op.Text};
    Register.Overwrites = IsDef;
    I.Registers.push_back(Register);
    return;
  }

  const Variable &V = Variables[Op.Index];
  bool IsNew = IsDef && F != Form::Allocated &&
               (F == Form::SSA || Current[Op.Index].empty());
  if (IsNew)
    Current[Op.Index] = "%" + utostr(NumRegisters++);
  Register.Units = unitsOf(Op);
  I.Text += Register.Units[0];
  if (Register.Units.size() > 1)
    I.Text += "_" + Register.Units[1].substr(1);
  if (F != Form::Allocated && Op.Half >= 0)
    I.Text += ".sub" + itostr(Op.Half);
  if (F != Form::Allocated && IsDef)
    I.Text += ":" + classOf(V).str();

  // A vector write leaves the inactive lanes as they were.
  bool IsPart = F == Form::NonSSA && Op.Half >= 0;
  Register.Overwrites =
      IsDef && !IsPart && (IsNew || !isVector(V.Letter) || Initializing >= 0);
  I.Registers.push_back(Register);
  if (IsDef &&
      IsPart) // It reads the other half, but can have no flag for that.
    I.Registers.push_back(
        {.Position = StringRef::npos, .Units = Register.Units});
}

void Builder::emitLine(StringRef Line, Random &From,
                       std::vector<Operand> &Sources) {
  // Sources come first, while the variables still have their old registers.
  struct Piece {
    Instruction Part;
    char DefLetter = 0;
  };
  std::vector<Piece> Pieces;
  Operand Tied;
  while (!Line.empty()) {
    Pieces.push_back({{Line.split('{').first.str()}});
    StringRef Letters = Line.split('{').second.split('}').first;
    Line = Line.split('}').second;
    if (Letters.empty())
      continue;
    char Letter = From.pick(Letters);
    if (isUpper(Letter)) {
      Pieces.back().DefLetter = toLower(Letter);
      continue;
    }
    Operand Op = isDigit(Letter) ? Sources[Letter - '1']
                                 : choose(Letter, /*IsDef=*/false, From);
    Sources.push_back(Op);
    Tied = Letter == 't' ? Op : Tied;
    append(Pieces.back().Part, Op, /*IsDef=*/false);
  }

  Instruction I;
  for (auto &[Part, DefLetter] : Pieces) {
    for (RegisterOperand &Register : Part.Registers)
      Register.Position += I.Text.size();
    I.Text += Part.Text;
    append_range(I.Registers, Part.Registers);
    if (DefLetter)
      append(I, DefLetter == 't' ? Tied : choose(DefLetter, true, Rng), true);
  }
  I.Text = replaceAll(replaceAll(I.Text, "[", "{"), "]", "}");
  // A debug instruction keeps its registers live, but carries no flags.
  if (StringRef(I.Text).starts_with("DBG_"))
    I.Registers.front().Position = StringRef::npos;
  Blocks.back().Instructions.push_back(std::move(I));
}

void Builder::emit(StringRef Pattern, uint32_t Seed) {
  bool IsWave32 = Target.Model.waveSize() == 32;
  std::string Text =
      replaceAll(replaceAll(Pattern, "$exec#", IsWave32 ? "$exec_lo" : "$exec"),
                 "#", IsWave32 ? "32" : "64");
  Text = replaceAll(Text, "?", utostr(++NumPatterns));
  Random From(Seed);
  std::vector<Operand> Sources;
  for (StringRef Line : split(Text, '\n'))
    emitLine(Line, From, Sources);
}

void Builder::initialize(bool AfterCall) {
  for (auto [Index, V] : enumerate(Variables)) {
    if (AfterCall && (F != Form::Allocated || V.Home >= 40))
      continue;
    Initializing = Index;
    // Inputs are in $sgpr4 to $sgpr11 and $vgpr0 to $vgpr5, until a call.
    bool IsInput = !AfterCall && !Rng.oneIn(3);
    std::string Bank = isVector(V.Letter) ? "vgpr" : "sgpr";
    unsigned First =
        isVector(V.Letter) ? Rng.below(3) * 2 : 4 + Rng.below(4) * 2;
    std::vector<std::string> Units = {"$" + Bank + utostr(First)};
    std::string Input = Units[0];
    if (isWide(V)) {
      Units.push_back("$" + Bank + utostr(First + 1));
      Input += "_" + Bank + utostr(First + 1);
    }

    if (V.Letter == 'r')
      emit("{R} = V_AND_B32_e32 3, " + Input + ", implicit $exec");
    else if (V.Letter == 'a')
      emit("{A} = V_ACCVGPR_WRITE_B32_e64 {i}, implicit $exec");
    else if (V.Letter == 'e' || V.Letter == 'n')
      continue;
    else if (IsInput)
      emit("{S} = COPY " + Input);
    else if (isVector(V.Letter))
      emit(isWide(V) ? "{W} = V_MOV_B64_PSEUDO {q}, implicit $exec"
                     : "{V} = V_MOV_B32_e32 {l}, implicit $exec");
    else
      emit(isWide(V) ? "{D} = S_MOV_B64 {i}" : "{S} = S_MOV_B32 {l}");
    if (V.Letter == 'r' || (IsInput && V.Letter != 'a'))
      Blocks.back().Instructions.back().Registers.push_back(
          {.Position = StringRef::npos, .Units = Units});
  }
  Initializing = -1;
}

void Builder::addEdge(unsigned From, unsigned To) {
  Blocks[From].Successors.push_back(To);
}

unsigned Builder::startBlock(bool FallsInto) {
  if (FallsInto)
    addEdge(currentBlock(), Blocks.size());
  Blocks.emplace_back();
  return currentBlock();
}

void Builder::resolveBranch(unsigned From, unsigned To) {
  // The name keeps its length, so that the operands after it stay in place.
  std::string Name = "%bb." + utostr(To);
  Name.resize(StringRef("%bb.next").size(), ' ');
  for (Instruction &I : Blocks[From].Instructions)
    I.Text = replaceAll(I.Text, "%bb.next", Name);
  addEdge(From, To);
}

void Builder::extendPhi(Instruction &Phi, const std::string &Register,
                        unsigned From) {
  Phi.Text += (StringRef(Phi.Text).ends_with("PHI") ? " " : ", ") + Register +
              ", %bb." + utostr(From);
  Blocks[From].ReadOnExit.push_back(Register);
}

void Builder::addPhi(unsigned Index, unsigned Previous) {
  std::string Old = Current[Index];
  Instruction &Phi = Blocks.back().Instructions.emplace_back();
  append(Phi, {int(Index)}, /*IsDef=*/true);
  Phi.Text += " = PHI";
  extendPhi(Phi, Old, Previous);
}

void Builder::merge(unsigned Previous, unsigned Other,
                    const Bindings &InOther) {
  if (F != Form::SSA)
    return;
  for (auto [Index, V] : enumerate(Variables)) {
    if (V.Letter == 'e' || V.Letter == 'n')
      continue;
    if (Current[Index] != InOther[Index] || Rng.oneIn(10)) {
      addPhi(Index, Previous);
      extendPhi(Blocks.back().Instructions.back(), InOther[Index], Other);
    }
  }
}

std::vector<unsigned> Builder::openLoop() {
  std::vector<unsigned> Carried;
  if (F != Form::SSA)
    return Carried;
  int Saved = choose('e', false, Rng).Index;
  int Counter = choose('n', false, Rng).Index;
  for (int Index : seq<int>(Variables.size())) {
    bool IsControl = StringRef("en").contains(Variables[Index].Letter);
    if (IsControl ? Index == Saved || Index == Counter : Rng.oneIn(2)) {
      addPhi(Index, currentBlock() - 1);
      Carried.push_back(Index);
    }
  }
  return Carried;
}

void Builder::closeLoop(unsigned Header, ArrayRef<unsigned> Carried) {
  for (auto [Phi, Index] : zip(Blocks[Header].Instructions, Carried))
    extendPhi(Phi, Current[Index], currentBlock());
  resolveBranch(currentBlock(), Header);
}

void Builder::restore(const Bindings &Earlier, bool Vectors) {
  for (auto [Index, V] : enumerate(Variables))
    if (isVector(V.Letter) == Vectors)
      Current[Index] = Earlier[Index];
}

} // namespace mirfix::property
