find_package(CLI11 REQUIRED)
target_link_libraries(mirfix-commands PRIVATE CLI11::CLI11)
set_source_files_properties(commands/Command.cpp TARGET_DIRECTORY mirfix-commands
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_VERSION="${PROJECT_VERSION}")

add_executable(gcn-mirfix Main.cpp)
target_link_libraries(gcn-mirfix PRIVATE mirfix-commands mirfix-shortcuts)

set_source_files_properties(shortcuts/ParserShortcuts.cpp
  TARGET_DIRECTORY mirfix-shortcuts
  PROPERTIES COMPILE_DEFINITIONS MIRFIX_STATIC_LLVM=$<BOOL:${MIRFIX_STATIC_LLVM}>)

# See shortcuts/Wrap.h.
file(GLOB shortcuts CONFIGURE_DEPENDS shortcuts/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shortcuts})
foreach(source ${shortcuts})
  file(STRINGS ${source} defines REGEX "^#define [A-Z_]+ \"")
  list(TRANSFORM defines REPLACE ".*\"(.*)\""
       "LINKER:--wrap=\\1,--undefined=__wrap_\\1")
  target_link_options(mirfix-shortcuts INTERFACE ${defines})
endforeach()
