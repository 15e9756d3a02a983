// What a thread of a GPU loop loads ahead and stores behind, and how wide.

// DEFINE: %{device} = %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// DEFINE:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc && \
// DEFINE:   %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda %s -O2 \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc -o -

// RUN: %{device} -emit-llvm | FileCheck %s --implicit-check-not=__omp_tile
// RUN: %{device} -S | FileCheck %s --check-prefix=PTX
// RUN: %{device} -emit-llvm -mllvm -openmp-tile-bytes=128 \
// RUN:   | FileCheck %s --check-prefix=LARGER
// RUN: %{device} -emit-llvm -Rpass=openmp -Rpass-missed=openmp 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REQUIRES: nvptx-registered-target

// CHECK-DAG: _doubles_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 8
// CHECK-DAG: _bytes_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 32
// CHECK-DAG: _dot_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 4
// LARGER: _doubles_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 16

#define LOOP _Pragma("omp target teams distribute parallel for reduction(+:S)")

// PTX-LABEL: .entry {{.*}}_doubles_l
// PTX-COUNT-4: ld.global.v2.f64
// PTX-NOT: ld.global.v
void doubles(const double *X, int N, double S) {
  LOOP for (int I = 0; I < N; ++I) S += X[I];
}

// PTX-LABEL: .entry {{.*}}_bytes_l
// PTX-COUNT-2: ld.global.v4.u32
// PTX-NOT: ld.global.v
void bytes(const char *X, long First, long N, long S) {
  LOOP for (long I = First; I < N; ++I) S += X[I];
}

// PTX-LABEL: .entry {{.*}}_dot_l
// PTX-COUNT-2: ld.global.v4.f32
// PTX-NOT: ld.global.v
void dot(const float *X, const float *Y, int First, int N, float S) {
  LOOP for (int I = First; I < N; ++I) S += X[I] * Y[I];
}

// With gaps between the elements, each lane takes every 32nd iteration.
// PTX-LABEL: .entry {{.*}}_strided_l
// PTX-NOT: ld.global.v
// PTX-COUNT-8: ld.global.f64
void strided(const double *X, long N, double S) {
  LOOP for (long I = 0; I < N; ++I) S += X[3 * I];
}

// PTX-LABEL: .entry {{.*}}_otherType_l
// PTX-DAG: ld.global.v2.f64
// PTX-DAG: st.global.v2.u32
void otherType(const double *X, int *Y, long N, double S) {
  LOOP for (long I = 0; I < N; ++I) {
    Y[I] = 1;
    S += X[I];
  }
}

// PTX-LABEL: .entry {{.*}}_triad_l
// PTX-COUNT-2: ld.global.v2.f64
// PTX: st.global.v2.f64
void triad(double *A, const double *B, const double *C, long N) {
  // REMARK-DAG: :[[@LINE+1]]:{{.*}} A thread takes 2 iterations at once, and an access serves 2.
#pragma omp target teams distribute parallel for schedule(static)
  for (long I = 0; I < N; ++I)
    A[I] = B[I] + 3 * C[I];
}

void scatter(double *A, const double *B, long N) {
  // REMARK-DAG: :[[@LINE+1]]:{{.*}} The loop has no tiles: no load is known to be independent
#pragma omp target teams distribute parallel for
  for (long I = 0; I < N; ++I)
    A[I * I] = B[I];
}

// Only a block size that limits registers is passed on to ptxas.
// CHECK-NOT: "maxntidx"
// CHECK: _largeTeams_l{{[0-9]+}}, !"maxntidx", i32 512}
// CHECK-NOT: "maxntidx"
void largeTeams(const double *X, long N, double S) {
#pragma omp target teams distribute parallel for reduction(+ : S)              \
    thread_limit(512)
  for (long I = 0; I < N; ++I)
    S += X[I];
}
