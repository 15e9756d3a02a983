// CUDA 13's fatbinary takes only --image3, and its CUB is in include/cccl.
// REQUIRES: x86-registered-target, nvptx-registered-target

// RUN: rm -rf %t && mkdir %t
// RUN: cp -R %S/Inputs/CUDA_111/usr/local/cuda %t/11
// RUN: cp -R %t/11 %t/13 && mkdir %t/13/include/cccl
// RUN: echo "#define CUDA_VERSION 13000" > %t/13/include/cuda.h

// DEFINE: %{compile} = %clang -### --target=x86_64-linux-gnu -x cuda -c %s \
// DEFINE:   --offload-arch=sm_80 --cuda-include-ptx=all
// RUN: %{compile} --cuda-path=%t/13 2>&1 | FileCheck %s --check-prefixes=CCCL,NEW
// RUN: %{compile} --cuda-path=%t/11 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OLD --implicit-check-not=include/cccl

// RUN: %clang -cc1 %s -triple nvptx64-nvidia-cuda -emit-llvm-bc -o %t/device.bc
// RUN: clang-offload-packager -o %t/images \
// RUN:   --image=file=%t/device.bc,kind=cuda,triple=nvptx64-nvidia-cuda,arch=sm_80
// RUN: %clang -cc1 %s -triple x86_64-unknown-linux-gnu -emit-obj -o %t/host.o \
// RUN:   -fembed-offload-object=%t/images
// DEFINE: %{link} = clang-linker-wrapper --dry-run --linker-path=/usr/bin/ld \
// DEFINE:   --host-triple=x86_64-unknown-linux-gnu %t/host.o -o %t/a.out
// RUN: %{link} --cuda-path=%t/13 2>&1 | FileCheck %s --check-prefix=NEW
// RUN: %{link} --cuda-path=%t/11 2>&1 | FileCheck %s --check-prefix=OLD

// CCCL: "-internal-isystem" "{{[^"]*}}/13/include/cccl"
// NEW: fatbinary{{.*}}--image3=kind=elf,sm=80,file=
// OLD: fatbinary{{.*}}--image=profile=sm_80,file=
