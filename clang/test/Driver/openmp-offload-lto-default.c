// OpenMP code for NVPTX stays IR until the link, unless there is to be none.

// DEFINE: %{clang} = %clang -### --target=x86_64-unknown-linux-gnu \
// DEFINE:   -fopenmp=libomp --offload-arch=sm_90 -nogpulib -nogpuinc %s
// RUN: %{clang} -c 2>&1 | FileCheck %s --check-prefix=LTO --implicit-check-not=ptxas
// RUN: %{clang} -c -fno-offload-lto 2>&1 | FileCheck %s --check-prefix=CODE
// RUN: %{clang} -S 2>&1 | FileCheck %s --check-prefix=CODE
// RUN: %{clang} -c --offload-device-only 2>&1 | FileCheck %s --check-prefix=CODE

// LTO:  "-triple" "nvptx64-nvidia-cuda"{{.*}} "-emit-llvm-bc"{{.*}} "-flto=full"
// CODE: "-triple" "nvptx64-nvidia-cuda"{{.*}} "-S"
