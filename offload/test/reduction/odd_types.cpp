// Items of odd sizes and alignments, and classes that know where they are.

// RUN: %libomptarget-compilexx-generic -latomic && %libomptarget-run-generic | %fcheck-generic
// RUN: %libomptarget-compileoptxx-generic -latomic && %libomptarget-run-generic | %fcheck-generic
// RUN: %under-seeds
// REQUIRES: gpu
// CHECK: {{^[1-9][0-9]*}} checks, 0 failed

#include "Inputs/check.h"

#include <complex>
#include <cstdlib>

constexpr int N = 200;
#define GRID num_teams(3) thread_limit(70)

template <typename T> static void checkMax() {
  T Max = 0;
#pragma omp target teams distribute parallel for reduction(max : Max) GRID
  for (int I = 0; I < N; ++I) {
    const T X = static_cast<T>(I * 7 % 101);
    if (X > Max)
      Max = X;
  }
  EXPECT(static_cast<int>(Max), 100);
}

// The host's library may be unable to compute with these.
static void checkBrainFloat() {
  unsigned short Bits = 0;
#pragma omp target map(Bits)
  {
#if defined(__NVPTX__) || defined(__AMDGCN__)
    __bf16 Sum = 0;
#pragma omp parallel for reduction(+ : Sum) num_threads(70)
    for (int I = 0; I < 128; ++I)
      Sum += static_cast<__bf16>(1);
    Bits = __builtin_bit_cast(unsigned short, Sum);
#else
    Bits = 0;
#endif
  }
  EXPECT(Bits, 0x4300);
}

static void checkWideAndComplex() {
  const __int128 One = static_cast<__int128>(1) << 63;
  __int128 Wide = 0;
  float _Complex Turn = 1;
  double _Complex Sum = 0;
  std::complex<double> Standard;
#pragma omp declare reduction(add : std::complex<double> : omp_out += omp_in)
#pragma omp target teams distribute parallel for GRID reduction(+ : Wide, Sum) \
    reduction(* : Turn) reduction(add : Standard)
  for (int I = 0; I < N + 1; ++I) {
    Wide += One;
    Turn *= __builtin_complex(0.0F, 1.0F);
    Sum += __builtin_complex(1.0, 2.0);
    Standard += std::complex<double>(2, 1);
  }
  EXPECT(Wide, One * (N + 1));
  EXPECT(__imag__ Turn, 1);
  EXPECT(__imag__ Sum, 2 * (N + 1));
  EXPECT(Standard.real(), 2 * (N + 1));
}

template <int Size, int Alignment> struct alignas(Alignment) Bytes {
  unsigned char First;
  unsigned char Rest[Size - 1];
};

template <int Size, int Alignment> static void checkRecord() {
  using Record = Bytes<Size, Alignment>;
#pragma omp declare reduction(add                                              \
:Record : (omp_out.First += omp_in.First,                                      \
               omp_out.Rest[Size - 2] += omp_in.Rest[Size - 2]))               \
    initializer(omp_priv = Record())
  Record R = {};
  int Misaligned = 0;
#pragma omp target teams distribute parallel for reduction(add : R)            \
    reduction(+ : Misaligned) num_teams(2) thread_limit(66)
  for (int I = 0; I < N; ++I) {
    ++R.First;
    R.Rest[Size - 2] += I % 2;
    const volatile auto Address = reinterpret_cast<unsigned long>(&R);
    Misaligned += Address % Alignment != 0;
  }
  EXPECT(R.First, N);
  EXPECT(R.Rest[Size - 2], N / 2);
  EXPECT(Misaligned, 0);
}

#pragma omp begin declare target
int Alive;
int Moved;

/// Owns memory, and points into itself.
struct Owner {
  Owner() : Value(static_cast<long *>(malloc(sizeof(long)))) {
    *Value = 0;
    __atomic_fetch_add(&Alive, 1, __ATOMIC_RELAXED);
  }
  Owner(const Owner &Other) : Owner() { Other.verify(); }
  Owner &operator=(const Owner &) = delete;
  ~Owner() {
    verify();
    free(Value);
    __atomic_fetch_sub(&Alive, 1, __ATOMIC_RELAXED);
  }
  void verify() const {
    if (Self != this)
      __atomic_fetch_add(&Moved, 1, __ATOMIC_RELAXED);
  }
  void add(const Owner &Other) const {
    verify();
    Other.verify();
    *Value += *Other.Value;
  }

  long *Value;
  const Owner *Self = this;
};
#pragma omp end declare target
#pragma omp declare reduction(add:Owner : omp_out.add(omp_in))

/// Has a destructor, and may be mapped.
struct Counted {
  Counted() = default;
  Counted(const Counted &Other) : Step(Other.Step) {}
  ~Counted() { Sum = -1; }

  long Sum = 0;
  long Step = 3;
};
#pragma omp declare reduction(add:Counted : omp_out.Sum += omp_in.Sum)         \
    initializer(omp_priv(omp_orig))

static void checkClasses() {
  long Total = 0;
#pragma omp target map(Total)
  {
    Owner O;
#pragma omp parallel for reduction(add : O) num_threads(70)
    for (int I = 0; I < N; ++I)
      *O.Value += I;
    Total = *O.Value;
  }
#pragma omp target update from(Alive, Moved)
  EXPECT(Total, N * (N - 1) / 2);
  EXPECT(Alive, 0);
  EXPECT(Moved, 0);

  Counted C;
  C.Step = 5;
#pragma omp target teams distribute parallel for reduction(add : C) GRID
  for (int I = 0; I < N; ++I)
    C.Sum += C.Step;
#pragma omp target teams distribute reduction(add : C) GRID
  for (int I = 0; I < N; ++I)
    C.Sum += C.Step;
  EXPECT(C.Sum, 10 * N);
}

int main() {
  checkMax<_Float16>();
  checkBrainFloat();
  checkWideAndComplex();
  checkRecord<3, 1>();
  checkRecord<64, 64>();
  checkRecord<20480, 512>();
  checkClasses();
  return report();
}
