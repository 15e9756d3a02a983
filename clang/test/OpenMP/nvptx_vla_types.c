// NVPTX has no room for a variable-length array on its stack, but code may use
// such types for other memory.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// RUN:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// DEFINE: %{device} = %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc %s
// RUN: %{device} -emit-llvm -o - | FileCheck %s --implicit-check-not=stacksave
// RUN: %{device} -DON_STACK -fopenmp-cuda-mode -emit-llvm-only -verify

// The threads of a region must be able to read their team's pointer.
// CHECK-LABEL: define {{.*}} @__omp_offloading_{{.*}}_sharedPointer_
// CHECK: call {{.*}} @__kmpc_alloc_shared(i64 8)
void sharedPointer(int N, double *Flat) {
#pragma omp target
  {
    double(*Rows)[N] = (double(*)[N])Flat;
#pragma omp parallel
    Rows[1][0] = 1;
  }
}

#pragma omp begin declare target

// CHECK-LABEL: define {{.*}} @parameter(
// CHECK: [[ROW:%.*]] = mul nsw i64 2, %
// CHECK: getelementptr inbounds double, ptr %{{.*}}, i64 [[ROW]]
double parameter(int N, double Matrix[N][N]) { return Matrix[2][1]; }

// CHECK-LABEL: define {{.*}} @pointerAndCast(
// CHECK: mul nsw i64 3, %
double pointerAndCast(int N, double *Flat) {
  double(*Rows)[N] = (double(*)[N])Flat;
  return Rows[3][1];
}

// CHECK-LABEL: define {{.*}} @size(
// CHECK: [[SIZE:%.*]] = mul nuw i64 8, %
// CHECK: ret i64 [[SIZE]]
unsigned long size(int N) {
  typedef double Row[N];
  return sizeof(Row);
}

// The runtime allocates an array that other threads may see, but not in CUDA mode.
// CHECK-LABEL: define {{.*}} @escapes(
// CHECK: call {{.*}} @__kmpc_alloc_shared(i64 %
double escapes(int N) {
  // expected-error@+1 {{variable length arrays are not supported for the current target}}
  double Matrix[N][N];
  return parameter(N, Matrix);
}

#ifdef ON_STACK
void objects(int N, double (*Rows)[N]) {
  // expected-error@+1 {{variable length arrays are not supported for the current target}}
  double Inner[2][N];
  typedef double Row[N];
  // expected-error@+1 {{variable length arrays are not supported for the current target}}
  Row ByName;
  // expected-error@+1 {{variable length arrays are not supported for the current target}}
  __typeof__(*Rows) ByExample;
}
#endif

#pragma omp end declare target
