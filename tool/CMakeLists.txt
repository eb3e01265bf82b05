find_package(CLI11 REQUIRED)
target_link_libraries(mirfix-commands PRIVATE CLI11::CLI11)
set_source_files_properties(commands/Command.cpp TARGET_DIRECTORY mirfix-commands
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_VERSION="${PROJECT_VERSION}")

add_executable(gcn-mirfix Main.cpp)
target_link_libraries(gcn-mirfix PRIVATE mirfix-commands mirfix-shortcuts)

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
