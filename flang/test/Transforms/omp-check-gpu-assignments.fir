// RUN: fir-opt --omp-check-gpu-assignments --split-input-file --verify-diagnostics %s

!point = !fir.type<point{x:f32,y:f32}>
func.func @bytes(%a: !fir.ref<!point>, %b: !fir.ref<!point>) {
  hlfir.assign %a to %b : !fir.ref<!point>, !fir.ref<!point>
  return
}

// -----

!list = !fir.type<list{items:!fir.box<!fir.heap<!fir.array<?xi32>>>}>
func.func @deep(%a: !fir.ref<!list>, %b: !fir.ref<!list>) {
  // expected-error @below {{polymorphic, finalizable or has allocatable components}}
  hlfir.assign %a to %b : !fir.ref<!list>, !fir.ref<!list>
  return
}

// -----

!file = !fir.type<file{unit:i32}>
fir.type_info @file noinit : !file
func.func @finalizable(%a: !fir.ref<!file>, %b: !fir.ref<!file>) {
  // expected-error @below {{polymorphic, finalizable or has allocatable components}}
  hlfir.assign %a to %b : !fir.ref<!file>, !fir.ref<!file>
  return
}
