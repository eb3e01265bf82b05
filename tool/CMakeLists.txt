find_package(CLI11 REQUIRED)
target_link_libraries(mirfix-commands PRIVATE CLI11::CLI11)
set_source_files_properties(commands/Command.cpp TARGET_DIRECTORY mirfix-commands
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_VERSION="${PROJECT_VERSION}")

# The solver is loaded by the first question to it, so it is not linked.
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
file(REAL_PATH ${Z3_LIBRARY} z3_file)
cmake_path(GET z3_file PARENT_PATH z3_folder)
if(z3_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  cmake_path(GET z3_file FILENAME z3_file)
endif()
set_source_files_properties(prove/Solver.cpp TARGET_DIRECTORY mirfix-prove
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_Z3_LIBRARY="${z3_file}")
target_include_directories(mirfix-prove SYSTEM PRIVATE ${Z3_INCLUDE_DIR})

add_executable(gcn-mirfix Main.cpp)
target_link_libraries(gcn-mirfix PRIVATE mirfix-commands mirfix-shortcuts)

# A small run calls a few thousand functions from all over LLVM, and spends much
# of its time on mapping their pages. scripts/order-symbols lists them.
include(CheckLinkerFlag)
set(order_file ${PROJECT_SOURCE_DIR}/cmake/startup-symbols.txt)
set(order_flags
  LINKER:--symbol-ordering-file=${order_file},--no-warn-symbol-ordering)
check_linker_flag(CXX ${order_flags} MIRFIX_LINKER_ORDERS_SYMBOLS)
if(MIRFIX_LINKER_ORDERS_SYMBOLS)
  target_link_options(gcn-mirfix PRIVATE ${order_flags})
  set_property(TARGET gcn-mirfix APPEND PROPERTY LINK_DEPENDS ${order_file})
endif()

# The parser's shortcuts reach into LLVM's internals, so they are built only for
# the version that they were written for. The linker's --wrap cannot redirect a
# call inside a shared library.
include(CMakeDependentOption)
cmake_dependent_option(MIRFIX_SHORTCUTS "Build the parser's shortcuts" ON
  "MIRFIX_STATIC_LLVM;LLVM_VERSION_MAJOR EQUAL 22;LLVM_VERSION_MINOR EQUAL 1" OFF)
set_source_files_properties(shortcuts/Install.cpp TARGET_DIRECTORY mirfix-shortcuts
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_SHORTCUTS=$<BOOL:${MIRFIX_SHORTCUTS}>)
if(MIRFIX_SHORTCUTS)
  foreach(symbol
      # PerFunctionMIParsingState's constructor
      _ZN4llvm25PerFunctionMIParsingStateC1ERNS_15MachineFunctionERNS_9SourceMgrERKNS_11SlotMappingERNS_23PerTargetMIParsingStateE
      # parseMachineBasicBlockDefinitions
      _ZN4llvm33parseMachineBasicBlockDefinitionsERNS_25PerFunctionMIParsingStateENS_9StringRefERNS_12SMDiagnosticE)
    target_link_options(mirfix-shortcuts INTERFACE
      "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
  endforeach()
else()
  set_source_files_properties(shortcuts/DebugExpressions.cpp shortcuts/Hooks.cpp
    shortcuts/NameTables.cpp shortcuts/RegisterList.cpp
    TARGET_DIRECTORY mirfix-shortcuts PROPERTIES HEADER_FILE_ONLY ON)
endif()
