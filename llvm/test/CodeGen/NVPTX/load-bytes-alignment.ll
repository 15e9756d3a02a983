; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s

; CHECK-LABEL: .func aligned(
; CHECK:       ld.v4.u32
define void @aligned(ptr %from, ptr %to) {
  %bytes = load <16 x i8>, ptr %from, align 16
  store <16 x i8> %bytes, ptr %to, align 16
  ret void
}

; CHECK-LABEL:   .func words(
; CHECK-NOT:     ld.v
; CHECK-COUNT-4: ld.u32
define void @words(ptr %from, ptr %to) {
  %bytes = load <16 x i8>, ptr %from, align 4
  store <16 x i8> %bytes, ptr %to, align 16
  ret void
}

; CHECK-LABEL:    .func unaligned(
; CHECK-NOT:      ld.v
; CHECK-COUNT-16: ld.u8
define void @unaligned(ptr %from, ptr %to) {
  %bytes = load <16 x i8>, ptr %from, align 1
  store <16 x i8> %bytes, ptr %to, align 16
  ret void
}
