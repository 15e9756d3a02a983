// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux -emit-llvm %s -o - | FileCheck %s
// RUN: %clang_cc1 -fopenmp -fsyntax-only -verify -DERRORS %s

void work(int N);

// CHECK-LABEL: define {{.*}} @assumed(
// CHECK: if.then:
// CHECK: call void @work(
// CHECK: if.end:
void assumed(int N) {
  if (N)
#pragma omp assume holds(N > 0),                                               \
    no_openmp absent(teams, parallel for) contains(simd)
    work(N);
#ifdef ERRORS
#pragma omp assume holds(                                                      \
        Missing) // expected-error {{undeclared identifier 'Missing'}}
  work(1);
#pragma omp assume no_parallelism nonsense // expected-warning {{extra tokens at the end of '#pragma omp assume'}}
  work(2);
#endif
}
