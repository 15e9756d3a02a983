; RUN: opt -S -passes=argpromotion < %s | FileCheck %s

; CHECK-LABEL: define internal i32 @debugged(ptr byval(i32) align 4 %p)
define internal i32 @debugged(ptr byval(i32) align 4 %p) noinline optnone {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @optimized(i32 %p.0.val)
define internal i32 @optimized(ptr byval(i32) align 4 %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @caller(ptr %p) {
  %a = call i32 @debugged(ptr byval(i32) align 4 %p)
  %b = call i32 @optimized(ptr byval(i32) align 4 %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}
