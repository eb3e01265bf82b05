find_package(CLI11 REQUIRED)

# Everything but main() is a library, so that the unit tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
add_library(mirfix-tool STATIC ${sources})
target_link_libraries(mirfix-tool PUBLIC mirfix-passes CLI11::CLI11)
target_precompile_headers(mirfix-tool REUSE_FROM mirfix-passes)
set_source_files_properties(cli/Command.cpp PROPERTIES
  COMPILE_DEFINITIONS MIRFIX_VERSION="${PROJECT_VERSION}")

add_executable(gcn-mirfix Main.cpp)
target_link_libraries(gcn-mirfix PRIVATE mirfix-tool)

set_source_files_properties(speed/ParserShortcuts.cpp PROPERTIES
  COMPILE_DEFINITIONS MIRFIX_STATIC_LLVM=$<BOOL:${MIRFIX_STATIC_LLVM}>)

# See speed/Wrap.h.
file(GLOB shortcuts CONFIGURE_DEPENDS speed/*.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shortcuts})
foreach(source ${shortcuts})
  file(STRINGS ${source} defines REGEX "^#define [A-Z_]+ \"")
  list(TRANSFORM defines REPLACE ".*\"(.*)\""
       "LINKER:--wrap=\\1,--undefined=__wrap_\\1")
  target_link_options(mirfix-tool INTERFACE ${defines})
endforeach()
