// REQUIRES: nvptx-registered-target, amdgpu-registered-target

// DEFINE: %{clang} = %clang -### --target=x86_64-unknown-linux-gnu -fopenmp=libomp -nogpulib -nogpuinc %s

// RUN: %{clang} --offload-arch=sm_120 -fno-offload-lto 2>&1 | FileCheck %s
// CHECK: "-target-cpu" "sm_120"
// CHECK: ptxas{{.*}} "--gpu-name" "sm_120"
// CHECK: clang-offload-packager{{.*}}arch=sm_120

// RUN: %clang --target=nvptx64-nvidia-cuda -march=sm_100a -S %s -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PTX --implicit-check-not=recognized
// PTX: .target sm_90{{$}}

// RUN: not %{clang} --offload-arch=sm_90,gfx950:xnack+ 2>&1 | FileCheck %s --check-prefix=NEW
// RUN: not %{clang} -fopenmp-targets=amdgcn-amd-amdhsa --offload-arch=gfx950 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NEW
// NEW: error: cannot offload to 'gfx950': the AMDGPU back end of LLVM 19 does not have this chip

// RUN: not %{clang} --offload-arch=gfx600 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: cannot offload to 'gfx600': the chip has no flat addresses

// RUN: not %{clang} --offload-arch=gfx11-generic 2>&1 | FileCheck %s --check-prefix=GENERIC
// GENERIC: error: cannot offload to 'gfx11-generic': {{.*}} name the chips

// RUN: not %{clang} --offload-arch=sm_130 2>&1 | FileCheck %s --check-prefix=FUTURE
// FUTURE: error: cannot offload to 'sm_130': {{.*}} -fopenmp-target-jit

void function(void) {}
