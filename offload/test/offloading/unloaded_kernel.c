// A kernel that the program lists, but that its image lacks, is not launched.

// RUN: %libomptarget-compile-generic
// RUN: %libomptarget-run-fail-generic 2>&1 | %fcheck-generic
// CHECK: Failed to load kernel absent
// CHECK: Cannot launch kernel absent, which did not load
// CHECK: failure of target construct while offloading is mandatory

#include <stddef.h>
#include <stdint.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int __tgt_target(int64_t Device, void *Region, int32_t NumArguments,
                 void **Bases, void **Pointers, int64_t *Sizes, int64_t *Types);

static char Region;

__attribute__((section("omp_offloading_entries"), used)) static struct {
  void *Address;
  const char *Name;
  size_t Size;
  int32_t Flags, Data;
} Entry __attribute__((aligned(1))) = {&Region, "absent", 0, 0, 0};

int main(void) {
#pragma omp target
  ;
  return __tgt_target(/*Device=*/0, &Region, 0, NULL, NULL, NULL, NULL);
}
