; There is no library to call for these.
; RUN: llc < %s -mtriple=nvptx64 | FileCheck %s --implicit-check-not=call

; CHECK-LABEL: .func {{.*}}to_double(
define double @to_double(i128 %x) {
  %r = sitofp i128 %x to double
  ret double %r
}

; CHECK-LABEL: .func {{.*}}from_float(
define i128 @from_float(float %x) {
  %r = fptoui float %x to i128
  ret i128 %r
}
