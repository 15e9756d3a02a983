// Libraries and linker options are the host's alone.

// DEFINE: %{cc1} = %clang_cc1 -fopenmp -fms-extensions --dependent-lib=option \
// DEFINE:   --linker-option=/flag -emit-llvm %s -o -
// RUN: %{cc1} -triple x86_64-unknown-linux-gnu | FileCheck %s --check-prefix=HOST
// HOST-DAG: !llvm.dependent-libraries
// HOST-DAG: !llvm.linker.options
// HOST-DAG: !{!"pragma"}
// HOST-DAG: !{!"option"}

// DEFINE: %{device} = -fopenmp-is-target-device | FileCheck %s \
// DEFINE:   --implicit-check-not=llvm.dependent-libraries --implicit-check-not=llvm.linker.options
// RUN: %{cc1} -triple amdgcn-amd-amdhsa %{device}
// RUN: %{cc1} -triple nvptx64-nvidia-cuda %{device}
// RUN: %{cc1} -triple x86_64-unknown-linux-gnu %{device}
// RUN: %{cc1} -triple x86_64-pc-windows-msvc %{device}
// CHECK: "openmp-device"

#pragma comment(lib, "pragma")
