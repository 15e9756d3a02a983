// The copy of a scan's result computes the loop's bounds again, into
// temporaries that the scan phase has not declared.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm %s -o - \
// RUN:   | FileCheck %s

long Sum;

// CHECK-LABEL: define {{.*}}@_Z7countedPli(
// CHECK:       call void @__kmpc_for_static_fini(
// CHECK:       call void @__kmpc_for_static_fini(
// CHECK:       {{^}}omp.precond.end{{[0-9]+}}:
// CHECK-NEXT:  [[N:%.+]] = load i32, ptr %N.addr
// CHECK-NEXT:  store i32 [[N]], ptr [[BOUND:%[^,]+]],
// CHECK-NEXT:  load i32, ptr [[BOUND]],
void counted(long *Out, int N) {
#pragma omp for reduction(inscan, + : Sum)
  for (int I = 0; I < N; ++I) {
    Sum += I;
#pragma omp scan inclusive(Sum)
    Out[I] = Sum;
  }
}

// CHECK-LABEL: define {{.*}}@_Z6rangedRA8_l(
// CHECK:       call void @__kmpc_for_static_fini(
// CHECK:       call void @__kmpc_for_static_fini(
// CHECK:       {{^}}omp.precond.end{{[0-9]+}}:
// CHECK:       store ptr {{%.+}}, ptr [[RANGE:%__range[0-9]+]],
// CHECK-NEXT:  load ptr, ptr [[RANGE]],
void ranged(long (&Values)[8]) {
#pragma omp for simd reduction(inscan, + : Sum)
  for (long &Value : Values) {
    Sum += Value;
#pragma omp scan inclusive(Sum)
    Value = Sum;
  }
}
