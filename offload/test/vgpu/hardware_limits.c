// What a GPU refuses, the machine refuses too, at both levels.

// A bare kernel has no limit on its threads but that of the default attribute.
// RUN: %libomptarget-compileopt-generic -g -Xclang -default-function-attr \
// RUN:   -Xclang amdgpu-flat-work-group-size=1,64
// DEFINE: %{fails} = %not --crash env LIBOMPTARGET_VGPU_PTX=0 %t
// DEFINE: %{ptx-fails} = %not --crash env LIBOMPTARGET_VGPU_PTX=1 %t
// DEFINE: %{with} = 2>&1 | %fcheck-generic --check-prefix
// RUN: %{fails} a %{with}=ATOMIC
// RUN: %{fails} s %{with}=STATIC
// RUN: %{fails} d %{with}=DYNAMIC
// RUN: %if nvidiagpu %{ \
// RUN:   %{fails} l %{with}=LOAD && %{ptx-fails} l %{with}=LOAD && \
// RUN:   %{ptx-fails} a %{with}=ATOMIC && %{ptx-fails} s %{with}=STATIC && \
// RUN:   %t h %{with}=HEAP && env LIBOMPTARGET_VGPU_PTX=1 %t h %{with}=HEAP \
// RUN: %} %else %{ \
// RUN:   %t l && %{fails} t %{with}=THREADS && %{fails} p %{with}=PCIE \
// RUN: %}
// RUN: %t -
// REQUIRES: vgpu

#include <omp.h>
#include <ompx.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-identifier-naming)
void *llvm_omp_target_alloc_host(size_t Size, int Device);

[[clang::loader_uninitialized]] static char Large[70000], Half[40000];
#pragma omp allocate(Large, Half) allocator(omp_pteam_mem_alloc)
#pragma omp declare target(Large, Half)

int main(int Count, char **Arguments) {
  const char Case = Arguments[Count - 1][0];
  long Words[4] = {0};
#pragma omp target map(Words)
  {
    // LOAD: hardware_limits.c:[[#@LINE+1]]: misaligned address: the access needs a multiple of 8
    Words[3] = *(volatile long *)((char *)Words + (Case == 'l' ? 4 : 0));
    int *Word = (int *)((char *)Words + (Case == 'a' ? 2 : 0));
    // ATOMIC: misaligned address: the access needs a multiple of 4
#pragma omp atomic
    ++*Word;
  }

  // STATIC: impossible launch: 70{{[0-9][0-9][0-9]}} bytes of static shared memory; the limit is {{49152|65536}}
  if (Case == 's') {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1)
    ((volatile char *)Large)[Count] = 1;
  }
  // Either kind fits alone.
  // DYNAMIC: impossible launch: 30000 bytes of dynamic shared memory and 40{{[0-9][0-9][0-9]}} of static
  const int Dynamic = Case == 'd' ? 30000 : 4000;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1)                \
    ompx_dyn_cgroup_mem(Dynamic)
  ((volatile char *)Half)[Count] = 1;

  // THREADS: impossible launch: 65 x 1 x 1 threads; the limit is 64, which the kernel was compiled for
  const int Threads = Case == 't' ? 65 : 64;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(Threads)
  ;

  // HEAP: 8 blocks of 1 MiB
  if (Case == 'h') {
    int Blocks = 0;
#pragma omp target map(Blocks)
    for (void *volatile Block; (Block = malloc(1 << 20));)
      ++Blocks;
    printf("%d blocks of 1 MiB\n", Blocks);
  }

  // PCIE: an atomic 'or' on host memory needs system scope
  int *Pinned =
      Case == 'p' ? llvm_omp_target_alloc_host(4, 0) : omp_target_alloc(4, 0);
#pragma omp target is_device_ptr(Pinned)
  __scoped_atomic_fetch_or(Pinned, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
