// Without a device, a program that requires unified memory runs on the host.

// RUN: %libomptarget-compile-generic
// RUN: env LIBOMPTARGET_VGPU=0 OMP_TARGET_OFFLOAD=default %t | %fcheck-generic
// REQUIRES: vgpu
// CHECK: on the host: 1

#include <omp.h>
#include <stdio.h>

#pragma omp requires unified_shared_memory

int main(void) {
  int OnHost = 0;
#pragma omp target map(OnHost)
  OnHost = omp_is_initial_device();
  printf("on the host: %d\n", OnHost);
}
