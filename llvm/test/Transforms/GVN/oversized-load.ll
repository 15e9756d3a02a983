; RUN: opt -S -passes=gvn %s | FileCheck %s

; The vector is larger than the array, as in a vectorized loop that never runs.
; What was found for it must not hide the store to some element from %first.
; CHECK-LABEL: define i32 @first(
; CHECK:         store i32 1
; CHECK:         load i32, ptr %array
define i32 @first(i1 %never, i64 %index, ptr %out) {
entry:
  %array = alloca [3 x i32]
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 12, i1 false)
  br i1 %never, label %wide, label %narrow
wide:
  %all = load <4 x i32>, ptr %array
  store <4 x i32> %all, ptr %out
  br label %exit
narrow:
  %element = getelementptr i32, ptr %array, i64 %index
  store i32 1, ptr %element
  br label %exit
exit:
  %first = load i32, ptr %array
  ret i32 %first
}
