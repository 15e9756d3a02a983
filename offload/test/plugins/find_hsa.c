// The AMDGPU plugin finds the HSA library by its soname, and in ROCm's folder.
// REQUIRES: x86_64-pc-linux-gnu

// RUN: rm -rf %t.dir && mkdir -p %t.dir/rocm/lib %t.dir/path
// RUN: %clang -DLIBRARY -shared -fPIC %s -o %t.dir/rocm/lib/libhsa-runtime64.so.1
// RUN: %clang %openmp_flags %flags %s -lomptarget -o %t

// The loader's search ends at an empty file, which so hides an installed ROCm.
// RUN: touch %t.dir/path/libhsa-runtime64.so
// RUN: env LD_LIBRARY_PATH=%t.dir/path:%t.dir/rocm/lib ROCM_PATH=%t.dir %t \
// RUN:   | %fcheck-generic
// RUN: touch %t.dir/path/libhsa-runtime64.so.1
// RUN: env LD_LIBRARY_PATH=%t.dir/path ROCM_PATH=%t.dir/rocm %t | %fcheck-generic
// CHECK: HSA is loaded

#include <stdio.h>

#ifdef LIBRARY
__attribute__((constructor)) static void announce(void) {
  puts("HSA is loaded");
}
#else
// NOLINTBEGIN(readability-identifier-naming)
void __tgt_rtl_init(void);
void __tgt_init_all_rtls(void);
// NOLINTEND(readability-identifier-naming)

int main(void) {
  __tgt_rtl_init();
  __tgt_init_all_rtls();
}
#endif
