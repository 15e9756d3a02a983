# find_package(Warpfold) gives the target Warpfold::Offload. What links to it is
# compiled and linked for the GPUs of WARPFOLD_OFFLOAD_ARCH.

include("${CMAKE_CURRENT_LIST_DIR}/OffloadFlags.cmake")

foreach(warpfold_language C CXX Fortran)
  if(CMAKE_${warpfold_language}_COMPILER_ID AND
     NOT CMAKE_${warpfold_language}_COMPILER_ID MATCHES "^(Clang|LLVMFlang)$")
    set(Warpfold_FOUND FALSE)
    string(CONCAT Warpfold_NOT_FOUND_MESSAGE
      "${CMAKE_${warpfold_language}_COMPILER} is not Warpfold's compiler. Set "
      "CMAKE_${warpfold_language}_COMPILER, or configure afresh with "
      "--toolchain ${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
    return()
  endif()
endforeach()

if(NOT TARGET Warpfold::Offload)
  add_library(Warpfold::Offload INTERFACE IMPORTED)
  target_compile_options(Warpfold::Offload INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:${WARPFOLD_OFFLOAD_FLAGS}>")
  target_link_options(Warpfold::Offload INTERFACE ${WARPFOLD_OFFLOAD_FLAGS})
endif()
