// What a thread of a GPU loop loads ahead and stores behind, and how wide.

// DEFINE: %{device} = %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu \
// DEFINE:   -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc && \
// DEFINE:   %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda -emit-llvm %s -O2 \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc -o -

// RUN: %{device} | FileCheck %s --implicit-check-not=__omp_tile
// RUN: %{device} -mllvm -openmp-tile-bytes=128 \
// RUN:   | FileCheck %s --check-prefix=LARGER
// RUN: %{device} -Rpass=openmp -Rpass-missed=openmp 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REQUIRES: nvptx-registered-target

// CHECK-DAG: _doubles_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 8
// CHECK-DAG: _bytes_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 32
// CHECK-DAG: _dot_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 4
// LARGER: _doubles_l{{[0-9]+}}_iterations_per_thread = {{.*}} i32 16

#define LOOP _Pragma("omp target teams distribute parallel for reduction(+:S)")

// CHECK-LABEL: define {{.*}}_doubles_l
// CHECK-COUNT-4: load <2 x double>, ptr {{.*}}, align 16
// CHECK-NOT: load <
void doubles(const double *X, int N, double S) {
  LOOP for (int I = 0; I < N; ++I) S += X[I];
}

// CHECK-LABEL: define {{.*}}_bytes_l
// CHECK-COUNT-2: load <16 x i8>, ptr {{.*}}, align 16
// CHECK-NOT: load <
void bytes(const char *X, long First, long N, long S) {
  LOOP for (long I = First; I < N; ++I) S += X[I];
}

// CHECK-LABEL: define {{.*}}_dot_l
// CHECK-COUNT-2: load <4 x float>, ptr {{.*}}, align 16
// CHECK-NOT: load <
void dot(const float *X, const float *Y, int First, int N, float S) {
  LOOP for (int I = First; I < N; ++I) S += X[I] * Y[I];
}

// With gaps between the elements, each lane takes every 32nd iteration.
// CHECK-LABEL: define {{.*}}_strided_l
// CHECK-NOT: {{load <|fadd}}
// CHECK-COUNT-8: load double
void strided(const double *X, long N, double S) {
  LOOP for (long I = 0; I < N; ++I) S += X[3 * I];
}

// CHECK-LABEL: define {{.*}}_otherType_l
// CHECK-DAG: load <2 x double>
// CHECK-DAG: store <2 x i32>
void otherType(const double *X, int *Y, long N, double S) {
  LOOP for (long I = 0; I < N; ++I) {
    Y[I] = 1;
    S += X[I];
  }
}

// CHECK-LABEL: define {{.*}}_triad_l
// CHECK-COUNT-2: load <2 x double>
// CHECK: store <2 x double>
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
