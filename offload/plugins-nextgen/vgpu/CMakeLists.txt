add_target_library(omptarget.rtl.vgpu VGPU)

target_sources(omptarget.rtl.vgpu PRIVATE
  src/Arena.cpp
  src/Convergence.cpp
  src/Counters.cpp
  src/Deadlock.cpp
  src/Device.cpp
  src/Faults.cpp
  src/Fiber.cpp
  src/Globals.cpp
  src/HostLayout.cpp
  src/Image.cpp
  src/Limits.cpp
  src/LowerAtomics.cpp
  src/LowerMath.cpp
  src/LowerOperations.cpp
  src/Machine.cpp
  src/Operations.cpp
  src/Options.cpp
  src/Printf.cpp
  src/Synchronization.cpp
  src/check/Barriers.cpp
  src/check/Bounds.cpp
  src/check/Checker.cpp
  src/check/Clock.cpp
  src/check/HappensBefore.cpp
  src/check/Instrument.cpp
  src/check/MemoryMap.cpp
  src/check/Races.cpp
  src/check/Report.cpp
  src/check/Shuffles.cpp
  src/check/Site.cpp
  src/check/Taints.cpp
  src/ptx/Backend.cpp
  src/ptx/Collectives.cpp
  src/ptx/InlineAssembly.cpp
  src/ptx/Integers.cpp
  src/ptx/Memory.cpp
  src/ptx/Parser.cpp
  src/ptx/Reader.cpp
  src/ptx/Reals.cpp
  src/ptx/Translator.cpp
  src/rtl.cpp
)
target_include_directories(omptarget.rtl.vgpu PRIVATE src)
if("NVPTX" IN_LIST LLVM_TARGETS_TO_BUILD)
  target_compile_definitions(omptarget.rtl.vgpu PRIVATE LIBOMPTARGET_JIT_NVPTX)
endif()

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
