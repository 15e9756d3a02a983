// The link names each file whose device code calls the reduction entry points
// that DeviceRTL has dropped.
// REQUIRES: vgpu

// RUN: rm -rf %t && mkdir %t
// RUN: %offload-cc -fopenmp-target-jit -c %s -o %t/new.o
// RUN: %offload-cc -fopenmp-target-jit -c %s -o %t/teams.o \
// RUN:   -DENTRY=__kmpc_nvptx_teams_reduce_nowait_v2
// RUN: %offload-cc -fopenmp-target-jit -c %s -o %t/parallel.o \
// RUN:   -DENTRY=__kmpc_nvptx_parallel_reduce_nowait_v2
// RUN: %not %offload-cc -fopenmp-target-jit %t/new.o %t/teams.o %t/parallel.o \
// RUN:   -o %t/program 2>&1 | %fcheck-generic --implicit-check-not=new.o
// CHECK: error: the device code of '{{.*}}teams.o' calls '__kmpc_nvptx_teams_reduce_nowait_v2', {{.*}}; recompile that file
// CHECK-NEXT: the device code of '{{.*}}parallel.o' calls '__kmpc_nvptx_parallel_reduce_nowait_v2', {{.*}}; recompile that file

// A file may bring its own definition, as an old cubin brings its runtime.
// RUN: %offload-cc -fopenmp-target-jit -c %s -o %t/runtime.o \
// RUN:   -DDEFINITION=__kmpc_nvptx_teams_reduce_nowait_v2
// RUN: %offload-cc -fopenmp-target-jit %t/new.o %t/teams.o %t/runtime.o -o %t/program

#if defined(ENTRY)
int ENTRY(void);
#pragma omp begin declare target device_type(nohost)
__attribute__((weak)) int reduce(void) { return ENTRY(); }
#pragma omp end declare target
#elif defined(DEFINITION)
#pragma omp begin declare target device_type(nohost)
int DEFINITION(void) { return 1; }
#pragma omp end declare target
#else
int main(void) {
  int Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < 100; ++I)
    Sum += I;
  return Sum != 4950;
}
#endif
