# Defines mirfix-llvm: LLVM's headers and the libraries for AMDGPU MIR.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_library(mirfix-llvm INTERFACE)
target_include_directories(mirfix-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(mirfix-llvm INTERFACE -fno-rtti)
endif()

# Loading libLLVM.so takes longer than rewriting a small file.
if(EXISTS ${LLVM_LIBRARY_DIR}/libLLVMAMDGPUCodeGen.a)
  set(have_static_llvm ON)
else()
  set(have_static_llvm OFF)
endif()
option(MIRFIX_STATIC_LLVM "Link LLVM statically" ${have_static_llvm})

if(MIRFIX_STATIC_LLVM)
  target_link_libraries(mirfix-llvm INTERFACE LLVMAMDGPUCodeGen LLVMMIRParser)
  # Relocating LLVM's tables and loading the C++ library would be a third of a
  # small run.
  target_link_options(mirfix-llvm INTERFACE -no-pie)
  # A sanitizer exports the program's __cxa_throw. Z3 throws, and must then find
  # the unwinder that its own C++ library uses.
  if(NOT MIRFIX_SANITIZERS)
    target_link_options(mirfix-llvm INTERFACE -static-libstdc++ -static-libgcc)
  endif()
else()
  target_link_libraries(mirfix-llvm INTERFACE LLVM)
endif()
target_link_options(mirfix-llvm INTERFACE -Wl,--as-needed -Wl,--gc-sections)

# clang reports the use of a deprecated function inside libstdc++ 12's own
# std::stable_sort, which LLVM's headers call.
target_compile_options(mirfix-llvm INTERFACE
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
