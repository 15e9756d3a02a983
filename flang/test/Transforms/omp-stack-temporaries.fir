// RUN: fir-opt --omp-stack-temporaries %s | FileCheck %s

// CHECK-LABEL: func @small(
// CHECK-NEXT: fir.alloca !fir.array<256xf32>
// CHECK-NEXT: fir.convert
// CHECK-NEXT: return
func.func @small() {
  %0 = fir.allocmem !fir.array<256xf32> {bindc_name = ".tmp.array"}
  fir.freemem %0 : !fir.heap<!fir.array<256xf32>>
  return
}

// These are too large, of no constant size, and a variable of the program.
// CHECK-LABEL: func @others(
// CHECK-COUNT-3: fir.allocmem
// CHECK-COUNT-3: fir.freemem
func.func @others(%n: index) {
  %0 = fir.allocmem !fir.array<257xf32> {bindc_name = ".tmp.array"}
  %1 = fir.allocmem !fir.array<?xf32>, %n {bindc_name = ".tmp.array"}
  %2 = fir.allocmem !fir.array<2xf32> {bindc_name = "variable"}
  fir.freemem %0 : !fir.heap<!fir.array<257xf32>>
  fir.freemem %1 : !fir.heap<!fir.array<?xf32>>
  fir.freemem %2 : !fir.heap<!fir.array<2xf32>>
  return
}
