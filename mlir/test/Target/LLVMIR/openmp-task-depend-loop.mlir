// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

// Each task of a loop depends on an address of its own.

// CHECK-LABEL: define void @tasks(
// CHECK: %[[ELEMENT:.*]] = getelementptr i32, ptr %0
// CHECK: %[[ADDRESS:.*]] = ptrtoint ptr %[[ELEMENT]]
// CHECK: store i64 %[[ADDRESS]]
// CHECK: call i32 @__kmpc_omp_task_with_deps(
llvm.func @tasks(%array: !llvm.ptr, %index: i64) {
  llvm.br ^loop
^loop:
  %element = llvm.getelementptr %array[%index] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  omp.task depend(taskdependout -> %element : !llvm.ptr) {
    omp.terminator
  }
  llvm.br ^loop
}
