# Stands in for LLVM's package file in the quick build of the runtimes. They
# compile against Debian's LLVM, but write their output into the prefix that
# the package names, and that must be the toolchain's.

include(${STOCK_PREFIX}/lib/cmake/llvm/LLVMConfig.cmake)
set(LLVM_BINARY_DIR ${CMAKE_INSTALL_PREFIX})
set(LLVM_LIBRARY_DIR ${CMAKE_INSTALL_PREFIX}/lib)
set(LLVM_TOOLS_BINARY_DIR ${CMAKE_INSTALL_PREFIX}/bin)

# libomptarget links some of LLVM statically, and needs the series in it.
foreach(archive IN LISTS PATCHED_ARCHIVES)
  if(archive MATCHES "/lib(LLVM[^/]*)\\.a$")
    get_target_property(build_type ${CMAKE_MATCH_1} IMPORTED_CONFIGURATIONS)
    set_target_properties(${CMAKE_MATCH_1} PROPERTIES
      IMPORTED_LOCATION_${build_type} ${archive})
  endif()
endforeach()

if(NOT TARGET clang)
  # The test targets depend on it.
  add_executable(clang IMPORTED GLOBAL)
  set_target_properties(clang PROPERTIES IMPORTED_LOCATION ${CLANG_TOOL})

  # Programs built by Debian's clang ask for libomp.so.5. With the same name, a
  # process that mixes them with ours loads one libomp.
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR}
    CALL set_target_properties omp PROPERTIES SOVERSION 5)
endif()
