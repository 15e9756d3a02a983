add_target_library(omptarget.rtl.vgpu VGPU)

target_sources(omptarget.rtl.vgpu PRIVATE src/Options.cpp src/rtl.cpp)
target_include_directories(omptarget.rtl.vgpu PRIVATE src)

# A folder includes only those before it: machine, check, ir, ptx, lower, and
# then the files of src itself.
set(running_sources
  src/machine/Arena.cpp
  src/machine/Deadlock.cpp
  src/machine/Faults.cpp
  src/machine/Fiber.cpp
  src/machine/Grid.cpp
  src/machine/Limits.cpp
  src/machine/Machine.cpp
  src/machine/Names.cpp
  src/machine/Operations.cpp
  src/machine/Printf.cpp
  src/machine/Site.cpp
  src/machine/Synchronization.cpp
  src/check/Addresses.cpp
  src/check/Barriers.cpp
  src/check/Bounds.cpp
  src/check/Checker.cpp
  src/check/Clock.cpp
  src/check/HappensBefore.cpp
  src/check/MemoryMap.cpp
  src/check/Races.cpp
  src/check/Report.cpp
  src/check/Shuffles.cpp
  src/check/Suppressions.cpp
)
set(reading_sources
  src/ir/Conventions.cpp
  src/ir/Values.cpp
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
set(lowering_sources
  src/lower/Convergence.cpp
  src/lower/Counters.cpp
  src/lower/Debugging.cpp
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
)
set(device_sources
  src/Device.cpp
  src/HostJIT.cpp
  src/Image.cpp
)
if(NVPTX IN_LIST LLVM_TARGETS_TO_BUILD)
  set(ptx_back_end NVPTX)
endif()
add_llvm_library(omptarget.vgpu.core STATIC PARTIAL_SOURCES_INTENDED
  ${running_sources}
  ${reading_sources}
  ${lowering_sources}
  ${device_sources}
  ${common_dir}/src/JITBackEnd.cpp

  LINK_COMPONENTS
  Analysis
  BitReader
  CodeGen
  Core
  Demangle
  ExecutionEngine
  IPO
  IRReader
  MC
  OrcJIT
  RuntimeDyld
  ScalarOpts
  Support
  Target
  TargetParser
  TransformUtils
  native
  ${ptx_back_end}

  NO_INSTALL_RPATH
  BUILDTREE_ONLY
)
target_include_directories(omptarget.vgpu.core PUBLIC
  src ${common_dir}/include ${LIBOMPTARGET_LLVM_INCLUDE_DIRS})
if(ptx_back_end)
  target_compile_definitions(omptarget.vgpu.core PRIVATE LIBOMPTARGET_JIT_NVPTX)
endif()

# Each list is compiled as one source. The operations and the checker's hooks
# run billions of times, and so get inlined. The rest parse LLVM's headers once.
foreach(group running reading lowering device)
  set_source_files_properties(${${group}_sources} PROPERTIES
    UNITY_GROUP ${group})
endforeach()
set_target_properties(omptarget.vgpu.core PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD ON
  UNITY_BUILD_MODE GROUP)

add_lazy_library(omptarget.vgpu src/Library.cpp LINK_COMPONENTS Support)
target_link_libraries(omptarget.vgpu PRIVATE omptarget.vgpu.core)

# A stand-in for the CUDA driver, for tests. It is not installed.
if(LLVM_INCLUDE_TESTS)
  add_library(omptarget.mock.cuda SHARED
    mock/Cubin.cpp mock/Driver.cpp src/Options.cpp)
  llvm_update_compile_flags(omptarget.mock.cuda)
  target_link_libraries(omptarget.mock.cuda PRIVATE
    omptarget.vgpu.core -Wl,--exclude-libs,ALL)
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
