; RUN: opt < %s -mtriple=x86_64 -passes=slp-vectorizer -S | FileCheck %s

; CHECK-LABEL: @adjacent(
; CHECK:       store <2 x double>
define void @adjacent(ptr %p) {
  %q = getelementptr inbounds double, ptr %p, i64 1
  store double 1.0, ptr %p
  store double 2.0, ptr %q
  ret void
}

; The distance in bytes is 8 modulo 2^32.
; CHECK-LABEL:   @bytes_wrap(
; CHECK-COUNT-2: store double
define void @bytes_wrap(ptr %p) {
  %q = getelementptr inbounds double, ptr %p, i64 536870913
  store double 1.0, ptr %p
  store double 2.0, ptr %q
  ret void
}

; CHECK-LABEL:   @elements_wrap(
; CHECK-COUNT-2: store double
define void @elements_wrap(ptr %p) {
  %q = getelementptr inbounds double, ptr %p, i64 4294967297
  store double 1.0, ptr %p
  store double 2.0, ptr %q
  ret void
}

; Each is within reach of the first, but the outer two are not of each other.
; CHECK-LABEL:   @wide_span(
; CHECK-COUNT-4: load float
define void @wide_span(ptr %p, ptr noalias %out) {
  %low = getelementptr inbounds float, ptr %p, i64 -1000000000
  %high = getelementptr inbounds float, ptr %p, i64 1000000000
  %next = getelementptr inbounds float, ptr %p, i64 1
  %a = load float, ptr %p
  %b = load float, ptr %low
  %c = load float, ptr %high
  %d = load float, ptr %next
  %out1 = getelementptr inbounds float, ptr %out, i64 1
  %out2 = getelementptr inbounds float, ptr %out, i64 2
  %out3 = getelementptr inbounds float, ptr %out, i64 3
  store float %a, ptr %out
  store float %b, ptr %out1
  store float %c, ptr %out2
  store float %d, ptr %out3
  ret void
}
