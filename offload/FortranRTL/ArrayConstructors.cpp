//===- ArrayConstructors.cpp - Array constructors on a GPU ----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime's own need realloc, which a GPU lacks, and the recursive
// assignment of derived types. These copy elements as bytes.
//
//===----------------------------------------------------------------------===//

#include "flang/Runtime/array-constructor.h"
#include "flang/Runtime/memory.h"
#include "terminator.h"
#include <algorithm>
#include <new>

namespace Fortran::runtime {

/// Make room for \p Count more elements, and return the first one's address.
static char *extend(ArrayConstructorVector &Vector, SubscriptValue Count) {
  Descriptor &To = Vector.to;
  const size_t Bytes = To.ElementBytes();
  const SubscriptValue First = Vector.nextValuePosition;
  Vector.nextValuePosition += Count;
  if (!To.IsAllocated() ||
      Vector.nextValuePosition > Vector.actualAllocationSize) {
    Vector.actualAllocationSize = std::max(First, Count) * 2;
    void *Larger =
        AllocateMemoryOrCrash(Terminator(Vector.sourceFile, Vector.sourceLine),
                              Vector.actualAllocationSize * Bytes + 1);
    if (To.IsAllocated()) {
      __builtin_memcpy(Larger, To.OffsetElement(), First * Bytes);
      FreeMemory(To.OffsetElement());
    }
    To.set_base_addr(Larger);
    To.GetDimension(0).SetBounds(1, 0).SetByteStride(
        static_cast<SubscriptValue>(Bytes));
  }
  if (To.GetDimension(0).Extent() < Vector.nextValuePosition)
    To.GetDimension(0).SetBounds(1, Vector.nextValuePosition);
  return To.OffsetElement(First * Bytes);
}

extern "C" {

void RTDEF(InitArrayConstructorVector)(ArrayConstructorVector &Vector,
                                       Descriptor &To, bool TakesLength, int,
                                       const char *File, int Line) {
  const auto Size =
      static_cast<SubscriptValue>(To.IsAllocated() ? To.Elements() : 0);
  new (&Vector) ArrayConstructorVector(To, 0, Size, File, Line, TakesLength);
}

void RTDEF(PushArrayConstructorValue)(ArrayConstructorVector &Vector,
                                      const Descriptor &From) {
  Descriptor &To = Vector.to;
  if (Vector.useValueLengthParameters() && !To.IsAllocated())
    To.raw().elem_len = From.ElementBytes();
  const size_t Count = From.Elements(), Bytes = To.ElementBytes();
  char *Element = extend(Vector, static_cast<SubscriptValue>(Count));
  SubscriptValue At[maxRank];
  From.GetLowerBounds(At);
  for (size_t I = 0; I != Count; ++I, Element += Bytes) {
    __builtin_memcpy(Element, From.Element<char>(At),
                     std::min(Bytes, From.ElementBytes()));
    // Only a string can be shorter. It is padded with blanks of its kind.
    for (size_t Byte = From.ElementBytes(); Byte < Bytes; ++Byte)
      Element[Byte] = Byte % To.type().GetCategoryAndKind()->second ? 0 : ' ';
    From.IncrementSubscripts(At);
  }
}

void RTDEF(PushArrayConstructorSimpleScalar)(ArrayConstructorVector &Vector,
                                             void *From) {
  __builtin_memcpy(extend(Vector, 1), From, Vector.to.ElementBytes());
}
}

} // namespace Fortran::runtime
