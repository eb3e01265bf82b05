#include "test/unit/validate/LliFunctions.h"

#include "test/unit/validate/Tools.h"
#include "tool/interpreter/Inputs.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

const IRType Types[] = {{"i8", "i8", 8, 0, "c", "h"},
                        {"i16", "i16", 16, 0, "s", "t"},
                        {"i32", "i32", 32, 0, "i", "j"},
                        {"i64", "i64", 64, 0, "l", "m"},
                        {"v2i16", "<2 x i16>", 32, 0, "", ""},
                        {"half", "half", 16, 16, "", ""},
                        {"float", "float", 32, 32, "f", ""},
                        {"double", "double", 64, 64, "d", ""},
                        {"v2f16", "<2 x half>", 32, 16, "", ""},
                        {"v2f32", "<2 x float>", 64, 32, "", ""}};

std::string replaceAll(StringRef Text, StringRef From, StringRef To) {
  return join(split(Text, From), To);
}

/// Braces with a blank in them are IR's own.
std::vector<std::string> expandChoices(StringRef Text, size_t From = 0) {
  size_t Open = Text.find('{', From), Close = Text.find('}', Open);
  if (Open == StringRef::npos)
    return {Text.str()};
  if (Text.slice(Open, Close).contains(' '))
    return expandChoices(Text, Close);
  std::vector<std::string> All;
  for (StringRef Choice : split(Text.slice(Open + 1, Close), ','))
    append_range(
        All,
        expandChoices(
            (Text.take_front(Open) + Choice + Text.substr(Close + 1)).str()));
  return All;
}

std::string instantiate(std::string Text, const IRType &Type) {
  const std::pair<StringRef, std::string> Fillings[] = {
      {"$Z", "%t = icmp ne $T %x, 0; $F"},
      {"$F", "%r = zext i1 %t to $T"},
      {"$T", Type.Name},
      {"$I", "i" + utostr(Type.Bits)},
      {"$M", utostr(Type.Bits - 1)},
      {"$S", Type.Signed},
      {"$U", Type.Unsigned},
      {"; ", "\n"}};
  for (const auto &[Blank, Filling] : Fillings)
    Text = replaceAll(Text, Blank, Filling);
  return Text;
}

std::vector<std::string> opcodesIn(StringRef Keys, const IRType &Type) {
  std::vector<std::string> Names;
  for (StringRef Key : split(Keys, ' '))
    if (Key.contains('_'))
      Names.push_back(replaceAll(Key, "#", utostr(Type.Bits)));
  return Names;
}

std::vector<LliFunction> readFunctions() {
  std::vector<LliFunction> Functions;
  std::string Table = contentsOf(
      MIRFIX_SOURCE_DIR "/test/unit/validate/Inputs/lli-functions.txt");
  for (StringRef Line : split(Table, '\n')) {
    auto [Keys, Body] = Line.split(": ");
    for (const IRType &Type : Types)
      if (!Line.starts_with("#") && is_contained(split(Keys, ' '), Type.Key))
        for (const std::string &Choice : expandChoices(Body))
          Functions.push_back(
              {&Type, instantiate(Choice, Type), {}, opcodesIn(Keys, Type)});
  }
  return Functions;
}

std::string define(const LliFunction &F, const std::string &Head,
                   const std::string &Parameter) {
  bool IsNarrow = F.Type->Bits < 64;
  std::string Text = "define " + Head + "(" + Parameter + " %a.64, " +
                     Parameter + " %b.64, " + Parameter + " %c.64) {\nentry:\n";
  for (const char *Name : {"%a", "%b", "%c"})
    Text +=
        replaceAll(std::string("#.bits = ") + (IsNarrow ? "trunc" : "bitcast") +
                       " i64 #.64 to $I; # = bitcast $I #.bits to $T; ",
                   "#", Name);
  Text += F.Body + "; %r.bits = bitcast $T %r to $I; %r.64 = " +
          (IsNarrow ? "zext" : "bitcast") +
          " $I %r.bits to i64; ret i64 %r.64; }\n";
  return instantiate(Text, *F.Type);
}

/// With libclc's functions inlined, and nothing left for a compiler to fuse.
std::string buildIR(ArrayRef<LliFunction> Functions) {
  std::vector<std::string> Extract = {"-S", "--recursive", Libclc};
  std::string Text;
  for (auto [Index, F] : enumerate(Functions)) {
    Text += define(F, "i64 @vector" + utostr(Index), "i64");
    if (!F.Type->FloatBits)
      Text += define(F, "amdgpu_cs i64 @scalar" + utostr(Index), "i64 inreg");
    if (StringRef Callee = StringRef(F.Body).split("@_Z").second;
        !Callee.empty())
      Extract.push_back("-func=_Z" + Callee.split('(').first.str());
  }
  Text = runLLVMTool("llvm-extract", Extract) + Text;
  Text = runLLVMTool("opt",
                     {"-S", "-force-attribute=alwaysinline",
                      "-force-remove-attribute=noinline",
                      "-passes=forceattrs,always-inline"},
                     Text);
  Text = runLLVMTool("llvm-extract", {"-S", "-rfunc=^(vector|scalar)[0-9]+$"},
                     Text);
  Text = replaceAll(replaceAll(Text, " contract ", " "),
                    "call float @llvm.fmuladd", "call float @llvm.fma");
  return replaceAll(
      replaceAll(Text, "call double @llvm.fmuladd", "call double @llvm.fma"),
      "-amdhsa", "-amdpal");
}

std::vector<std::array<uint64_t, 3>> makeArguments() {
  std::vector<std::array<uint64_t, 3>> Arguments;
  for (uint64_t Seed : {0, 7, 15, 3}) {
    Inputs Given{.Seed = Seed, .Favourites = {255, 32768, -129U}};
    InputSource Source(Given, MaxLanes);
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane) {
      auto Draw = [&](unsigned Key) {
        return Make_64(Source.draw(Key + 1, Lane), Source.draw(Key, Lane));
      };
      Arguments.push_back({Draw(0), Draw(Lane % 8 ? 2 : 0), Draw(4)});
    }
  }
  // Some flags are clear only for values such as these.
  Arguments[1] = {0, 0, 0};
  Arguments[2] = {0, ~0ULL, 1};
  Arguments[3] = {~0ULL, ~0ULL, 1};
  return Arguments;
}

/// Prints every function's result for each row of the arguments.
std::string mainFunction(const LliSuite &Suite) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "@format = constant [6 x i8] c\"%llx\\0A\\00\"\ndeclare i32 "
        "@printf(ptr, ...)\n"
     << "define void @row(i64 %a, i64 %b, i64 %c) {\n";
  for (size_t I = 0; I < Suite.Functions.size(); ++I)
    OS << "%r" << I << " = call i64 @vector" << I
       << "(i64 %a, i64 %b, i64 %c)\n"
       << "call i32 (ptr, ...) @printf(ptr @format, i64 %r" << I << ")\n";
  OS << "ret void\n}\ndefine i32 @main() {\n";
  for (auto [A, B, C] : Suite.Arguments)
    OS << "call void @row(i64 " << A << ", i64 " << B << ", i64 " << C << ")\n";
  OS << "ret i32 0\n}\n";
  return Text;
}

} // namespace

LliSuite makeLliSuite() {
  LliSuite Suite{.Functions = readFunctions(), .Arguments = makeArguments()};
  Suite.IR = buildIR(Suite.Functions);

  std::string ForHost,
      ForGpu = runLLVMTool("llvm-extract", {"-S", "-rfunc=^vector"}, Suite.IR);
  for (StringRef Line : split(ForGpu, '\n'))
    if (!Line.starts_with("target "))
      ForHost += Line.str() + "\n";
  std::string Printed = runLLVMTool("lli", {}, ForHost + mainFunction(Suite));
  size_t Index = 0;
  for (StringRef Line : split(StringRef(Printed).trim(), '\n'))
    Suite.Functions[Index++ % Suite.Functions.size()].Expected.push_back(
        std::stoull(Line.str(), nullptr, 16));
  return Suite;
}

} // namespace mirfix
