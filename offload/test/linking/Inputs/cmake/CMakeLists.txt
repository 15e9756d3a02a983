# The program of cmake_package.c, whose code is all in a static library.
cmake_minimum_required(VERSION 3.20)
project(Package C)

add_library(kernel STATIC ../../cmake_package.c)
file(TOUCH ${CMAKE_BINARY_DIR}/empty.c)
add_executable(program ${CMAKE_BINARY_DIR}/empty.c)
target_link_libraries(program kernel)

if(NOT CMAKE_TOOLCHAIN_FILE)
  find_package(Warpfold REQUIRED)
  target_link_libraries(kernel PUBLIC Warpfold::Offload)
endif()
