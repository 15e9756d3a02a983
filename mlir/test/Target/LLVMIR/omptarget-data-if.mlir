// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

// The region runs whatever the condition is, between the two calls.

// CHECK-LABEL: define void @region(
// CHECK: br i1 %1
// CHECK: call void @__tgt_target_data_begin_mapper(
// CHECK: call void @body()
// CHECK-NEXT: br i1 %1
// CHECK: call void @__tgt_target_data_end_mapper(
llvm.func @body()
llvm.func @region(%variable: !llvm.ptr, %condition: i1) {
  %map = omp.map.info var_ptr(%variable : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "x"}
  omp.target_data if(%condition) map_entries(%map : !llvm.ptr) {
    llvm.call @body() : () -> ()
    omp.terminator
  }
  llvm.return
}
