# One library for each folder of the source. docs/architecture.md says what each
# is for. A folder may include only the layers that its row names and those that
# they use in turn; scripts/check-layers reads these rows and checks that.

# The layer's sources are those of its folder, subfolders included, less the
# subfolders that are layers themselves.
function(mirfix_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  get_property(taken GLOBAL PROPERTY MIRFIX_LAYER_SOURCES)
  list(REMOVE_ITEM sources "" ${taken})
  set_property(GLOBAL APPEND PROPERTY MIRFIX_LAYER_SOURCES ${sources})
  list(TRANSFORM ARGN PREPEND mirfix- OUTPUT_VARIABLE uses)
  if(NOT sources)
    add_library(mirfix-${name} INTERFACE)
    target_link_libraries(mirfix-${name} INTERFACE ${uses} mirfix-llvm)
    return()
  endif()
  add_library(mirfix-${name} STATIC ${sources})
  target_link_libraries(mirfix-${name} PUBLIC ${uses} mirfix-llvm)
  if(NOT name STREQUAL isa)
    target_precompile_headers(mirfix-${name} REUSE_FROM mirfix-isa)
  endif()
endfunction()

#            name        folder           uses
mirfix_layer(base        passes/support)
mirfix_layer(isa         passes/isa       base)
mirfix_layer(analysis    passes/analysis  isa)
mirfix_layer(rewrite     passes/rewrite   analysis)
mirfix_layer(passes      passes           rewrite)
mirfix_layer(support     tool/support     base)
mirfix_layer(syntax      tool/syntax      support)
mirfix_layer(mir         tool/mir         syntax isa)
mirfix_layer(shortcuts   tool/shortcuts   mir)
mirfix_layer(tidy        tool/tidy        mir)
mirfix_layer(interpreter tool/interpreter mir)
mirfix_layer(prove       tool/prove       interpreter)
mirfix_layer(validate    tool/validate    prove)
mirfix_layer(search      tool/search      support)
mirfix_layer(pipeline    tool/pipeline    passes tidy validate search)
mirfix_layer(reduce      tool/reduce      pipeline)
mirfix_layer(blame       tool/blame       reduce)
mirfix_layer(commands    tool/commands    blame)

# The passes give their own functions the same names, so their files stay apart
# in the unity build of scripts/build-checked.
set_target_properties(mirfix-passes PROPERTIES UNITY_BUILD OFF)

# LLVM's headers take most of each file's compile time.
target_precompile_headers(mirfix-isa PRIVATE
  <llvm/CodeGen/MachineFunction.h>
  <llvm/CodeGen/MachineInstrBuilder.h>
  <llvm/CodeGen/MachineModuleInfo.h>
  <llvm/CodeGen/MachineRegisterInfo.h>
  <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/CodeGen/TargetSubtargetInfo.h>
  <llvm/IR/Module.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Target/TargetMachine.h>)
target_compile_options(mirfix-llvm INTERFACE
  $<$<CXX_COMPILER_ID:Clang>:-fpch-instantiate-templates>)
