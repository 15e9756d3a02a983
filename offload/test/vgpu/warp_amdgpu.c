// Waves of 64 and of 32 lanes, and pointers of 32 bits.

// CUDA mode keeps a variable whose address is taken on the stack.
// RUN: %libomptarget-compile-generic -fopenmp-cuda-mode
// RUN: %t | %fcheck-generic -DSIZE=64 -DLANE=40 -DFIRST=0 -DEVEN=32
// RUN: %clang -fopenmp --offload-arch=gfx1100 -fopenmp-target-jit -O2 %s \
// RUN:   -fopenmp-cuda-mode -o %t
// RUN: %t | %fcheck-generic -DSIZE=32 -DLANE=8 -DFIRST=32 -DEVEN=16
// REQUIRES: vgpu, amdgpu

#include <omp.h>
#include <stdio.h>

#ifdef __AMDGCN__
typedef __attribute__((address_space(5))) int PrivateInt;

struct Link {
  PrivateInt *Target;
  int After;
};

__attribute__((noinline)) static int follow(volatile struct Link *L) {
  PrivateInt *Again = (PrivateInt *)(unsigned)L->Target;
  return (int)sizeof(*L) * 1000 + Again[1] + L->After;
}
#endif

static void observe(int Id, int *Own) {
#ifdef __AMDGCN__
  Own[0] = __builtin_amdgcn_wavefrontsize();
  Own[1] = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
  Own[2] = __builtin_amdgcn_readfirstlane(Id);
  Own[3] = __builtin_popcountl(__builtin_amdgcn_uicmp(Id % 2, 0, /*eq*/ 32));
  Own[4] = __builtin_amdgcn_ds_bpermute(4 * (Own[1] + 1), Id);
  int Values[2] = {0, Id};
  struct Link L = {(PrivateInt *)Values, 500};
  Own[5] = follow(&L);
  // row_shl: 7 stays within the row of 16, and 8 leaves it.
  Own[6] = __builtin_amdgcn_update_dpp(-1, Id, 0x107, 0xF, 0xF, 0);
  Own[7] = __builtin_amdgcn_update_dpp(-1, Id, 0x108, 0xF, 0xF, 0);
  Own[8] = __builtin_amdgcn_update_dpp(-1, Id, 0x108, 0xF, 0xF, 1);
#endif
}

int main(void) {
  int Seen[128][9];
#pragma omp target parallel num_threads(128) map(from : Seen)
  observe(omp_get_thread_num(), Seen[omp_get_thread_num()]);
  const int *S = Seen[40];
  printf("%d %d %d %d %d %d\n", S[0], S[1], S[2], S[3], S[4], S[5]);
  printf("%d %d %d\n", S[6], S[7], S[8]);
}

// CHECK: [[SIZE]] [[LANE]] [[FIRST]] [[EVEN]] 41 8540
// CHECK-NEXT: 47 -1 0
