; Functions that the call graph does not reach get code like any other.
; RUN: llc < %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O0 | FileCheck %s
; RUN: llc < %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O1 | FileCheck %s

; CHECK-LABEL: {{^}}callee:
; CHECK: s_setpc_b64
define internal void @callee() noinline {
  ret void
}

; CHECK-LABEL: {{^}}unused:
; CHECK: s_swappc_b64
define internal void @unused() {
  call void @callee()
  call void @unused()
  ret void
}
