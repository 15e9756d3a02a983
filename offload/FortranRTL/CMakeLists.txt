# Flang's run-time library as LLVM bitcode, one file for each GPU vendor. Flang
# links what a program calls into its device code, and refuses a call of what
# `exports` leaves out.

set(flang_dir ${CMAKE_CURRENT_SOURCE_DIR}/../../flang)
if(NOT TARGET omptarget.devicertl OR NOT EXISTS ${flang_dir}/runtime)
  message(STATUS "Not building Flang's runtime for GPUs")
  return()
endif()

set(runtime_sources
  ISO_Fortran_binding buffer character connection descriptor descriptor-io
  edit-output environment extrema format inquiry internal-unit io-api
  io-api-minimal io-error io-stmt iostat memory misc-intrinsic non-tbp-dio
  numeric pointer product pseudo-unit reduction stat sum support terminator
  tools transformational type-code type-info unit utf
)
list(TRANSFORM runtime_sources REPLACE "(.+)" "${flang_dir}/runtime/\\1.cpp")
list(APPEND runtime_sources ${flang_dir}/lib/Decimal/binary-to-decimal.cpp)
set(own_sources ArrayConstructors.cpp Initialization.cpp LibC.cpp)
list(TRANSFORM own_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

# The sources need the host's C++ headers, which test for its processor. To the
# runtime's own headers, _OPENMP on a GPU means a device build.
set(host_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER host_headers EXCLUDE REGEX "/lib/(clang|gcc)/[^+]*$")
list(TRANSFORM host_headers PREPEND "-idirafter")
list(PREPEND host_headers -nostdlibinc)
file(CONFIGURE OUTPUT config.h CONTENT "")
set(flags -c -emit-llvm -std=c++17 -Oz -Xclang -disable-llvm-passes -nogpulib -w
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-math-errno
  -DNDEBUG -D_OPENMP -D_GNU_SOURCE -DFLANG_LITTLE_ENDIAN=1
  -D__${CMAKE_SYSTEM_PROCESSOR}__ ${host_headers}
  -I${flang_dir}/include -I${flang_dir}/runtime -I${CMAKE_CURRENT_BINARY_DIR}
  -include ${CMAKE_CURRENT_SOURCE_DIR}/Prelude.h
)

function(add_fortran_runtime vendor)
  set(objects "")
  set(overrides ${CMAKE_CURRENT_SOURCE_DIR}/Overrides.cpp)
  foreach(source ${runtime_sources} ${own_sources} ${overrides})
    get_filename_component(name ${source} NAME_WE)
    set(object ${name}-${vendor}.bc)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CLANG_TOOL} ${ARGN} ${flags} -MD -MF ${object}.d ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building LLVM bitcode ${object}"
      VERBATIM
    )
    list(APPEND objects ${object})
  endforeach()
  list(POP_BACK objects overriding)

  set(library libFortranRuntime-${vendor}.bc)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports)
  add_custom_command(OUTPUT ${library}
    COMMAND ${LINK_TOOL} ${objects} --override=${overriding} -o linked-${library}
    # The GPUs' thresholds for inlining would make it several times as large.
    # Without optnone, OpenMPOpt spends 20 seconds on it in each program.
    COMMAND ${OPT_TOOL} "-passes=internalize,globaldce,default<Oz>,forceattrs"
            -inline-threshold=1 -force-attribute=noinline -force-attribute=optnone
            -force-remove-attribute=minsize -force-remove-attribute=optsize
            -internalize-public-api-file=${exports} linked-${library} -o ${library}
    COMMAND ${CMAKE_COMMAND} -E copy ${library} ${LIBOMPTARGET_LLVM_LIBRARY_INTDIR}/${library}
    DEPENDS ${objects} ${overriding} ${exports}
    COMMENT "Linking LLVM bitcode ${library}"
    VERBATIM
  )
  add_custom_target(FortranRuntime.${vendor} ALL DEPENDS ${library})
  add_dependencies(FortranRuntime.${vendor} omptarget.devicertl.${vendor})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library} DESTINATION "${OFFLOAD_INSTALL_LIBDIR}")
endfunction()

add_fortran_runtime(amdgpu --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none)
add_fortran_runtime(nvptx --target=nvptx64-nvidia-cuda -march=)
