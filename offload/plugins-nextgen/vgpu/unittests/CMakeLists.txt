# offload/test/vgpu/unit_tests.c runs this program. It is not installed.

set(gtest ${LLVM_THIRD_PARTY_DIR}/unittest/googletest)
add_executable(omptarget.vgpu.unittests
  BarriersTest.cpp
  BoundsTest.cpp
  ClockTest.cpp
  HappensBeforeTest.cpp
  Main.cpp
  MemoryMapTest.cpp
  NamesTest.cpp
  RacesTest.cpp
  ShufflesTest.cpp
  SuppressionsTest.cpp
  ${gtest}/src/gtest-all.cc
)
llvm_update_compile_flags(omptarget.vgpu.unittests)
target_include_directories(omptarget.vgpu.unittests SYSTEM PRIVATE
  ${gtest} ${gtest}/include)
target_link_libraries(omptarget.vgpu.unittests PRIVATE omptarget.vgpu.core)
# Each test registers itself from a global constructor.
target_compile_options(omptarget.vgpu.unittests PRIVATE -Wno-global-constructors)

# Every build makes the program, and nearly all of that time is GoogleTest's. So
# its headers are parsed once, and it is not optimized as llvm_gtest would be.
target_compile_options(omptarget.vgpu.unittests PRIVATE -O0)
set_target_properties(omptarget.vgpu.unittests PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  INSTALL_RPATH ${LLVM_LIBRARY_DIR}
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
