// A CMake project offloads with the imported target, or unchanged with the
// toolchain file.
// REQUIRES: vgpu, amdgpu

// RUN: rm -rf %t && mkdir -p %t/lib/cmake %t/bin
// RUN: cp -R %S/../../cmake/Warpfold %t/lib/cmake
// RUN: ln -s %clang %t/bin/clang
// DEFINE: %{configure} = cmake -GNinja -S %S/Inputs/cmake \
// DEFINE:   -DWARPFOLD_OFFLOAD_ARCH=GFX90A -DWARPFOLD_VIRTUAL_GPU=ON

// RUN: %{configure} -B %t/target -DCMAKE_C_COMPILER=%clang -DCMAKE_PREFIX_PATH=%t
// RUN: cmake --build %t/target && %t/target/program | %fcheck-generic

// RUN: %{configure} -B %t/file --toolchain %t/lib/cmake/Warpfold/toolchain.cmake
// RUN: cmake --build %t/file && %t/file/program | %fcheck-generic

// CHECK: on the device

#include <omp.h>
#include <stdio.h>

int main(void) {
  int OnHost = 1;
#pragma omp target map(OnHost)
  OnHost = omp_is_initial_device();
  puts(OnHost ? "on the host" : "on the device");
}
