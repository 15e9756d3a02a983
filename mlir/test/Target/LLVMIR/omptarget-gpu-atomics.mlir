// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", omp.is_gpu = true, omp.is_target_device = true} {
  llvm.mlir.global internal @counter(0 : i32) : i32

  // CHECK-LABEL: define void @add(
  // CHECK:      %[[ON_STACK:.*]] = call i1 @llvm.nvvm.isspacep.local(ptr %0)
  // CHECK-NEXT: br i1 %[[ON_STACK]], label %omp.atomic.stack,
  // CHECK:      %[[OLD:.*]] = load i32, ptr %0
  // CHECK:      add i32 %[[OLD]], %1
  // CHECK:      store i32 %{{.*}}, ptr %0
  // CHECK:      %[[ELSEWHERE:.*]] = xor i1 %[[ON_STACK]], true
  // CHECK-NEXT: br i1 %[[ELSEWHERE]], label %omp.atomic,
  // CHECK:      atomicrmw add ptr %0, i32 %1
  // CHECK-NOT:  isspacep
  // CHECK:      atomicrmw add ptr @counter, i32 %1
  llvm.func @add(%x: !llvm.ptr, %n: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.atomic.update %x : !llvm.ptr {
    ^bb0(%old: i32):
      %new = llvm.add %old, %n : i32
      omp.yield(%new : i32)
    }
    %counter = llvm.mlir.addressof @counter : !llvm.ptr
    omp.atomic.update %counter : !llvm.ptr {
    ^bb0(%old: i32):
      %new = llvm.add %old, %n : i32
      omp.yield(%new : i32)
    }
    llvm.return
  }
}
