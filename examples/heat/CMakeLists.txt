# A solver whose data stays on the device: see docs/fortran.md.

cmake_minimum_required(VERSION 3.24)
project(Heat Fortran)
find_package(OpenMP REQUIRED)

add_executable(heat grid.f90 halo.f90 stencil.f90 main.f90)
target_link_libraries(heat OpenMP::OpenMP_Fortran)
