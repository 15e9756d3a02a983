// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

llvm.func @callee(!llvm.ptr {llvm.noalias}, !llvm.ptr {llvm.byval = i64, llvm.align = 8})
llvm.func @personality(...) -> i32

// CHECK-LABEL: define void @caller(
// CHECK: call void @callee(ptr %0, ptr byval(i64) align 8 %0)
// CHECK: invoke void @callee(ptr %0, ptr byval(i64) align 8 %0)
llvm.func @caller(%x: !llvm.ptr) attributes {personality = @personality} {
  llvm.call @callee(%x, %x) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.invoke @callee(%x, %x) to ^done unwind ^caught : (!llvm.ptr, !llvm.ptr) -> ()
^caught:
  %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.br ^done
^done:
  llvm.return
}
