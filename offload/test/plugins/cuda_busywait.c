// The CUDA plugin polls a stream, and synchronizes with it when it is done.
// REQUIRES: x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %clang -shared -fPIC %S/../Inputs/stub_cuda.c -o %t.dir/libcuda.so.1
// RUN: %clang %openmp_flags %flags %s -lomptarget -o %t
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t.dir STUB_SM=80
// RUN: %{run} LIBOMPTARGET_CUDA_STREAM_BUSYWAIT=60000000 %t \
// RUN:   | %fcheck-generic --check-prefix=POLL
// POLL: cuStreamSynchronize after 3 queries
// RUN: %{run} LIBOMPTARGET_CUDA_STREAM_BUSYWAIT=0 %t \
// RUN:   | %fcheck-generic --check-prefix=SLEEP
// SLEEP: cuStreamSynchronize after 0 queries

#include "../Inputs/cubin.h"

#include <omp.h>

int main(void) {
  registerCubin(/*ABIVersion=*/7, /*Flags of sm_80=*/0x00500550);
  int Value = 0;
  void *Copy = omp_target_alloc(sizeof(Value), 0);
  return omp_target_memcpy(Copy, &Value, sizeof(Value), 0, 0, 0,
                           omp_get_initial_device());
}
