// libomptarget connects to the libomp that the program has loaded, under
// whatever name, and opens no other.
// REQUIRES: ompt, x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: %clang -DLIBRARY -shared -fPIC %s -o %t.dir/libomp.so.99
// RUN: %libomptarget-compile-generic
// RUN: env LD_PRELOAD=%t.dir/libomp.so.99 %t | %fcheck-generic
// CHECK: connected to the loaded library

#include <stdio.h>

#ifdef LIBRARY
// NOLINTNEXTLINE(readability-identifier-naming)
void ompt_libomp_connect(void *Result) {
  puts("connected to the loaded library");
}
#else
int main(void) {
#pragma omp target
  ;
}
#endif
