; RUN: opt -S -mtriple=amdgcn-amd-amdhsa \
; RUN:   -passes=amdgpu-lower-module-lds,amdgpu-lower-module-lds %s | FileCheck %s

; LTO runs the pass before the back end does. The kernel's variables follow those
; of the module, at an address that is no multiple of 16, and must not claim that
; alignment afterwards for their joint size.

; CHECK: @llvm.amdgcn.kernel.first.lds = {{.*}}, align 8, !absolute_symbol ![[PLACE:[0-9]+]]
; CHECK: ![[PLACE]] = !{i32 8, i32 9}

@shared = internal addrspace(3) global i64 poison, align 8
@a = internal addrspace(3) global i64 poison, align 8
@b = internal addrspace(3) global i64 poison, align 8

define void @helper() {
  store i64 1, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @first() {
  store i64 2, ptr addrspace(3) @a
  store i64 3, ptr addrspace(3) @b
  call void @helper()
  ret void
}

define amdgpu_kernel void @second() {
  call void @helper()
  ret void
}
