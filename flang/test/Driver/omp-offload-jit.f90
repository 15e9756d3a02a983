! RUN: %flang -### -fopenmp --offload-arch=sm_90 -nogpulib -fopenmp-target-jit \
! RUN:   -foffload-lto -Xoffload-linker --verbose %s 2>&1 | FileCheck %s

! CHECK: "-fc1" "-triple" "nvptx64-nvidia-cuda" {{.*}}"-flto=full"
! CHECK-SAME: "-target-feature" "+ptx{{[0-9]+}}"
! CHECK-SAME: "-mllvm" "-force-mlir-complex"
! CHECK: clang-linker-wrapper{{.*}} "--device-linker=--verbose" "--embed-bitcode"
end
