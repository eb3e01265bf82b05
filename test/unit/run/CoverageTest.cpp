// Counts the ALU opcodes that the interpreter has a definition for, in the MIR
// files under the folders that MIRFIX_DUMPS lists. scripts/check-coverage makes
// such files. Without the variable, it reads the tests' own inputs.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"
#include "test/unit/validate/Tools.h"
#include "tool/interpreter/Program.h"
#include "tool/interpreter/launch/AddressMap.h"
#include "tool/mir/ParsedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <map>

namespace coverage_test {

using namespace mirfix;

namespace {

/// For each name, how often it occurs and how often without a definition.
using Tally = std::map<std::string, std::pair<size_t, size_t>>;

/// Whether it computes a result, and is not about memory or the hardware.
bool computes(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  if (Desc.mayLoad() || Desc.mayStore() || Desc.isCall() ||
      MI.all_defs().empty())
    return false;
  return isGeneric(MI) || (hasFormat(Desc, VALU | SOP1 | SOP2 | SOPC | SOPK) &&
                           !Desc.hasUnmodeledSideEffects());
}

struct Tallies {
  Tally Alu, Matrix, Generic;

  Tally &of(const MachineInstr &MI) {
    bool IsMatrix = startsWithAny(
        opcodeName(MI), {"V_MFMA_", "V_SMFMAC_", "V_WMMA_", "V_SWMMAC_"});
    return isGeneric(MI) ? Generic : IsMatrix ? Matrix : Alu;
  }
};

void addUp(const MachineFunction &MF, Tallies &Seen) {
  // Only a launch knows addresses and ids.
  AddressMap Addresses(MF.getDataLayout(), /*LdsSize=*/0, AddressMap::Launch);
  Program Decoded;
  addFunction(Decoded, MF, {}, Addresses);
  if (!Decoded.Unsupported.empty())
    return;
  std::vector<bool> Undefined(Decoded.Listing.size());
  for (const Step &Each : Decoded.Steps)
    if (const auto *Stand = std::get_if<step::Uninterpreted>(&Each.Does))
      Undefined[Each.Origin] = Undefined[Each.Origin] || !Stand->IsAddress;

  // The listing has an entry for each label and each instruction.
  size_t Entry = 0;
  for (const MachineBasicBlock &MBB : MF) {
    ++Entry;
    for (const MachineInstr &MI : MBB.instrs()) {
      if (MI.isDebugInstr())
        continue;
      ASSERT_EQ(Decoded.Listing[Entry].Opcode, MI.getOpcode());
      bool IsUndefined = Undefined[Entry++];
      if (!computes(MI))
        continue;
      StringRef Name = intrinsicOf(MI) ? Intrinsic::getBaseName(intrinsicOf(MI))
                                       : opcodeName(MI);
      auto &[All, Without] = Seen.of(MI)[Name.str()];
      ++All;
      Without += IsUndefined;
    }
  }
}

/// Prints the figures, and returns the share of the names that always have a
/// definition.
double report(StringRef Kind, const Tally &Seen) {
  size_t Instructions = 0, Undefined = 0;
  std::vector<std::string> Names;
  for (const auto &[Name, Counts] : Seen) {
    Instructions += Counts.first;
    Undefined += Counts.second;
    if (Counts.second)
      Names.push_back(
          formatv("{0} ({1} of {2})", Name, Counts.second, Counts.first));
  }
  outs() << formatv("{0}: {1} of {2} are defined, and {3} of {4} instructions\n"
                    "  Not defined: {5}\n",
                    Kind, Seen.size() - Names.size(), Seen.size(),
                    Instructions - Undefined, Instructions, join(Names, ", "));
  outs().flush();
  return 1 - double(Names.size()) / double(Seen.size());
}

} // namespace

TEST(Coverage, NearlyAllAluOpcodesAreDefined) {
  const char *Given = std::getenv("MIRFIX_DUMPS");
  Tallies Seen;
  for (StringRef Folder :
       split(Given ? Given
                   : MIRFIX_SOURCE_DIR "/test/lit/reading/Inputs/versions",
             ':'))
    for (const auto &Path :
         std::filesystem::recursive_directory_iterator(Folder.str())) {
      if (Path.path().extension() != ".mir")
        continue;
      std::string Text = contentsOf(Path.path());
      MirFile File(Path.path().string(), Text);
      GpuTarget Target = findTargets(File).front();
      if (!Target.isAmdgcn())
        continue;
      if (auto Parsed = expectedToOptional(ParsedFile::parse(File, Target)))
        for (const ParsedFunction &Function : Parsed->functions())
          if (!Function.MF.empty())
            addUp(Function.MF, Seen);
    }
  report("Generic opcodes and intrinsics", Seen.Generic);
  report("Matrix opcodes", Seen.Matrix);
  EXPECT_GE(report("ALU opcodes", Seen.Alu), 0.97);
}

} // namespace coverage_test
