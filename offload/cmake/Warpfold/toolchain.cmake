# With `cmake --toolchain` and this file, a project is built by this toolchain
# and offloads to the GPUs of WARPFOLD_OFFLOAD_ARCH. It needs no change.

include("${CMAKE_CURRENT_LIST_DIR}/OffloadFlags.cmake")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
  WARPFOLD_OFFLOAD_ARCH WARPFOLD_VIRTUAL_GPU)
set(Warpfold_DIR "${CMAKE_CURRENT_LIST_DIR}")

get_filename_component(warpfold_bin "${CMAKE_CURRENT_LIST_DIR}/../../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${warpfold_bin}/clang")
set(CMAKE_CXX_COMPILER "${warpfold_bin}/clang++")
set(CMAKE_Fortran_COMPILER "${warpfold_bin}/flang")

# A language's flags are on its link lines too.
foreach(warpfold_language C CXX Fortran)
  list(JOIN WARPFOLD_OFFLOAD_FLAGS " " CMAKE_${warpfold_language}_FLAGS_INIT)
endforeach()
