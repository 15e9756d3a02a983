add_target_library(omptarget.rtl.vgpu VGPU)

target_sources(omptarget.rtl.vgpu PRIVATE
  src/Arena.cpp
  src/Convergence.cpp
  src/Fiber.cpp
  src/Globals.cpp
  src/HostLayout.cpp
  src/Image.cpp
  src/LowerMath.cpp
  src/LowerOperations.cpp
  src/LowerPTX.cpp
  src/Machine.cpp
  src/Operations.cpp
  src/Options.cpp
  src/Printf.cpp
  src/Synchronization.cpp
  src/rtl.cpp
)

if(NOT LLVM_LINK_LLVM_DYLIB)
  llvm_map_components_to_libnames(vgpu_llvm_libs OrcJIT native)
  target_link_libraries(omptarget.rtl.vgpu PRIVATE ${vgpu_llvm_libs})
endif()
