// The driver finds the OpenMP runtimes that are installed beside it, and so
// does the program that it links.

// REQUIRES: x86-registered-target, nvptx-registered-target
// UNSUPPORTED: system-windows

// RUN: rm -rf %t && mkdir -p %t/full/bin %t/full/lib %t/bare/bin
// RUN: touch %t/full/lib/libomp.so %t/full/lib/libomptarget-nvptx-sm_52.bc
// DEFINE: %{driver} = env LIBRARY_PATH= %clang -### %s -fopenmp=libomp \
// DEFINE:   --target=x86_64-unknown-linux-gnu

// RUN: %{driver} -ccc-install-dir %t/full/bin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RPATH
// RPATH: "-lomp" {{.*}}"-rpath" "{{[^"]*}}/full/lib"

// RUN: %{driver} -ccc-install-dir %t/full/bin -fno-rtlib-add-rpath 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not='"-rpath"'
// RUN: %{driver} -ccc-install-dir %t/full/bin -static 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not='"-rpath"'
// RUN: %{driver} -ccc-install-dir %t/bare/bin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not='"-rpath"'
// NONE: "-lomp"

// RUN: %{driver} -ccc-install-dir %t/full/bin --offload-arch=sm_52 -fno-offload-lto \
// RUN:   --cuda-path=%S/Inputs/CUDA_102/usr/local/cuda 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEVICE
// DEVICE: "-mlink-builtin-bitcode" "{{[^"]*}}/full/lib/libomptarget-nvptx-sm_52.bc"

// Without CUDA, IR for the JIT can be built, but machine code cannot.
// RUN: %{driver} --offload-arch=sm_52 --cuda-path=%t/bare -fopenmp-target-jit \
// RUN:   2>&1 | FileCheck %s --check-prefix=JIT --implicit-check-not=error:
// RUN: not %{driver} --offload-arch=sm_52 --cuda-path=%t/bare 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-CUDA
// JIT: "--embed-bitcode"
// NO-CUDA: error: cannot find libdevice for sm_52
