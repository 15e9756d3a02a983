// The JIT hands ptxas the PTX of the program's processor, for any later GPU.
// REQUIRES: x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %clang -shared -fPIC %S/../Inputs/stub_cuda.c -o %t.dir/libcuda.so.1
// RUN: %clang %openmp_flags %flags --offload-arch=sm_80 -fopenmp-target-jit %s \
// RUN:   -lomptarget.devicertl -o %t
// DEFINE: %{run} = %not --crash env LD_LIBRARY_PATH=%t.dir PATH=%t.dir CUDA_HOME=%t.dir

// RUN: %{run} STUB_SM=80 %t 2>&1 | %fcheck-generic --check-prefix=NO-TOOL
// NO-TOOL: -fopenmp-target-jit needs 'ptxas' to run on this GPU

// RUN: mkdir %t.dir/bin
// RUN: %clang -DPTXAS %s -o %t.dir/bin/ptxas
// RUN: %{run} STUB_SM=120 %t 2>&1 | %fcheck-generic --check-prefix=LATER
// LATER: ptxas --gpu-name sm_120
// LATER: .target sm_80
// LATER: .entry __omp_offloading_{{.*}}_main_
// LATER: Running 'ptxas' failed

// RUN: %{run} STUB_SM=75 %t 2>&1 \
// RUN:   | %fcheck-generic --check-prefix=EARLIER --implicit-check-not=ptxas
// EARLIER: offloading is mandatory

#include <stdio.h>

#ifdef PTXAS
// Prints the GPU and the input, and fails.
int main(int Count, char **Arguments) {
  printf("ptxas %s %s\n", Arguments[3], Arguments[4]);
  FILE *Input = fopen(Arguments[Count - 1], "r");
  for (int C; (C = getc(Input)) != EOF;)
    putchar(C);
  remove(Arguments[Count - 1]);
  remove(Arguments[Count - 2]);
  return 1;
}
#else
int main(void) {
#pragma omp target
  ;
}
#endif
