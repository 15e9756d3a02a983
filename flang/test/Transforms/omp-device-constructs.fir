// RUN: fir-opt --omp-device-constructs %s | FileCheck %s

// The region gets temporaries. Only a scalar that the teams share is in memory.
// CHECK-LABEL: func @scalars(
// CHECK: omp.map.info var_ptr(%{{[0-9]+}} : {{.*}} map_clauses(implicit, to) capture(ByRef) {{.*}}"atomic"
// CHECK: omp.map.info var_ptr(%{{[0-9]+}} : {{.*}} map_clauses(implicit, to) capture(ByRef) {{.*}}"passed"
// CHECK: omp.map.info var_ptr(%{{[0-9]+}} : {{.*}} capture(ByCopy) {{.*}}"intent_in"
// CHECK: omp.map.info var_ptr(%{{[0-9]+}} : {{.*}} capture(ByCopy) {{.*}}"assigned"
func.func private @unknown(!fir.ref<i32>, !fir.ref<i32> {fir.intent_in}, !fir.ref<i32>)
func.func @scalars(%x: !fir.ref<i32>) {
  %0 = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i32> {name = "atomic"}
  %1 = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i32> {name = "passed"}
  %2 = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i32> {name = "intent_in"}
  %3 = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i32> {name = "assigned"}
  omp.target map_entries(%0 -> %a, %1 -> %b, %2 -> %c, %3 -> %d : !fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>) {
  ^bb0(%a: !fir.ref<i32>, %b: !fir.ref<i32>, %c: !fir.ref<i32>, %d: !fir.ref<i32>):
    omp.teams {
      %one = arith.constant 1 : i32
      omp.atomic.write %a = %one : !fir.ref<i32>, i32
      fir.store %one to %d : !fir.ref<i32>
      fir.call @unknown(%b, %c, %d) : (!fir.ref<i32>, !fir.ref<i32>, !fir.ref<i32>) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @under_lock(
// CHECK: omp.map.info {{.*}} capture(ByRef)
func.func private @omp_set_lock(!fir.ref<i64>)
func.func @under_lock(%x: !fir.ref<i64>) {
  %0 = omp.map.info var_ptr(%x : !fir.ref<i64>, i64) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i64>
  omp.target map_entries(%0 -> %guarded : !fir.ref<i64>) {
  ^bb0(%guarded: !fir.ref<i64>):
    omp.teams {
      %lock = fir.address_of(@lock) : !fir.ref<i64>
      fir.call @omp_set_lock(%lock) : (!fir.ref<i64>) -> ()
      %one = arith.constant 1 : i64
      fir.store %one to %guarded : !fir.ref<i64>
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @undeferred(
// CHECK: omp.task if(%false) depend(taskdependin -> %arg0
// CHECK: omp.target {
func.func @undeferred(%x: !fir.ref<i32>) {
  omp.target depend(taskdependin -> %x : !fir.ref<i32>) {
    omp.terminator
  }
  return
}
