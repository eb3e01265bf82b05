file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(mirfix-passes STATIC ${sources})
target_link_libraries(mirfix-passes PUBLIC mirfix-llvm)

# LLVM's headers take most of each file's compile time.
target_precompile_headers(mirfix-passes PRIVATE
  <llvm/CodeGen/MachineFunction.h>
  <llvm/CodeGen/MachineInstrBuilder.h>
  <llvm/CodeGen/MachineModuleInfo.h>
  <llvm/CodeGen/MachineRegisterInfo.h>
  <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/CodeGen/TargetSubtargetInfo.h>
  <llvm/IR/Module.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Target/TargetMachine.h>)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(mirfix-passes PUBLIC -fpch-instantiate-templates)
endif()
