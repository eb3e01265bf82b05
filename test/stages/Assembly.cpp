#include "test/stages/Assembly.h"

#include "passes/isa/Names.h"
#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

namespace mirfix {

/// Whether scheduling and register allocation decide how many there are.
static bool followsFromOrder(StringRef Line) {
  return Line.contains("Folded Spill") || Line.contains("Folded Reload") ||
         Line.contains("Reload Reuse") ||
         // SGPRs are spilled to lanes.
         startsWithAny(Line, {"v_readlane", "v_writelane"}) ||
         // This is dropped if the comparison is near enough.
         startsWithAny(Line, {"s_and_b64 vcc, exec, vcc",
                              "s_and_b32 vcc_lo, exec_lo, vcc_lo"}) ||
         startsWithAny(Line, {"s_mov", "v_mov", "v_pk_mov", "v_accvgpr_",
                              "s_wait", "s_nop", "s_clause", "s_delay_alu"});
}

/// The same name for the encodings between which registers decide.
static std::string operationOf(StringRef Mnemonic) {
  Mnemonic.consume_back("_e32");
  Mnemonic.consume_back("_e64");
  static const Regex Shortened(
      "^(v_fma|v_ma|s_add|s_mul|s_cmp)(dak|dmk|ak|mk|c|d|k)_");
  return Shortened.sub("\\1_", Mnemonic);
}

/// The operations that an instruction does. The two that start an `else` are
/// fused only if no spill has come between them.
static SmallVector<std::string, 2> operationsOf(StringRef Mnemonic) {
  if (Mnemonic.consume_front("s_andn2_saveexec_") ||
      Mnemonic.consume_front("s_and_not1_saveexec_"))
    return {("s_or_saveexec_" + Mnemonic).str(), ("s_xor_" + Mnemonic).str()};
  return {operationOf(Mnemonic)};
}

/// Adds Step to the count of each operation.
static void countOperations(StringRef Assembly, int Step,
                            std::map<std::string, int> &Counts) {
  for (StringRef Line : split(Assembly, '\n'))
    if (Line.consume_front("\t") && !Line.empty() && isAlpha(Line.front()))
      // The order decides which two operations share a VOPD instruction.
      for (StringRef Half : split(Line, " :: ")) {
        std::string Alone =
            Half.consume_front("v_dual_") ? ("v_" + Half).str() : Half.str();
        if (!followsFromOrder(Alone))
          for (const std::string &Operation :
               operationsOf(StringRef(Alone).take_until(isSpace)))
            Counts[Operation] += Step;
      }
}

/// The lists under `.args:`.
static std::string argumentMetadata(StringRef Assembly) {
  std::string Lists;
  size_t KeyColumn = StringRef::npos;
  for (StringRef Line : split(Assembly, '\n')) {
    if (KeyColumn != StringRef::npos && indentOf(Line).size() > KeyColumn)
      Lists += (Line + "\n").str();
    else
      KeyColumn = Line.find(".args:");
  }
  return Lists;
}

Error compareSelection(StringRef Before, StringRef After) {
  if (argumentMetadata(Before) != argumentMetadata(After))
    return createStringError("the arguments' metadata differs");
  std::map<std::string, int> Counts;
  countOperations(Before, -1, Counts);
  countOperations(After, 1, Counts);
  std::string Changes;
  for (const auto &[Mnemonic, Change] : Counts)
    if (Change != 0)
      Changes += " " + Mnemonic + (Change > 0 ? " +" : " ") + itostr(Change);
  return Changes.empty()
             ? Error::success()
             : createStringError("other instructions are selected:" + Changes);
}

} // namespace mirfix
