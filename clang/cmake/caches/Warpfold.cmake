# A toolchain for OpenMP offload from C, C++ and Fortran to NVIDIA and AMD GPUs:
#
#   cmake -G Ninja -C clang/cmake/caches/Warpfold.cmake -S llvm -B build
#   ninja -C build
#
# An option that is given before -C wins over its value here.

set(CLANG_VENDOR Warpfold CACHE STRING "")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(LLVM_ENABLE_PROJECTS "clang;lld;mlir;flang" CACHE STRING "")
set(LLVM_ENABLE_RUNTIMES "openmp;offload" CACHE STRING "")
set(LLVM_TARGETS_TO_BUILD "Native;NVPTX;AMDGPU" CACHE STRING "")

# The driver finds the runtimes in its own lib/, and records that as the run
# path of programs.
set(LLVM_ENABLE_PER_TARGET_RUNTIME_DIR OFF CACHE BOOL "")

set(LLVM_LINK_LLVM_DYLIB ON CACHE BOOL "")
set(LLVM_INCLUDE_BENCHMARKS OFF CACHE BOOL "")
set(CLANG_ENABLE_ARCMT OFF CACHE BOOL "")
set(CLANG_ENABLE_STATIC_ANALYZER OFF CACHE BOOL "")
