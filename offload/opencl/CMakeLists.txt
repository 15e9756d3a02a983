# An ICD-loader layer that compiles and links OpenCL programs in LLVM IR, and
# the linker that it runs. Only the Khronos headers are needed to build them.

find_path(OFFLOAD_OPENCL_INCLUDE_DIR CL/cl_layer.h)
if(NOT OFFLOAD_OPENCL_INCLUDE_DIR)
  message(STATUS "Not building the OpenCL layer: CL/cl_layer.h not found")
  return()
endif()

file(RELATIVE_PATH bindir_from_libdir
  "/${OFFLOAD_INSTALL_LIBDIR}" "/${CMAKE_INSTALL_BINDIR}")
set(OFFLOAD_OPENCL_SPIRV_TOOLS_DIR "${bindir_from_libdir}" CACHE STRING
  "Where the OpenCL layer looks for llvm-spirv and spirv-val, from its folder")

add_library(OpenCLLinkCommon OBJECT
  common/Binary.cpp
  common/SPIRV.cpp
  common/Workspace.cpp
)
set_target_properties(OpenCLLinkCommon PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(OpenCLLinkCommon PUBLIC
  common ${LIBOMPTARGET_LLVM_INCLUDE_DIRS})
llvm_update_compile_flags(OpenCLLinkCommon)

add_library(OpenCLLinkLayer MODULE
  layer/Builds.cpp
  layer/Compile.cpp
  layer/Creation.cpp
  layer/Device.cpp
  layer/Driver.cpp
  layer/DriverLink.cpp
  layer/Executable.cpp
  layer/Helpers.cpp
  layer/Kernels.cpp
  layer/Layer.cpp
  layer/Link.cpp
  layer/Options.cpp
  layer/Program.cpp
  layer/ProgramQueries.cpp
)
llvm_update_compile_flags(OpenCLLinkLayer)
target_include_directories(OpenCLLinkLayer SYSTEM PRIVATE
  ${OFFLOAD_OPENCL_INCLUDE_DIR})
target_compile_definitions(OpenCLLinkLayer PRIVATE
  CL_TARGET_OPENCL_VERSION=300
  OPENCL_LAYER_BINDIR="${bindir_from_libdir}"
  OPENCL_LAYER_SPIRV_TOOLS_DIR="${OFFLOAD_OPENCL_SPIRV_TOOLS_DIR}"
)
# A driver's libLLVM may have the name of ours. So the layer has a private copy
# of what it uses, and shows none of it.
target_link_libraries(OpenCLLinkLayer PRIVATE
  OpenCLLinkCommon LLVMSupport ${CMAKE_DL_LIBS})
target_link_options(OpenCLLinkLayer PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports"
  "LINKER:--gc-sections,--as-needed,-z,defs")
set_target_properties(OpenCLLinkLayer PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${LIBOMPTARGET_LLVM_LIBRARY_DIR}")
install(TARGETS OpenCLLinkLayer LIBRARY DESTINATION "${OFFLOAD_INSTALL_LIBDIR}")

set(LLVM_LINK_COMPONENTS
  Analysis
  BitReader
  BitWriter
  Core
  Demangle
  IPO
  Linker
  Support
  TargetParser
  TransformUtils
)
add_llvm_executable(opencl-link
  linker/Describe.cpp
  linker/Interfaces.cpp
  linker/Optimize.cpp
  linker/Prepare.cpp
  linker/Symbols.cpp
  linker/Translator.cpp
  linker/Types.cpp
  linker/opencl-link.cpp
)
target_link_libraries(opencl-link PRIVATE OpenCLLinkCommon)
set_target_properties(opencl-link PROPERTIES RUNTIME_OUTPUT_DIRECTORY
  "${LIBOMPTARGET_LLVM_LIBRARY_DIR}/${bindir_from_libdir}")
install(TARGETS opencl-link RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")

add_executable(opencl-binary-fuzzer EXCLUDE_FROM_ALL
  common/Binary.cpp
  common/SPIRV.cpp
  fuzzer/BinaryFuzzer.cpp
)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(opencl-binary-fuzzer PRIVATE ${sanitizers})
target_include_directories(opencl-binary-fuzzer PRIVATE
  common ${LIBOMPTARGET_LLVM_INCLUDE_DIRS})
target_link_libraries(opencl-binary-fuzzer PRIVATE LLVMSupport ${sanitizers})

configure_file(test/lit.site.cfg.in test/lit.site.cfg @ONLY)
add_offload_testsuite(check-opencl "Running the OpenCL layer's tests"
  ${CMAKE_CURRENT_BINARY_DIR}/test
  EXCLUDE_FROM_CHECK_ALL
  DEPENDS OpenCLLinkLayer opencl-link)
