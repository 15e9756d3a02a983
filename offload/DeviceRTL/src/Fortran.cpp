//===- Fortran.cpp - The part of Flang's runtime for GPUs -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What Flang calls for array assignment, for contiguous copies of arguments,
// for powers of complex numbers, and to stop. Elements are copied as bytes: on
// a GPU, Flang refuses to assign a type that needs more than that. The
// functions are weak, so that a program may link a build of the whole runtime.
//
//===----------------------------------------------------------------------===//

#include "Debug.h"
#include "Types.h"

#pragma omp begin declare target device_type(nohost)

extern "C" {
void *malloc(uint64_t Size);
void free(void *Ptr);
}

namespace {

/// The layout of CFI_cdesc_t in Flang's ISO_Fortran_binding.h.
struct Descriptor {
  enum : uint8_t { Allocatable = 2 };
  enum : int8_t { Character16 = 43, Character32 = 44 };

  struct Dimension {
    int64_t LowerBound;
    int64_t Extent;
    int64_t ByteStride;
  };

  char *Base;
  uint64_t ElementSize;
  int32_t Version;
  uint8_t Rank;
  int8_t Type;
  uint8_t Attribute;
  uint8_t HasAddendum;

  /// The dimensions follow the fields above in memory, Rank of them.
  Dimension &dim(unsigned I) {
    return reinterpret_cast<Dimension *>(this + 1)[I];
  }
  const Dimension &dim(unsigned I) const {
    return reinterpret_cast<const Dimension *>(this + 1)[I];
  }

  int64_t size() const {
    int64_t Size = 1;
    for (unsigned I = 0; I != Rank; ++I)
      Size *= dim(I).Extent;
    return Size;
  }

  /// The element at \p Index in column-major order. A scalar gives itself for
  /// any index, which is how it is assigned to a whole array.
  char *at(int64_t Index) const {
    char *Element = Base;
    for (unsigned I = 0; I != Rank; ++I) {
      const Dimension &D = dim(I);
      Element += (I + 1 == Rank ? Index : Index % D.Extent) * D.ByteStride;
      Index /= D.Extent;
    }
    return Element;
  }

  /// Whether some element starts before \p Address.
  bool startsBefore(const char *Address) const { return reach(-1) < Address; }
  const char *end() const { return reach(1) + ElementSize; }

  bool hasShapeOf(const Descriptor &Other) const {
    for (unsigned I = 0; I != Other.Rank; ++I)
      if (dim(I).Extent != Other.dim(I).Extent)
        return false;
    return true;
  }

private:
  /// The element that is furthest in the given \p Direction.
  const char *reach(int Direction) const {
    const char *Element = Base;
    for (unsigned I = 0; I != Rank; ++I)
      if (dim(I).ByteStride * Direction > 0)
        Element += (dim(I).Extent - 1) * dim(I).ByteStride;
    return Element;
  }
};

[[noreturn]] void fail(const char *Message, const char *File, int Line) {
  PRINTF("fatal Fortran runtime error(%s:%d): %s\n", File, Line, Message);
  __builtin_trap();
}

char *allocate(uint64_t Size, const char *File, int Line) {
  void *Memory = malloc(Size ? Size : 1);
  if (!Memory)
    fail("the device's heap is full; raise LIBOMPTARGET_HEAP_SIZE", File, Line);
  return static_cast<char *>(Memory);
}

/// Copy one element of \p To. \p FromSize differs from its size only for
/// strings, which are cut or padded with blanks.
void copyElement(const Descriptor &To, char *Element, const char *From,
                 uint64_t FromSize) {
  const uint64_t Width = To.Type == Descriptor::Character32   ? 4
                         : To.Type == Descriptor::Character16 ? 2
                                                              : 1;
  __builtin_memcpy(Element, From,
                   FromSize < To.ElementSize ? FromSize : To.ElementSize);
  for (uint64_t I = FromSize; I < To.ElementSize; ++I)
    Element[I] = I % Width ? 0 : ' ';
}

void copyElements(const Descriptor &To, const Descriptor &From,
                  const char *File, int Line) {
  if (!To.hasShapeOf(From))
    fail("the two sides of an assignment differ in shape", File, Line);
  const int64_t Size = To.size();
  const uint64_t Bytes = From.ElementSize;
  if (!Size || !To.startsBefore(From.end()) || !From.startsBefore(To.end())) {
    for (int64_t I = 0; I < Size; ++I)
      copyElement(To, To.at(I), From.at(I), Bytes);
    return;
  }

  // The two sides may overlap, so the source is copied to a buffer first.
  alignas(16) char Small[128];
  const uint64_t Needed = Size * Bytes;
  char *Saved = Needed <= sizeof(Small) ? Small : allocate(Needed, File, Line);
  for (int64_t I = 0; I != Size; ++I)
    __builtin_memcpy(Saved + I * Bytes, From.at(I), Bytes);
  for (int64_t I = 0; I != Size; ++I)
    copyElement(To, To.at(I), Saved + I * Bytes, Bytes);
  if (Saved != Small)
    free(Saved);
}

void assign(Descriptor &To, const Descriptor &From, bool KeepsLength,
            const char *File, int Line) {
  const uint64_t ElementSize = KeepsLength ? To.ElementSize : From.ElementSize;
  if (To.Attribute != Descriptor::Allocatable ||
      (To.Base && To.hasShapeOf(From) && To.ElementSize == ElementSize))
    return copyElements(To, From, File, Line);
  if (!To.Base && To.Rank != From.Rank)
    fail("a scalar is assigned to an array that is not allocated", File, Line);

  // Free the old array only at the end: \p From may be a section of it.
  char *Old = To.Base;
  uint64_t Bytes = To.ElementSize = ElementSize;
  for (unsigned I = 0; I != To.Rank; ++I) {
    if (From.Rank)
      To.dim(I) = From.dim(I);
    To.dim(I).ByteStride = static_cast<int64_t>(Bytes);
    Bytes *= To.dim(I).Extent;
  }
  To.Base = allocate(Bytes, File, Line);
  copyElements(To, From, File, Line);
  if (Old)
    free(Old);
}

template <typename T> T raise(T Base, int64_t Exponent) {
  T Power = 1;
  for (int64_t Left = Exponent; Left; Left /= 2) {
    if (Left % 2)
      Power *= Base;
    Base *= Base;
  }
  return Exponent < 0 ? T(1) / Power : Power;
}

} // namespace

extern "C" {

[[gnu::weak]] void _FortranAAssign(Descriptor &To, const Descriptor &From,
                                   const char *File, int Line) {
  assign(To, From, /*KeepsLength=*/false, File, Line);
}

[[gnu::weak]] void _FortranAAssignTemporary(Descriptor &To,
                                            const Descriptor &From,
                                            const char *File, int Line) {
  assign(To, From, /*KeepsLength=*/false, File, Line);
}

[[gnu::weak]] void
_FortranAAssignExplicitLengthCharacter(Descriptor &To, const Descriptor &From,
                                       const char *File, int Line) {
  assign(To, From, /*KeepsLength=*/true, File, Line);
}

[[gnu::weak]] void _FortranACopyInAssign(Descriptor &Copy,
                                         const Descriptor &Variable,
                                         const char *File, int Line) {
  Copy = Variable;
  Copy.Base = nullptr;
  Copy.Attribute = Descriptor::Allocatable;
  Copy.HasAddendum = false;
  assign(Copy, Variable, /*KeepsLength=*/false, File, Line);
}

[[gnu::weak]] void _FortranACopyOutAssign(Descriptor *Variable,
                                          Descriptor &Copy, const char *File,
                                          int Line) {
  if (Variable)
    copyElements(*Variable, Copy, File, Line);
  free(Copy.Base);
}

[[gnu::weak]] bool _FortranAIsContiguous(const Descriptor &Array) {
  auto Bytes = static_cast<int64_t>(Array.ElementSize);
  bool HasGaps = false;
  for (unsigned I = 0; I != Array.Rank; ++I) {
    const Descriptor::Dimension &D = Array.dim(I);
    HasGaps |= D.Extent != 1 && D.ByteStride != Bytes;
    Bytes *= D.Extent;
  }
  return !HasGaps || !Bytes;
}

[[gnu::weak]] _Complex float _FortranAcpowi(_Complex float Z, int32_t N) {
  return raise(Z, N);
}

[[gnu::weak]] _Complex float _FortranAcpowk(_Complex float Z, int64_t N) {
  return raise(Z, N);
}

[[gnu::weak]] _Complex double _FortranAzpowi(_Complex double Z, int32_t N) {
  return raise(Z, N);
}

[[gnu::weak]] _Complex double _FortranAzpowk(_Complex double Z, int64_t N) {
  return raise(Z, N);
}

[[gnu::weak]] void _FortranAReportFatalUserError(const char *Message,
                                                 const char *File, int Line) {
  fail(Message, File, Line);
}

/// A kernel can end the program only as a failure.
[[gnu::weak]] void _FortranAStopStatement(int Code, bool IsError, bool) {
  PRINTF("Fortran %sSTOP on the device: code %d\n", IsError ? "ERROR " : "",
         Code);
  __builtin_trap();
}

[[gnu::weak]] void _FortranAStopStatementText(const char *Text, uint64_t Length,
                                              bool IsError, bool) {
  PRINTF("Fortran %sSTOP on the device: ", IsError ? "ERROR " : "");
  for (uint64_t I = 0; I != Length; ++I)
    PRINTF("%c", Text[I]);
  PRINT("\n");
  __builtin_trap();
}
}

#pragma omp end declare target
