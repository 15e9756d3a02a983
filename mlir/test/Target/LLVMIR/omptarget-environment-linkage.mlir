// Units that hold the same kernel link to one kernel and one environment, and
// the options for OpenMPOpt go with it.
// RUN: mlir-translate -mlir-to-llvmir -openmp-opt-disable-folding %s | FileCheck %s

// CHECK: @[[KERNEL:__omp_offloading_.*_l[0-9]+]]_dynamic_environment = weak_odr protected
// CHECK: @[[KERNEL]]_kernel_environment = weak_odr protected
// CHECK: define weak_odr protected {{.*}}@[[KERNEL]](
// CHECK: !"openmp-opt-disable-folding"
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda", omp.is_gpu = true,
                   omp.is_target_device = true, omp.flags = #omp.flags<>} {
  llvm.func @run() {
    omp.target {
      omp.terminator
    }
    llvm.return
  }
}
