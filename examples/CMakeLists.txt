# An ordinary OpenMP project. The toolchain file makes it offload: see docs/toolchain.md.

cmake_minimum_required(VERSION 3.24)
project(Examples C CXX Fortran)
find_package(OpenMP REQUIRED)

add_executable(dot-c dot.c)
add_executable(dot-cxx dot.cpp)
add_executable(dot-fortran dot.f90)
target_link_libraries(dot-c OpenMP::OpenMP_C)
target_link_libraries(dot-cxx OpenMP::OpenMP_CXX)
target_link_libraries(dot-fortran OpenMP::OpenMP_Fortran)
