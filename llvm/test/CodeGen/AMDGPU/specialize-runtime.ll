; DEFINE: %{run} = opt -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-specialize-runtime -S
; RUN: sed 's/CHIP/gfx90a/; s/FEATURES//' %s | %{run} \
; RUN:   | FileCheck %s -DCHIP=gfx90a -DSIZE=64 --check-prefixes=CHECK,NEW
; RUN: sed 's/CHIP/gfx1201/; s/FEATURES//' %s | %{run} \
; RUN:   | FileCheck %s -DCHIP=gfx1201 -DSIZE=32 --check-prefixes=CHECK,NEW
; RUN: sed 's/CHIP/gfx1030/; s/FEATURES/+wavefrontsize64/' %s | %{run} \
; RUN:   | FileCheck %s -DCHIP=gfx1030 -DSIZE=64 --check-prefixes=CHECK,NEW
; RUN: sed 's/CHIP/gfx700/; s/FEATURES//' %s | %{run} \
; RUN:   | FileCheck %s -DCHIP=gfx700 -DSIZE=64 --check-prefixes=CHECK,OLD

; CHECK:      define i32 @size() [[RUNTIME:#[0-9]+]]
; CHECK-NEXT: ret i32 [[SIZE]]
define i32 @size() {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %size
}

; CHECK:        define i32 @shuffle(
; NEW-NEXT:     call i32 @llvm.amdgcn.ds.bpermute(
; OLD-COUNT-64: call i32 @llvm.amdgcn.readlane.i32(i32 %word,
define i32 @shuffle(i32 %address, i32 %word) {
  %got = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %word)
  ret i32 %got
}

define amdgpu_kernel void @program() "kernel" "target-cpu"="CHIP" "target-features"="FEATURES" {
  ret void
}

; CHECK: attributes [[RUNTIME]] = { "target-cpu"="[[CHIP]]"

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}
