// A kernel that several units define runs with the environment of its own copy,
// however each was optimized.
// REQUIRES: vgpu

// DEFINE: %{cxx} = %offload-cxx -fopenmp-target-jit -fPIC
// RUN: %{cxx} -c %s -O0 -DUNIT=plain -o %t.plain.o
// RUN: %{cxx} -c %s -O2 -DUNIT=generic -o %t.generic.o \
// RUN:   -mllvm -openmp-opt-disable-spmdization
// RUN: %{cxx} -c %s -O2 -o %t.main.o

// RUN: %{cxx} %t.plain.o %t.generic.o %t.main.o -o %t
// RUN: env LIBOMPTARGET_INFO=16 %t 2>&1 | %fcheck-generic --check-prefixes=GENERIC,CHECK

// RUN: %{cxx} %t.generic.o %t.main.o %t.plain.o -o %t
// RUN: env LIBOMPTARGET_INFO=16 %t 2>&1 | %fcheck-generic --check-prefixes=GENERIC,CHECK

// RUN: rm -f %t.a && ar rc %t.a %t.plain.o
// RUN: %{cxx} -shared %t.generic.o -o %t.so
// RUN: %{cxx} %t.main.o %t.a %t.so -o %t
// RUN: %t | %fcheck-generic

#include "Inputs/kernels.h"
#include <cstdio>

#ifdef UNIT
long UNIT(int N) { return total<long>(N) + lastRow(N) + twice(N); }
#else
long plain(int N);
long generic(int N);

int main() {
  // GENERIC: lastRow{{.*}} in Generic mode
  // CHECK: 75 250 5250
  printf("%ld %ld %ld\n", plain(10), generic(20),
         total<long>(100) + lastRow(100) + twice(100));
}
#endif
