// The reader of PTX computes what the host computes, and what the PTX ISA says of
// the instructions that C cannot ask for.

// RUN: %libomptarget-compileoptxx-generic -ffp-contract=off --rtlib=compiler-rt
// RUN: env LIBOMPTARGET_VGPU_PTX=1 %t | %fcheck-generic
// RUN: env LIBOMPTARGET_VGPU_PTX=0 %t | %fcheck-generic
// REQUIRES: vgpu && nvidiagpu
// CHECK: {{^}}0 differ from the host's
// CHECK: {{^}}0 differ from the ISA's

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <type_traits>

constexpr int NumInputs = 512, NumResults = 24;

template <typename T> static uint64_t getBits(T X) {
  uint64_t Bits = 0;
  __builtin_memcpy(&Bits, &X, sizeof(T));
  return Bits;
}

template <typename T>
static void compute(uint64_t P, uint64_t Q, uint64_t *Out) {
  if constexpr (std::is_integral_v<T>) {
    using U = std::make_unsigned_t<T>;
    const T X = static_cast<T>(P), Y = static_cast<T>(Q);
    const U A = X, B = Y;
    const T Divisor = Y == 0 || Y == T(-1) ? 3 : Y;
    const unsigned Shift = B % (8 * sizeof(T));
    for (const uint64_t Result :
         {uint64_t(U(P + Q)),
          uint64_t(U(P * Q - P)),
          uint64_t(X / Divisor),
          uint64_t(X % Divisor),
          uint64_t(X / 7),
          uint64_t(X >> Shift),
          uint64_t(U(P << Shift)),
          uint64_t(X >> 3 & 0x1F),
          uint64_t(X < Y ? X : Y),
          uint64_t(X >= Y),
          uint64_t((A & ~B) ^ (A | 9)),
          uint64_t(__int128(X) * static_cast<int32_t>(Y) >> 40),
          uint64_t(__builtin_popcountg(A)),
          uint64_t(__builtin_clzg(A, 99)),
          uint64_t(__builtin_ctzg(A, 99)),
          __builtin_rotateleft64(P, Shift),
          uint64_t(__builtin_rotateright32(P, Shift)),
          __builtin_bswap64(P),
          uint64_t(__builtin_bitreverse32(P)),
          getBits(static_cast<float>(X)),
          getBits(static_cast<double>(X))})
      *Out++ = Result;
  } else {
    const T X = static_cast<T>(static_cast<float>(int16_t(P)) / 256);
    const T Y = static_cast<T>(static_cast<float>(int16_t(Q) | 1) / 512);
    for (const uint64_t Result :
         {getBits<T>(X + Y), getBits<T>(X - Y), getBits<T>(X * Y),
          getBits<T>(X / Y), getBits<T>(-X), getBits<T>(X < Y ? X : Y),
          uint64_t(X <= Y), uint64_t(X != Y), uint64_t(static_cast<int>(X)),
          getBits(static_cast<float>(X)), getBits(__builtin_floor(X)),
          getBits(__builtin_rint(X)), getBits(__builtin_copysign(X, Y)),
          getBits(__builtin_sqrt(__builtin_fabs(X))),
          getBits(__builtin_fmax(X, Y))})
      *Out++ = Result;
  }
}

template <typename T> static int compare(const uint64_t (&In)[NumInputs]) {
  static uint64_t Got[NumInputs][NumResults];
  std::memset(Got, 0, sizeof(Got));
#pragma omp target teams distribute parallel for map(to : In) map(Got)
  for (int I = 1; I < NumInputs; ++I)
    compute<T>(In[I - 1], In[I], Got[I]);
  int Wrong = 0;
  for (int I = 1; I < NumInputs; ++I) {
    uint64_t Right[NumResults] = {};
    compute<T>(In[I - 1], In[I], Right);
    Wrong += std::memcmp(Got[I], Right, sizeof(Right)) != 0;
  }
  return Wrong;
}

// The result is in the 32 bits of %0.
#define EXPECT(Right, Text)                                                    \
  do {                                                                         \
    uint32_t Got = 0;                                                          \
    asm volatile("{" Text "}" : "=r"(Got));                                    \
    if (Got != (Right))                                                        \
      ++Wrong, printf("%s gives %x\n", Text, Got);                             \
  } while (false)

static int checkInstructions() {
  int Wrong = 0;
#ifdef __NVPTX__
  EXPECT(0, "shl.b32 %0, 1, 32;");
  EXPECT(0xFFFFFFFF, "shr.s32 %0, -2, 200;");
  EXPECT(0xFFFFFFF8, "bfe.s32 %0, 0x80, 4, 4;");
  EXPECT(0, "bfe.s32 %0, -1, 4, 0;");
  EXPECT(0xF, "bfe.u32 %0, -1, 28, 9;");
  EXPECT(0x12345A78, "bfi.b32 %0, 0xFA, 0x12345678, 8, 4;");
  EXPECT(4, "bfind.u32 %0, 0x1F;");
  EXPECT(0xFFFFFFFF, "bfind.s32 %0, -1;");
  EXPECT(0xFF881144, "prmt.b32 %0, 0x11223344, 0x55667788, 0xC430;");
  EXPECT(0xA, "shf.l.clamp.b32 %0, 0xA, 0xB, 40;");
  EXPECT(0xB000000A, "shf.r.wrap.b32 %0, 0xA0, 0xB, 36;");
  EXPECT(0xFFFFFF00, "mul24.hi.s32 %0, 0x800000, 2;");
  EXPECT(17, "sad.s32 %0, -3, 4, 10;");
  EXPECT(6, ".reg .u32 t; add.cc.u32 t, -1, 1; addc.u32 %0, 2, 3;");
  EXPECT(0xFFFFFFFE, ".reg .u32 t; sub.cc.u32 t, 0, 1; subc.u32 %0, 2, 3;");
  EXPECT(0x7FFFFFFF, "cvt.rzi.s32.f32 %0, 0f7F800000;");
  EXPECT(2, "cvt.rni.s32.f64 %0, 2.5;");
  EXPECT(0x4B800001, "cvt.rp.f32.s32 %0, 16777217;");
  EXPECT(0x3F800001, "add.rp.f32 %0, 0f3F800000, 0f00000001;");
  EXPECT(0x3F800000, "add.sat.f32 %0, 0.75, 0.5;");
  EXPECT(0x80000000, "min.f32 %0, 0f00000000, 0f80000000;");
  EXPECT(0x3C004000, "cvt.rn.f16x2.f32 %0, 1.0, 2.0;");
  EXPECT(0x42004400, ".reg .b32 a; mov.b32 a, 0x3E004000; add.f16x2 %0, a, a;");
  EXPECT(3, ".reg .pred p; mov.u32 %0, 0; again: add.u32 %0, %0, 1;"
            "setp.ge.u32 p, %0, 3; @!p bra again;");
#endif
  return Wrong;
}

int main() {
  uint64_t In[NumInputs] = {0, 1, ~0UL, 1UL << 63, 1UL << 31, 0x80, 0x7FFF, 0};
  std::mt19937_64 Random(1);
  for (int I = 8; I < NumInputs; ++I)
    In[I] = Random() >> (I % 2 ? 0 : I % 64);
  std::printf(
      "%d differ from the host's\n",
      compare<int8_t>(In) + compare<uint8_t>(In) + compare<int16_t>(In) +
          compare<uint16_t>(In) + compare<int32_t>(In) + compare<uint32_t>(In) +
          compare<int64_t>(In) + compare<uint64_t>(In) + compare<_Float16>(In) +
          compare<__bf16>(In) + compare<float>(In) + compare<double>(In));
  int Wrong = -1;
#pragma omp target map(Wrong)
  Wrong = checkInstructions();
  std::printf("%d differ from the ISA's\n", Wrong);
}
