; RUN: opt -S -passes=openmp-opt,inline -openmp-opt-max-inlined-regions=2 \
; RUN:   < %s | FileCheck %s

; A function that forks many regions calls them. Others have them inlined.

target triple = "nvptx64"

; CHECK-LABEL: define void @few(
; CHECK-NEXT:    call void @work(i32 1)
; CHECK-NEXT:    call void @work(i32 2)
define void @few() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region1, ptr null, ptr null, i64 0)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region2, ptr null, ptr null, i64 0)
  ret void
}

; CHECK-LABEL: define void @many(
; CHECK-NEXT:    call void @region3(
; CHECK-NEXT:    call void @region4(
; CHECK-NEXT:    call void @region5(
define void @many() {
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region3, ptr null, ptr null, i64 0)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region4, ptr null, ptr null, i64 0)
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region5, ptr null, ptr null, i64 0)
  ret void
}

define internal void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr %region, ptr, ptr, i64) alwaysinline {
  call void %region(ptr null, ptr null)
  ret void
}

define internal void @region1(ptr, ptr) alwaysinline {
  call void @work(i32 1)
  ret void
}

define internal void @region2(ptr, ptr) alwaysinline {
  call void @work(i32 2)
  ret void
}

define internal void @region3(ptr, ptr) alwaysinline {
  call void @work(i32 3)
  ret void
}

define internal void @region4(ptr, ptr) alwaysinline {
  call void @work(i32 4)
  ret void
}

define internal void @region5(ptr, ptr) alwaysinline {
  call void @work(i32 5)
  ret void
}

declare void @work(i32)

!llvm.module.flags = !{!0, !1}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
