// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -fopenmp-targets=nvptx64-nvidia-cuda -emit-llvm-bc %s -o %t.bc
// RUN: %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc \
// RUN:   -emit-llvm %s -o - | FileCheck %s --implicit-check-not='Shared$ref'

// CHECK-DAG: @Shared = internal addrspace(3) global
// CHECK-DAG: @"_Global$ref" = internal constant

typedef void **omp_allocator_handle_t;
// NOLINTBEGIN(readability-identifier-naming)
extern const omp_allocator_handle_t omp_null_allocator, omp_default_mem_alloc,
    omp_large_cap_mem_alloc, omp_const_mem_alloc, omp_high_bw_mem_alloc,
    omp_low_lat_mem_alloc, omp_cgroup_mem_alloc, omp_pteam_mem_alloc,
    omp_thread_mem_alloc;
// NOLINTEND(readability-identifier-naming)

static int Global;
[[clang::loader_uninitialized]] static int Shared;
#pragma omp allocate(Shared) allocator(omp_pteam_mem_alloc)
#pragma omp declare target(Global, Shared)

void kernel(void) {
#pragma omp target
  Shared = Global;
}
