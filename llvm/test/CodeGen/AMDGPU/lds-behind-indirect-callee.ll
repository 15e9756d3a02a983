; A kernel allocates the variables of all that an indirect callee calls,
; however deep the indirect call is.
; RUN: opt < %s -S -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-lower-module-lds | FileCheck %s

; CHECK-NOT: @variable =
@variable = internal addrspace(3) global i32 poison
@pointer = addrspace(1) global ptr @indirect

define internal void @inner() {
  store i32 1, ptr addrspace(3) @variable
  ret void
}

define internal void @indirect() {
  call void @inner()
  ret void
}

; CHECK: define amdgpu_kernel void @kernel(ptr %f) [[ATTRS:#[0-9]+]]
; CHECK: attributes [[ATTRS]] = { "amdgpu-lds-size"="4" }
define amdgpu_kernel void @kernel(ptr %f) {
  call void @outer(ptr %f)
  ret void
}

define internal void @outer(ptr %f) {
  call void @dispatch(ptr %f)
  ret void
}

define internal void @dispatch(ptr %f) {
  call void %f()
  ret void
}
