// A wide load faults on NVIDIA's GPUs unless it is aligned. Whatever the element,
// the offset and the length, none is made that is not, and an aligned array gets
// them.

// RUN: %libomptarget-compileoptxx-generic && rm -f %t.json
// RUN: env LIBOMPTARGET_VGPU_PTX=1 LIBOMPTARGET_VGPU_CHECK=0 %t | %fcheck-generic
// CHECK: 2072 checks, 0 failed

// Of 65,536 bytes, 16 at a time, and then one at a time. Two are for the sum.
// RUN: %if vgpu && nvidiagpu %{ \
// RUN:   env LIBOMPTARGET_VGPU_PTX=1 LIBOMPTARGET_VGPU_STATS=%t.json %t count && \
// RUN:   %fcheck-generic --check-prefix=WIDTH < %t.json %}
// WIDTH:      "accesses":4098,
// WIDTH-NEXT: "accesses":65538,

#include "Inputs/check.h"

#include <initializer_list>

constexpr int Most = 1 << 16;
template <typename T> alignas(16) static T Data[Most + 64];

/// The compiler knows the offset \p Known, and not the one in \p X.
template <int Known, typename T> static void checkSum(const T *X, int Length) {
  long S = 0, Expected = 0;
#pragma omp target teams distribute parallel for reduction(+ : S) num_teams(1) \
    thread_limit(32)
  for (long I = 0; I < Length; ++I)
    S += static_cast<long>(X[I + Known]);
  for (long I = 0; I < Length; ++I)
    Expected += static_cast<long>(X[I + Known]);
  EXPECT(S, Expected);
}

template <typename T> static void place() {
  for (int I = 0; I < Most + 64; ++I)
    Data<T>[I] = static_cast<T>(I * 37 % 101);
#pragma omp target enter data map(to : Data<T>)
}

template <typename T> static void sweep() {
  place<T>();
  for (int Offset = 0; Offset != 32 / sizeof(T); ++Offset) {
    // Around the tiles of every size that a warp may take.
    for (const int Length : {0, 1, 31, 127, 128, 129, 256, 511, 512, 1023, 1024,
                             1025, 2048, 2100}) {
      checkSum<0>(Data<T> + Offset, Length);
      checkSum<1>(Data<T> + Offset, Length);
    }
  }
}

int main(int Count, char **) {
  if (Count > 1) {
    place<char>();
    checkSum<1>(Data<char> + 15, Most);
    checkSum<1>(Data<char>, Most);
    return report();
  }
  sweep<char>();
  sweep<short>();
  sweep<int>();
  sweep<float>();
  sweep<long>();
  sweep<double>();
  sweep<__int128>();
  return report();
}
