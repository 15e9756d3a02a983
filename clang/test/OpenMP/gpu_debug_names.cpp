// Debug information for a GPU names functions fully even in line tables, and
// shows a mapped variable as itself.

// RUN: %clang_cc1 -fopenmp -triple x86_64-unknown-linux-gnu -emit-llvm-bc %s \
// RUN:   -fopenmp-targets=nvptx64-nvidia-cuda -o %t.bc
// DEFINE: %{device} = %clang_cc1 -fopenmp -triple nvptx64-nvidia-cuda %s -o - \
// DEFINE:   -fopenmp-is-target-device -fopenmp-host-ir-file-path %t.bc -emit-llvm
// RUN: %{device} -debug-info-kind=line-directives-only | FileCheck %s --check-prefix=LINES
// RUN: %{device} -debug-info-kind=limited | FileCheck %s --check-prefix=FULL

// LINES: !DISubprogram(name: "first", linkageName: "_ZN4grid5firstEPi"

// FULL-DAG: ![[TYPE:[0-9]+]] = !DIDerivedType(tag: DW_TAG_reference_type
// FULL-DAG: !DILocalVariable(name: "Cells", arg: 2, {{.*}} line: [[#@LINE+7]], type: ![[TYPE]])

namespace grid {
int first(int *Values) { return Values[0]; }
} // namespace grid

void copyFirst() {
  int Cells[4] = {};
#pragma omp target map(Cells)
  Cells[1] = grid::first(Cells);
}
