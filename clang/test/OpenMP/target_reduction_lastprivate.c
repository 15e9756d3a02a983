// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm %s -o - \
// RUN:   -fopenmp-targets=x86_64-unknown-linux-gnu | FileCheck %s

// Both variables are mapped tofrom (547), and neither is passed by value (800).
// CHECK: @.offload_maptypes = {{.*}} [i64 547, i64 547]
int sumAndLast(void) {
  int Sum = 0, Last = 0;
#pragma omp target parallel for reduction(+ : Sum) lastprivate(Last)
  for (int I = 0; I < 10; ++I) {
    Sum += I;
    Last = I;
  }
  return Sum + Last;
}
