// The -openmp-opt-disable options go from the compiler to the link in the IR.
// REQUIRES: amdgpu-registered-target

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -fopenmp-targets=amdgcn -emit-llvm-bc %s -o %t.bc
// DEFINE: %{compile} = %clang_cc1 -fopenmp -triple amdgcn-amd-amdhsa -fopenmp-is-target-device \
// DEFINE:   -fopenmp-host-ir-file-path %t.bc -O2 -emit-llvm %s -o -
// DEFINE: %{link} = opt -passes=openmp-opt -S

// The compiler leaves the kernel generic, for the link to decide.
// RUN: %{compile} -flto=full > %t.ll
// RUN: FileCheck %s --check-prefix=GENERIC < %t.ll
// RUN: %{link} %t.ll | FileCheck %s --check-prefixes=CONVERTED,SHARED
// RUN: %{link} %t.ll -openmp-opt-disable-spmdization | FileCheck %s --check-prefix=GENERIC
// RUN: %{link} %t.ll -openmp-opt-disable-deglobalization | FileCheck %s --check-prefix=GLOBALIZED

// RUN: %{compile} -flto=full -mllvm -openmp-opt-disable-spmdization \
// RUN:   | %{link} | FileCheck %s --check-prefixes=GENERIC,SHARED
// RUN: %{compile} -flto=full -mllvm -openmp-opt-disable-deglobalization \
// RUN:   | %{link} | FileCheck %s --check-prefix=GLOBALIZED
// RUN: %{compile} -flto=full -mllvm -openmp-opt-disable \
// RUN:   | %{link} | FileCheck %s --check-prefixes=GENERIC,GLOBALIZED
// RUN: %{compile} -mllvm -openmp-opt-disable-folding -mllvm -openmp-opt-disable-internalization \
// RUN:   -mllvm -openmp-opt-disable-state-machine-rewrite -mllvm -openmp-opt-disable-barrier-elimination \
// RUN:   | FileCheck %s --check-prefix=FLAGS

// The third field is the mode.
// GENERIC: generic_l{{.*}}_kernel_environment = {{.*}} { i8 {{[01]}}, i8 {{[01]}}, i8 1,
// GENERIC: spmd_l{{.*}}_kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 2,
// CONVERTED: generic_l{{.*}}_kernel_environment = {{.*}} { i8 0, i8 {{[01]}}, i8 3,
// SHARED: _shared = internal addrspace(3) global
// GLOBALIZED: call {{.*}}@__kmpc_alloc_shared(
// FLAGS: !"openmp-opt-disable-internalization", i32 1}
// FLAGS: !"openmp-opt-disable-folding", i32 1}
// FLAGS: !"openmp-opt-disable-state-machine-rewrite", i32 1}
// FLAGS: !"openmp-opt-disable-barrier-elimination", i32 1}

void generic(int *Out) {
#pragma omp target
  {
    int Shared = 1;
    // The clause keeps the compiler from running the region in place.
#pragma omp parallel num_threads(32)
    Shared += *Out;
    *Out = Shared;
  }
}

void spmd(int *Out) {
#pragma omp target parallel
  *Out = 1;
}
