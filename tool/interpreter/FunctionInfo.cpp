#include "tool/interpreter/FunctionInfo.h"

#include "passes/isa/Computation.h"
#include "tool/interpreter/Interface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

FunctionInfo::FunctionInfo(const MachineFunction &MF) : MF(MF) {
  std::unique_ptr<yaml::MachineFunctionInfo> Info(
      MF.getTarget().convertFuncInfoToYAML(MF));
  raw_string_ostream OS(Text);
  yaml::Output Yaml(OS);
  Yaml << Info;
}

StringRef FunctionInfo::field(StringRef Key, StringRef Part) const {
  // Each key occurs once, and an argument's parts are in braces after it.
  auto After = [](StringRef Within, StringRef Name) {
    for (const char *Before : {" ", "\n"})
      if (auto [Head, Rest] = Within.split((Before + Name + ":").str());
          Head.size() != Within.size())
        return Rest;
    return StringRef();
  };
  StringRef Rest = After(Text, Key);
  if (!Part.empty())
    Rest = After(Rest.split('}').first, Part);
  return Rest.ltrim(" '\n").take_until(
      [](char C) { return StringRef("', \n").contains(C); });
}

bool FunctionInfo::isEntry() const {
  return isKernel(MF.getFunction()) || field("isEntryFunction") == "true";
}

uint32_t FunctionInfo::staticLdsSize() const {
  uint32_t InInfo = 0, InAttribute = 0;
  to_integer(field("ldsSize"), InInfo);
  to_integer(MF.getFunction()
                 .getFnAttribute("amdgpu-lds-size")
                 .getValueAsString()
                 .split(',')
                 .first,
             InAttribute);
  return std::max(InInfo, InAttribute);
}

uint32_t FunctionInfo::mode() const {
  constexpr std::pair<StringLiteral, FloatMode::Field> Fields[] = {
      {" ieee:", FloatMode::Ieee},
      {" dx10-clamp:", FloatMode::Dx10Clamp},
      {" fp32-input-denormals:", FloatMode::KeepsF32Inputs},
      {" fp32-output-denormals:", FloatMode::KeepsF32Results},
      {" fp64-fp16-input-denormals:", FloatMode::KeepsOtherInputs},
      {" fp64-fp16-output-denormals:", FloatMode::KeepsOtherResults}};
  uint32_t Mode = FloatMode::Default;
  StringRef Section = StringRef(Text).split("\nmode:").second;
  for (auto [Key, Bit] : Fields)
    if (Section.split(Key).second.ltrim().starts_with("false"))
      Mode &= ~Bit;
  return Mode;
}

} // namespace mirfix
