add_target_library(omptarget.rtl.vgpu VGPU)

target_sources(omptarget.rtl.vgpu PRIVATE
  src/Arena.cpp
  src/Convergence.cpp
  src/Deadlock.cpp
  src/Faults.cpp
  src/Fiber.cpp
  src/Globals.cpp
  src/HostLayout.cpp
  src/Image.cpp
  src/LowerAtomics.cpp
  src/LowerMath.cpp
  src/LowerOperations.cpp
  src/LowerPTX.cpp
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
  src/rtl.cpp
)
target_include_directories(omptarget.rtl.vgpu PRIVATE src)

if(NOT LLVM_LINK_LLVM_DYLIB)
  llvm_map_components_to_libnames(vgpu_llvm_libs IRReader OrcJIT ScalarOpts
                                  ipo native)
  target_link_libraries(omptarget.rtl.vgpu PRIVATE ${vgpu_llvm_libs})
endif()
