; Before the link, a kernel without parallel regions nests none. After it, they
; may have been inlined.
; RUN: opt -S -passes=openmp-opt < %s | FileCheck %s -DNESTED=0
; RUN: opt -S -passes=openmp-opt-postlink < %s | FileCheck %s -DNESTED=1

target triple = "nvptx64"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

; CHECK: @environment = {{.*}} { i8 0, i8 [[NESTED]], i8 2,
@environment = constant %Environment { %Configuration { i8 0, i8 1, i8 2, i32 1, i32 1, i32 1, i32 1, i32 0, i32 0 }, ptr null, ptr null }

define void @kernel(ptr %launch, ptr %out) "kernel" {
  %thread = call i32 @__kmpc_target_init(ptr @environment, ptr %launch)
  store i32 %thread, ptr %out
  call void @__kmpc_target_deinit()
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()

!llvm.module.flags = !{!0, !1}
!nvvm.annotations = !{!2}

!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
!2 = !{ptr @kernel, !"kernel", i32 1}
