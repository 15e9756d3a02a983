// RUN: %libomptarget-compileopt-generic && rm -f "%t stats.json"
// RUN: env LIBOMPTARGET_VGPU_STATS="%t stats.json" \
// RUN:   LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 %t
// RUN: %fcheck-generic < "%t stats.json"
// REQUIRES: vgpu

#include <ompx.h>

int main(void) {
  int Count = 0, Values[64] = {0};
#pragma omp target
  {
  }
#pragma omp target teams ompx_bare num_teams(3) thread_limit(64)               \
    map(tofrom : Count) map(to : Values)
  {
    Values[ompx_thread_id_x()] = 1;
    ompx_sync_block_divergent(ompx_seq_cst);
    const int Word = ompx_shfl_down_sync_i(~0UL, Values[0], 1, 32);
#pragma omp atomic
    Count += Word;
  }
  return Count != 3 * 64;
}

// CHECK:      {"kernel":"__omp_offloading_{{.*}}_main_l11",
// CHECK-NEXT: {"kernel":"__omp_offloading_{{.*}}_main_l14","teams":3,"threads":64,"barriers":3,"shuffles":{{6|3}},"atomics":192,"instructions":{{[0-9]+}},"accesses":{{[0-9]+}},"bytes":{{[0-9]+}},"divisions":0,"allocations":2,"copies":2}
// CHECK-NOT:  {
