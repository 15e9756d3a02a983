// RUN: %libomptarget-compile-run-and-check-generic
// RUN: %libomptarget-compileopt-run-and-check-generic
// REQUIRES: vgpu

#include <stdio.h>

int main(void) {
  puts("before");
#pragma omp target
  {
    printf("plain, 100%%\n");
    printf("%c %hd %d %ld %llx %zu\n", 'x', (short)-2, -3, -(4L << 32),
           0xABCDEF0123ULL, sizeof(long));
    printf("[%6.2f] [%e] [%-5s] [%*d] [%.*s]\n", 1.5F, 0.25, "ab", 4, 7, 2,
           "xyz");
  }
  puts("after");
}

// CHECK:      before
// CHECK-NEXT: plain, 100%
// CHECK-NEXT: x -2 -3 -17179869184 abcdef0123 8
// CHECK-NEXT: [  1.50] [2.500000e-01] [ab   ] [   7] [xy]
// CHECK-NEXT: after
