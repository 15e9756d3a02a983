// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

module attributes {omp.is_target_device = false} {
  // CHECK-LABEL: define void @clauses(
  // CHECK-SAME: i1 %[[IF:.*]], i64 %[[DEVICE:.*]], i32 %[[LIMIT:.*]], ptr %[[N:.*]])
  // CHECK: %[[TEAMS:.*]] = load i32, ptr %[[N]]
  // CHECK: br i1 %[[IF]], label %omp_if.then, label %omp_if.else
  // CHECK: call i32 @__tgt_target_kernel(ptr @{{.*}}, i64 %[[DEVICE]], i32 %[[TEAMS]], i32 %[[LIMIT]],
  llvm.func @clauses(%if: i1, %device: i64, %limit: i32, %n: !llvm.ptr) {
    %map = omp.map.info var_ptr(%n : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {omp.num_teams}
    omp.target if(%if) device(%device : i64) thread_limit(%limit : i32) map_entries(%map -> %inside : !llvm.ptr) {
    ^bb0(%inside: !llvm.ptr):
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: define void @one_team_unless(
  // CHECK: %[[WORD:.*]] = load i32, ptr %0
  // CHECK: %[[IF:.*]] = icmp ne i32 %[[WORD]], 0
  // CHECK: %[[THREADS:.*]] = load i32, ptr %1
  // CHECK: %[[TEAMS:.*]] = select i1 %[[IF]], i32 0, i32 1
  // CHECK: call i32 @__tgt_target_kernel(ptr @{{.*}}, i64 -1, i32 %[[TEAMS]], i32 %[[THREADS]],
  llvm.func @one_team_unless(%if: !llvm.ptr, %n: !llvm.ptr) {
    %0 = omp.map.info var_ptr(%if : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {omp.teams_condition}
    %1 = omp.map.info var_ptr(%n : !llvm.ptr, i32) map_clauses(implicit) capture(ByCopy) -> !llvm.ptr {omp.num_threads}
    omp.target map_entries(%0 -> %a, %1 -> %b : !llvm.ptr, !llvm.ptr) {
    ^bb0(%a: !llvm.ptr, %b: !llvm.ptr):
      omp.teams {
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  }

  // CHECK-LABEL: define void @distribute(
  // CHECK: call i32 @omp_get_team_num()
  // CHECK: call i32 @omp_get_num_teams()
  // CHECK: call void @body(i32
  llvm.func @distribute(%first: i32, %last: i32, %step: i32) {
    omp.distribute {
      omp.loop_nest (%i) : i32 = (%first) to (%last) step (%step) {
        llvm.call @body(%i) : (i32) -> ()
        omp.yield
      }
      omp.terminator
    }
    llvm.return
  }
  llvm.func @body(i32)
}
