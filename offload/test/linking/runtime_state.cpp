// Without LTO each unit has a copy of the device runtime. A function must still
// see the state of a kernel from another unit.
// REQUIRES: vgpu, nvidiagpu

// The virtual GPU needs IR, so give each unit the runtime as the driver would.
// DEFINE: %{cxx} = %offload-cxx -fopenmp-target-jit
// DEFINE: %{unit} = %{cxx} --offload-device-only -c -emit-llvm -w %s \
// DEFINE:   -Xclang -mlink-builtin-bitcode -Xclang %device-runtime
// DEFINE: %{add} = -Wl,--bitcode-library=openmp-nvptx64-nvidia-cuda-sm_90
// RUN: %{cxx} --offload-host-only -c %s -DFUNCTIONS -o %t.functions.o
// RUN: %{cxx} --offload-host-only -c %s -o %t.main.o
// DEFINE: %{link} = %{cxx} %t.functions.o %t.main.o %{add}=%t.functions.bc %{add}=%t.main.bc -o %t

// RUN: %{unit} -O0 -DFUNCTIONS -o %t.functions.bc && %{unit} -O0 -o %t.main.bc
// RUN: %{link} -O0 && %t | %fcheck-generic
// RUN: %{unit} -O2 -DFUNCTIONS -o %t.functions.bc && %{unit} -O2 -o %t.main.bc
// RUN: %{link} -O0 && %t | %fcheck-generic

// The kernel's unit uses LTO, and the other does not.
// RUN: %{cxx} -O2 %s %t.functions.o %{add}=%t.functions.bc -o %t
// RUN: %t | %fcheck-generic
// CHECK: 2016 4950

#include <cstdio>
#include <omp.h>

#pragma omp begin declare target
int getThread();
int sumBelow(int N);

#ifdef FUNCTIONS
int getThread() { return omp_get_thread_num(); }

int sumBelow(int N) {
  int S = 0;
#pragma omp parallel for reduction(+ : S)
  for (int I = 0; I < N; ++I)
    S += I;
  return S;
}
#endif
#pragma omp end declare target

#ifndef FUNCTIONS
int main() {
  int Threads = 0;
  int Sum = 0;
#pragma omp target parallel num_threads(64) reduction(+ : Threads)
  Threads += getThread();
#pragma omp target map(Sum)
  Sum = sumBelow(100);
  printf("%d %d\n", Threads, Sum);
}
#endif
