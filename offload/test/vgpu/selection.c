// The virtual GPU runs only when asked to, and says why when it cannot.

// RUN: %offload-cc -fopenmp-target-jit %s -o %t
// RUN: %t | %fcheck-generic --check-prefix=DEVICE
// RUN: env LIBOMPTARGET_VGPU=" On" %t | %fcheck-generic --check-prefix=DEVICE
// DEVICE: on the device, which has its own memory

// RUN: env LIBOMPTARGET_VGPU=0 OMP_TARGET_OFFLOAD=default \
// RUN:   CUDA_VISIBLE_DEVICES=-1 ROCR_VISIBLE_DEVICES=-1 %t \
// RUN:   | %fcheck-generic --check-prefix=HOST
// HOST: on the host

// RUN: %clang -fopenmp --offload-arch=gfx90a -O2 %s -o %t.elf
// RUN: %not %t.elf 2>&1 | %fcheck-generic --check-prefix=NO-IR
// NO-IR: has no LLVM IR for the virtual GPU; compile and link all of them with -fopenmp-target-jit

// RUN: %not env LIBOMPTARGET_VGPU=maybe %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=SWITCH
// SWITCH: LIBOMPTARGET_VGPU='maybe': expected 0 or 1
// RUN: %not env LIBOMPTARGET_VGPU_SEED=-1 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=SEED
// SEED: LIBOMPTARGET_VGPU_SEED='-1': expected a whole number
// RUN: %not env LIBOMPTARGET_VGPU_STATS=%t/file %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=STATS
// STATS: LIBOMPTARGET_VGPU_STATS='{{.*}}/file': cannot write the file

// REQUIRES: vgpu

#include <omp.h>
#include <stdio.h>

int main(void) {
  int OnHost = 1, Copied = 0;
#pragma omp target map(from : OnHost) map(to : Copied)
  {
    OnHost = omp_is_initial_device();
    Copied = 1;
  }
  printf("on the %s%s\n", OnHost ? "host" : "device",
         Copied ? "" : ", which has its own memory");
}
