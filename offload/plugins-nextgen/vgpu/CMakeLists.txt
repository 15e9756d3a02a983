add_target_library(omptarget.rtl.vgpu VGPU)

# A folder includes only those before it: machine, check, ir, ptx, lower, and
# then the files of src itself.
target_sources(omptarget.rtl.vgpu PRIVATE
  src/Device.cpp
  src/Image.cpp
  src/Options.cpp
  src/rtl.cpp
  src/check/Barriers.cpp
  src/check/Bounds.cpp
  src/check/Checker.cpp
  src/check/Clock.cpp
  src/check/HappensBefore.cpp
  src/check/MemoryMap.cpp
  src/check/Races.cpp
  src/check/Report.cpp
  src/check/Shuffles.cpp
  src/ir/Conventions.cpp
  src/ir/Values.cpp
  src/lower/Convergence.cpp
  src/lower/Counters.cpp
  src/lower/Globals.cpp
  src/lower/Guards.cpp
  src/lower/HostCalls.cpp
  src/lower/HostLayout.cpp
  src/lower/Instrument.cpp
  src/lower/KernelLimits.cpp
  src/lower/Locations.cpp
  src/lower/LowerAtomics.cpp
  src/lower/LowerMath.cpp
  src/lower/LowerOperations.cpp
  src/lower/Taints.cpp
  src/machine/Arena.cpp
  src/machine/Deadlock.cpp
  src/machine/Faults.cpp
  src/machine/Fiber.cpp
  src/machine/Limits.cpp
  src/machine/Machine.cpp
  src/machine/Operations.cpp
  src/machine/Printf.cpp
  src/machine/Site.cpp
  src/machine/Synchronization.cpp
  src/ptx/Backend.cpp
  src/ptx/Collectives.cpp
  src/ptx/InlineAssembly.cpp
  src/ptx/Integers.cpp
  src/ptx/Memory.cpp
  src/ptx/Parser.cpp
  src/ptx/Reader.cpp
  src/ptx/Reals.cpp
  src/ptx/Translator.cpp
  src/ptx/Variables.cpp
)
target_include_directories(omptarget.rtl.vgpu PRIVATE src)

if(NOT LLVM_LINK_LLVM_DYLIB)
  llvm_map_components_to_libnames(vgpu_llvm_libs IRReader OrcJIT ScalarOpts
                                  ipo native)
  target_link_libraries(omptarget.rtl.vgpu PRIVATE ${vgpu_llvm_libs})
endif()

# A stand-in for the CUDA driver, for tests. It is not installed.
if(LLVM_INCLUDE_TESTS)
  add_library(omptarget.mock.cuda SHARED mock/Cubin.cpp mock/Driver.cpp)
  llvm_update_compile_flags(omptarget.mock.cuda)
  target_include_directories(omptarget.mock.cuda PRIVATE
    src ${LIBOMPTARGET_LLVM_INCLUDE_DIRS})
  target_link_libraries(omptarget.mock.cuda PRIVATE
    omptarget.rtl.vgpu -Wl,--exclude-libs,ALL)
  set_target_properties(omptarget.mock.cuda PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    CXX_VISIBILITY_PRESET hidden
    INSTALL_RPATH ${LLVM_LIBRARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
endif()

if(LLVM_INCLUDE_TESTS AND EXISTS ${LLVM_THIRD_PARTY_DIR}/unittest)
  add_subdirectory(unittests)
endif()
