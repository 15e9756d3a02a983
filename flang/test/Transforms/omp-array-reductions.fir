// RUN: fir-opt --omp-array-reductions %s | FileCheck %s

!box = !fir.box<!fir.array<3xi32>>

module attributes {omp.is_gpu = true} {

// CHECK:      omp.declare_reduction @add_element : i32 init {
// CHECK:        %[[ZERO:.*]] = arith.constant 0 : i32
// CHECK-NEXT:   omp.yield(%[[ZERO]] : i32)
// CHECK:      ^bb0(%[[A:.*]]: i32, %[[B:.*]]: i32):
// CHECK-NEXT:   %[[SUM:.*]] = arith.addi %[[A]], %[[B]]
// CHECK-NEXT:   omp.yield(%[[SUM]] : i32)
// CHECK-NOT:  omp.declare_reduction
omp.declare_reduction @add : !fir.ref<!box> init {
^bb0(%array: !fir.ref<!box>):
  %zero = arith.constant 0 : i32
  %box = fir.load %array : !fir.ref<!box>
  hlfir.assign %zero to %box : i32, !box
  omp.yield(%array : !fir.ref<!box>)
} combiner {
^bb0(%left: !fir.ref<!box>, %right: !fir.ref<!box>):
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %to = fir.load %left : !fir.ref<!box>
  %from = fir.load %right : !fir.ref<!box>
  fir.do_loop %i = %one to %three step %one {
    %x = fir.array_coor %to %i : (!box, index) -> !fir.ref<i32>
    %y = fir.array_coor %from %i : (!box, index) -> !fir.ref<i32>
    %a = fir.load %x : !fir.ref<i32>
    %b = fir.load %y : !fir.ref<i32>
    %sum = arith.addi %a, %b : i32
    fir.store %sum to %x : !fir.ref<i32>
  }
  omp.yield(%left : !fir.ref<!box>)
}

// CHECK-LABEL: func @three(
// CHECK: %[[ARRAY:.*]] = fir.box_addr
// CHECK: %[[FIRST:.*]] = fir.convert %[[ARRAY]]
// CHECK: omp.parallel reduction(@add_element %[[FIRST]] -> %[[COPY:.*]] : !fir.ref<i32>) {
// CHECK:   %[[DESCRIPTOR:.*]] = fir.alloca !fir.box
// CHECK:   %[[ELEMENTS:.*]] = fir.convert %[[COPY]]
// CHECK:   %[[BOX:.*]] = fir.embox %[[ELEMENTS]]
// CHECK:   fir.store %[[BOX]] to %[[DESCRIPTOR]]
// CHECK:   hlfir.declare %[[DESCRIPTOR]]
// CHECK: } {omp.reduction_lengths = array<i64: 3>, omp.reduction_names = ["bins"]}
func.func @three(%array: !fir.ref<!box>) {
  omp.parallel reduction(byref @add %array -> %copy : !fir.ref<!box>) {
    %bins:2 = hlfir.declare %copy {uniq_name = "_QFthreeEbins"} : (!fir.ref<!box>) -> (!fir.ref<!box>, !fir.ref<!box>)
    omp.terminator
  }
  return
}

}
