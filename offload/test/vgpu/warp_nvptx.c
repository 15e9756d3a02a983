// RUN: %libomptarget-compileopt-generic -Xopenmp-target --cuda-feature=+ptx80
// RUN: %libomptarget-run-generic | %fcheck-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// REQUIRES: vgpu, nvidiagpu

#include <omp.h>
#include <stdio.h>

static void observe(int Id, unsigned *Own) {
#ifdef __NVPTX__
  const unsigned Half = Id % 32 < 16 ? 0xFFFF : 0xFFFF0000;
  Own[0] = __nvvm_shfl_sync_down_i32(~0U, Id, 3, 31);
  Own[1] = __nvvm_shfl_sync_up_i32(~0U, Id, 3, 0);
  Own[2] = __nvvm_shfl_sync_bfly_i32(Half, Id, 5, 31);
  // Segments of eight lanes.
  Own[3] = __nvvm_shfl_sync_idx_i32(~0U, Id, 2, 24 << 8 | 31);
  Own[4] = __nvvm_vote_ballot_sync(Half, Id % 2);
  Own[5] = __nvvm_vote_all_sync(~0U, Id < 63);
  Own[6] = __nvvm_match_any_sync_i32(~0U, Id / 4);
  Own[7] = __nvvm_redux_sync_add(Id, Half);
  Own[8] = __nvvm_bar0_popc(Id % 4 == 0);
#endif
}

int main(void) {
  unsigned Seen[64][9];
#pragma omp target parallel num_threads(64) map(from : Seen)
  observe(omp_get_thread_num(), Seen[omp_get_thread_num()]);
  for (int Id = 1; Id < 64; Id += 61) {
    const unsigned *S = Seen[Id];
    printf("%u %u %u %u %x %u %x %u %u\n", S[0], S[1], S[2], S[3], S[4], S[5],
           S[6], S[7], S[8]);
  }
}

// CHECK:      4 1 4 2 aaaa 1 f 120 16
// CHECK-NEXT: 62 59 59 58 aaaa0000 0 f0000000 888 16
