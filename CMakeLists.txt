cmake_minimum_required(VERSION 3.20)

# clang and lld are what CI uses, and they come with LLVM 22.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(MIRFIX_CLANG clang++-22)
  find_program(MIRFIX_LLD ld.lld-22)
  if(MIRFIX_CLANG AND MIRFIX_LLD)
    set(CMAKE_C_COMPILER clang-22 CACHE FILEPATH "C compiler")
    set(CMAKE_CXX_COMPILER ${MIRFIX_CLANG} CACHE FILEPATH "C++ compiler")
    set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
  endif()
endif()
project(gcn-mirfix VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
find_package(rapidcheck QUIET)
option(BUILD_TESTING "Build the tests" ${rapidcheck_FOUND})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
option(MIRFIX_ASSERTIONS "Check invariants, in any build type" OFF)
option(MIRFIX_SANITIZERS "Build with ASan and UBSan" OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(MIRFIX_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
if(MIRFIX_SANITIZERS)
  add_compile_options(-O1 -fsanitize=address,undefined
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
# GCC's optimiser reports these in inlined library code, where they are false.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict;-Wno-array-bounds;-Wno-stringop-overread>")
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/LinkLLVM.cmake)
include(cmake/Layers.cmake)
add_subdirectory(tool)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
