// The CUDA plugin finds the driver by its soname, and reads the architecture of
// a cubin in the layouts of CUDA 12 (ABI version 7) and CUDA 13 (version 8).
// REQUIRES: x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %clang -shared -fPIC %S/../Inputs/stub_cuda.c -o %t.dir/libcuda.so.1
// RUN: %clang %openmp_flags %flags %s -lomptarget -o %t
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t.dir OMP_TARGET_OFFLOAD=default
// RUN: %{run} STUB_SM=86 %t 7 0x00500550 | %fcheck-generic --check-prefix=TAKEN
// RUN: %{run} STUB_SM=86 %t 8 0x06005004 | %fcheck-generic --check-prefix=TAKEN
// RUN: %{run} STUB_SM=120 %t 8 0x06007802 | %fcheck-generic --check-prefix=TAKEN
// TAKEN: devices: 1

// RUN: %{run} STUB_SM=90 %t 7 0x00500550 | %fcheck-generic --check-prefix=LEFT
// RUN: %{run} STUB_SM=90 %t 8 0x06005004 | %fcheck-generic --check-prefix=LEFT
// LEFT: devices: 0

#include "../Inputs/cubin.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int Count, char **Arguments) {
  registerCubin(atoi(Arguments[1]), strtoul(Arguments[2], NULL, 16));
  printf("devices: %d\n", omp_get_num_devices());
}
