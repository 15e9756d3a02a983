// RUN: fir-opt --omp-remove-host-code %s | FileCheck %s

func.func private @work()

// CHECK-LABEL: func @host()
// CHECK-NEXT: %[[BYTE:.*]] = fir.alloca i8
// CHECK-NEXT: %[[X:.*]] = fir.convert %[[BYTE]]
// CHECK-NEXT: %[[MAP:.*]] = omp.map.info var_ptr(%[[X]]
// CHECK-NEXT: omp.target map_entries(%[[MAP]]
// CHECK:        fir.call @work()
// CHECK-NEXT:   omp.terminator
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @host(%x: !fir.ref<i32>, %condition: i1) attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} {
  fir.call @work() : () -> ()
  fir.if %condition {
    %map = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<i32>
    omp.target if(%condition) map_entries(%map -> %inside : !fir.ref<i32>) {
    ^bb0(%inside: !fir.ref<i32>):
      fir.call @work() : () -> ()
      omp.terminator
    }
  }
  return
}

// CHECK-LABEL: func @device(%arg0: i32)
// CHECK-NEXT: fir.call @work()
func.func @device(%n: i32) attributes {omp.declare_target = #omp.declaretarget<device_type = (any), capture_clause = (to)>} {
  fir.call @work() : () -> ()
  return
}
