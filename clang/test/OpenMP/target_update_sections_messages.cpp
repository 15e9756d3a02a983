// RUN: %clang_cc1 -verify -fopenmp -fopenmp-targets=x86_64-unknown-linux-gnu \
// RUN:   -triple x86_64-unknown-linux-gnu -emit-llvm-only %s

void rows(int *Rows[5][10]) {
  // expected-error@+1 {{an array section of several pointers cannot be updated at once}}
#pragma omp target update to(Rows[0 : 2][1 : 3][0 : 4])
}
