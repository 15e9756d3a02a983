// The loop that combines two arrays takes elements as they are in memory.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='getelementptr i1,'

// CHECK-LABEL: define {{.*}}@mark.omp_outlined(
// CHECK: load atomic i8, ptr %omp.arraycpy.destElementPast
int mark(int Length) {
  _Bool Seen[4] = {0};
#pragma omp parallel for reduction(|| : Seen)
  for (int I = 0; I < 100; ++I)
    Seen[I % Length] = 1;
  return Seen[3];
}
