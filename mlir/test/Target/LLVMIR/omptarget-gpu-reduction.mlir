// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s --implicit-check-not=__kmpc_reduce

module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", omp.is_gpu = true, omp.is_target_device = true} {
  omp.declare_reduction @add : f64 init {
  ^bb0(%original: f64):
    %zero = llvm.mlir.constant(0.0 : f64) : f64
    omp.yield(%zero : f64)
  } combiner {
  ^bb0(%a: f64, %b: f64):
    %sum = llvm.fadd %a, %b : f64
    omp.yield(%sum : f64)
  }

  // An SPMD kernel with one item for the grid: one f64, added.
  // CHECK: _sum_l{{[0-9]+}}_kernel_environment = {{.*}} i8 2, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0 }
  // CHECK-LABEL: define void @orphaned(
  // CHECK: call void @__kmpc_parallel_51({{.*}}, ptr @orphaned_omp_outlined, ptr @orphaned_omp_outlined_wrapper,
  // CHECK-LABEL: define weak_odr {{.*}}_sum_l{{[0-9]+}}(
  // CHECK: call void @__kmpc_gpu_parallel_kernel_init(
  // CHECK: %[[GRID:.*]] = call ptr (...) @__omp_reduction_begin(i32 0, i32 0, i1 true)
  // CHECK: %[[COPY:.*]] = call ptr (...) @__omp_reduction_item(ptr %[[GRID]], ptr %{{.*}}, i64 1, i64 8, i64 8, i32 1, i32 3, {{.*}} @__omp_combine
  // CHECK: call i32 @__kmpc_gpu_team_id()
  // CHECK: load double, ptr %[[COPY]]
  // CHECK: call void (...) @__omp_reduction_end(ptr %[[GRID]])
  llvm.func @sum(%s: !llvm.ptr) {
    %map = omp.map.info var_ptr(%s : !llvm.ptr, f64) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
    omp.target map_entries(%map -> %original : !llvm.ptr) {
    ^bb0(%original: !llvm.ptr):
      %first = llvm.mlir.constant(1 : i32) : i32
      %last = llvm.mlir.constant(100 : i32) : i32
      omp.teams reduction(@add -> %original : !llvm.ptr) {
      ^bb0(%copy: !llvm.ptr):
        omp.parallel {
          omp.distribute {
            omp.wsloop {
              omp.loop_nest (%i) : i32 = (%first) to (%last) inclusive step (%first) {
                %x = llvm.sitofp %i : i32 to f64
                %old = llvm.load %copy : !llvm.ptr -> f64
                %new = llvm.fadd %old, %x : f64
                llvm.store %new, %copy : f64, !llvm.ptr
                omp.yield
              }
              omp.terminator
            }
            omp.terminator
          }
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    } {omp.parallel_kernel}
    llvm.return
  }

  // CHECK-LABEL: define internal void @orphaned_omp_outlined(
  // CHECK: call ptr (...) @__omp_reduction_begin(i32 3, i32 0, i1 false)
  llvm.func @orphaned(%s: !llvm.ptr) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
    omp.parallel reduction(@add %s -> %copy : !llvm.ptr) {
      omp.terminator
    }
    llvm.return
  }
}
