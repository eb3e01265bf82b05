#include "passes/isa/Names.h"

#include <gtest/gtest.h>

namespace names_test {

using namespace mirfix;

// The search relies on the order in which TableGen numbers opcodes.
TEST(Names, FindsEveryOpcode) {
  const MCInstrInfo &Table = opcodeTable();
  for (unsigned Op = 0; Op < Table.getNumOpcodes(); ++Op)
    ASSERT_EQ(findOpcode(Table.getName(Op)), Op) << Table.getName(Op).str();
  EXPECT_EQ(findOpcode("V_MOV_B33"), std::nullopt);
}

TEST(Names, FindsRegisters) {
  EXPECT_TRUE(registerTable().isSubRegister(registerNamed("EXEC"),
                                            registerNamed("EXEC_LO")));
}

} // namespace names_test
