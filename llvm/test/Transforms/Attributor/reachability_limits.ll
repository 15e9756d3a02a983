; Past either limit, a write that cannot reach a load still counts for it.

; RUN: opt -S -passes=attributor %s | FileCheck %s --check-prefix=WITHIN
; RUN: opt -S -passes=attributor -attributor-max-interfering-accesses=2 %s \
; RUN:   | FileCheck %s --check-prefixes=PAST,SAME
; RUN: opt -S -passes=attributor -attributor-max-reachability-blocks=2 %s \
; RUN:   | FileCheck %s --check-prefixes=PAST,SAME

; WITHIN-LABEL: @later_writes(
; WITHIN: ret i32 1
; PAST-LABEL: @later_writes(
; PAST: [[VALUE:%.*]] = load i32, ptr %cell
; PAST: ret i32 [[VALUE]]
define i32 @later_writes(i1 %c) norecurse {
entry:
  %cell = alloca i32
  store i32 1, ptr %cell
  br label %read

read:
  %value = load i32, ptr %cell
  br label %first

first:
  store i32 2, ptr %cell
  br label %second

second:
  br i1 %c, label %third, label %exit

third:
  store i32 3, ptr %cell
  br label %exit

exit:
  ret i32 %value
}

; Writes that agree need no reachability.
; SAME-LABEL: @same_value(
; SAME: ret i32 7
define i32 @same_value(i1 %c) norecurse {
entry:
  %cell = alloca i32
  store i32 7, ptr %cell
  br i1 %c, label %left, label %right

left:
  store i32 7, ptr %cell
  br label %exit

right:
  store i32 7, ptr %cell
  br label %exit

exit:
  %value = load i32, ptr %cell
  ret i32 %value
}
