; RUN: opt < %s -passes=instcombine -S | FileCheck %s

; CHECK-LABEL: @different(
; CHECK:       load <16 x i8>, ptr %p, align 16
; CHECK:       load <16 x i8>, ptr %q, align 1
define <16 x i8> @different(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %first, label %second
first:
  %a = load <16 x i8>, ptr %p, align 16
  br label %join
second:
  %b = load <16 x i8>, ptr %q, align 1
  br label %join
join:
  %r = phi <16 x i8> [ %a, %first ], [ %b, %second ]
  ret <16 x i8> %r
}

; CHECK-LABEL: @same(
; CHECK:       [[ADDRESS:%.*]] = phi ptr
; CHECK-NEXT:  load <16 x i8>, ptr [[ADDRESS]], align 16
define <16 x i8> @same(i1 %c, ptr %p, ptr %q) {
  br i1 %c, label %first, label %second
first:
  %a = load <16 x i8>, ptr %p, align 16
  br label %join
second:
  %b = load <16 x i8>, ptr %q, align 16
  br label %join
join:
  %r = phi <16 x i8> [ %a, %first ], [ %b, %second ]
  ret <16 x i8> %r
}
