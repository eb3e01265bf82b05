find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

set(MIRFIX_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Folder that holds llvm-tests/. Tests that read it are skipped without it")

file(GLOB generator CONFIGURE_DEPENDS unit/property/*.cpp)
list(FILTER generator EXCLUDE REGEX "Test\\.cpp$")
add_library(mirfix-generator STATIC ${generator})
target_link_libraries(mirfix-generator PUBLIC mirfix-mir)
target_precompile_headers(mirfix-generator REUSE_FROM mirfix-isa)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
list(REMOVE_ITEM sources ${generator})
add_executable(mirfix-unit-tests ${sources} stages/Assembly.cpp)
target_link_libraries(mirfix-unit-tests PRIVATE mirfix-commands mirfix-shortcuts
                      mirfix-generator GTest::gtest_main rapidcheck)
target_precompile_headers(mirfix-unit-tests PRIVATE <gtest/gtest.h>
  <llvm/CodeGen/MachineFunction.h> <llvm/CodeGen/MachineModuleInfo.h>)
# Optimising the tests themselves would cost more time than it saves.
target_compile_options(mirfix-unit-tests PRIVATE -O0)
target_compile_definitions(mirfix-unit-tests PRIVATE
  MIRFIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MIRFIX_PROGRAM="$<TARGET_FILE:gcn-mirfix>"
  MIRFIX_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
add_dependencies(mirfix-unit-tests gcn-mirfix)

file(GLOB sources CONFIGURE_DEPENDS stages/*.cpp)
add_executable(mirfix-stage-check ${sources})
target_link_libraries(mirfix-stage-check PRIVATE mirfix-pipeline mirfix-shortcuts
                      mirfix-generator)
if(MIRFIX_STATIC_LLVM)
  target_link_libraries(mirfix-stage-check PRIVATE LLVMAMDGPUAsmParser)
endif()
target_precompile_headers(mirfix-stage-check REUSE_FROM mirfix-isa)
target_compile_definitions(mirfix-stage-check PRIVATE
  MIRFIX_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")

add_executable(mirfix-generate hunt/Generate.cpp)
target_link_libraries(mirfix-generate PRIVATE mirfix-generator)
target_precompile_headers(mirfix-generate REUSE_FROM mirfix-isa)

include(GoogleTest)
gtest_discover_tests(mirfix-unit-tests DISCOVERY_MODE PRE_TEST)

# Each folder under lit/ is one ctest test.
find_program(MIRFIX_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true lit/*)
list(FILTER suites EXCLUDE REGEX "/Inputs$")
foreach(suite ${suites})
  if(IS_DIRECTORY ${suite})
    cmake_path(GET suite FILENAME name)
    add_test(NAME lit.${name}
      COMMAND ${MIRFIX_LIT} -sv --show-unsupported ${suite}
              -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${LLVM_TOOLS_BINARY_DIR}
              -Dshared=${MIRFIX_SHARED_DIR} -Dsanitizers=$<BOOL:${MIRFIX_SANITIZERS}>)
  endif()
endforeach()

if(MIRFIX_SANITIZERS)
  foreach(program gcn-mirfix mirfix-unit-tests mirfix-stage-check
                  mirfix-generate)
    target_sources(${program} PRIVATE SanitizerDefaults.cpp)
  endforeach()
endif()
