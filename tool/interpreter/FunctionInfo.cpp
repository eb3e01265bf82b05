#include "tool/interpreter/FunctionInfo.h"

#include "passes/isa/Computation.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

FunctionInfo::FunctionInfo(const MachineFunction &MF) {
  std::unique_ptr<yaml::MachineFunctionInfo> Info(
      MF.getTarget().convertFuncInfoToYAML(MF));
  raw_string_ostream OS(Text);
  yaml::Output Yaml(OS);
  Yaml << Info;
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
