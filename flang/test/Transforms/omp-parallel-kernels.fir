// RUN: fir-opt --omp-parallel-kernels %s | FileCheck %s \
// RUN:   --implicit-check-not=omp.parallel_kernel

func.func private @recurses(%x: !fir.ref<i32>) {
  fir.call @recurses(%x) : (!fir.ref<i32>) -> ()
  return
}

func.func private @writes_atomically(%x: !fir.ref<i32>) {
  %one = arith.constant 1 : i32
  omp.atomic.write %x = %one : !fir.ref<i32>, i32
  return
}

// CHECK-LABEL: func @plain_callee(
// CHECK: } {omp.parallel_kernel}
func.func @plain_callee() {
  omp.target {
    %one = arith.constant 1 : i32
    %variable = fir.alloca i32 {bindc_name = "variable"}
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) {
          fir.call @recurses(%variable) : (!fir.ref<i32>) -> ()
          omp.yield
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @atomic_callee(
func.func @atomic_callee() {
  omp.target {
    %one = arith.constant 1 : i32
    %variable = fir.alloca i32 {bindc_name = "variable"}
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) {
          fir.call @writes_atomically(%variable) : (!fir.ref<i32>) -> ()
          omp.yield
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @address_escapes(
func.func @address_escapes() {
  omp.target {
    %variable = fir.alloca i32 {bindc_name = "variable"}
    omp.parallel {
      %pointer = fir.alloca !fir.box<!fir.ptr<i32>> {bindc_name = "pointer"}
      %box = fir.embox %variable : (!fir.ref<i32>) -> !fir.box<!fir.ptr<i32>>
      fir.store %box to %pointer : !fir.ref<!fir.box<!fir.ptr<i32>>>
      omp.terminator
    }
    omp.terminator
  }
  return
}

// CHECK-LABEL: func @serial_code(
func.func @serial_code(%x: !fir.ref<i32>) {
  %map = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<i32>
  omp.target map_entries(%map -> %inside : !fir.ref<i32>) {
  ^bb0(%inside: !fir.ref<i32>):
    %one = arith.constant 1 : i32
    fir.store %one to %inside : !fir.ref<i32>
    omp.parallel {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// Only the first region has the threads that the host launches.
// CHECK-LABEL: func @num_threads(
// CHECK: } {omp.parallel_kernel}
func.func @num_threads(%x: !fir.ref<i32>) {
  %map = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(implicit) capture(ByCopy) -> !fir.ref<i32> {omp.num_threads}
  omp.target map_entries(%map -> %inside : !fir.ref<i32>) {
  ^bb0(%inside: !fir.ref<i32>):
    %threads = fir.load %inside : !fir.ref<i32>
    omp.parallel num_threads(%threads : i32) {
      omp.terminator
    }
    omp.terminator
  }
  omp.target {
    %threads = arith.constant 2 : i32
    omp.parallel num_threads(%threads : i32) {
      omp.terminator
    }
    omp.terminator
  }
  return
}
