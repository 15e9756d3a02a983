//===- Descriptor.h - Flang's descriptors of arrays -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRAN_DESCRIPTOR_H
#define OMPTARGET_FORTRAN_DESCRIPTOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <algorithm>
#include <cstdint>

namespace fortran {

struct DerivedTypeTy;

/// Adjacent bytes of the host.
struct RangeTy {
  char *Begin = nullptr;
  char *End = nullptr;

  int64_t size() const { return End - Begin; }
  bool empty() const { return End <= Begin; }
  bool contains(RangeTy Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  RangeTy intersect(RangeTy Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
  bool overlaps(RangeTy Other) const { return !intersect(Other).empty(); }
  void include(RangeTy Other) {
    Begin = std::min(Begin, Other.Begin);
    End = std::max(End, Other.End);
  }
};

/// CFI_cdesc_t of Flang's ISO_Fortran_binding.h. The dimensions follow it in
/// memory, and then may an addendum, whose first word is the dynamic type.
struct DescriptorTy {
  struct DimensionTy {
    int64_t LowerBound;
    int64_t Extent;
    int64_t ByteStride;
  };

  char *Base;
  int64_t ElementSize;
  int32_t Version;
  uint8_t Rank;
  int8_t Type;
  uint8_t Attribute;
  uint8_t HasAddendum;

  static constexpr size_t AddendumSize = 16;
  static constexpr size_t getSize(unsigned Rank, bool HasAddendum) {
    return sizeof(DescriptorTy) + Rank * sizeof(DimensionTy) +
           (HasAddendum ? AddendumSize : 0);
  }

  llvm::ArrayRef<DimensionTy> getDimensions() const {
    return {reinterpret_cast<const DimensionTy *>(this + 1), Rank};
  }

  const DerivedTypeTy *getDerivedType() const {
    return HasAddendum ? *reinterpret_cast<const DerivedTypeTy *const *>(
                             getDimensions().end())
                       : nullptr;
  }

  /// Zero if there is no storage, and for an assumed-size array.
  int64_t getCount() const {
    int64_t Count = Base != nullptr;
    for (const DimensionTy &Dimension : getDimensions())
      Count *= std::max<int64_t>(Dimension.Extent, 0);
    return Count;
  }

  /// The elements, with any gaps between them.
  RangeTy getRange() const {
    if (!getCount())
      return {Base, Base};
    RangeTy Range = {Base, Base + ElementSize};
    for (const DimensionTy &Dimension : getDimensions())
      (Dimension.ByteStride < 0 ? Range.Begin : Range.End) +=
          (Dimension.Extent - 1) * Dimension.ByteStride;
    return Range;
  }

  bool hasGaps() const { return getRange().size() > getCount() * ElementSize; }

  /// Call \p Visit for each stretch of adjacent elements.
  void forEachRun(llvm::function_ref<void(RangeTy)> Visit) const {
    if (!getCount())
      return;
    if (!hasGaps())
      return Visit(getRange());
    llvm::ArrayRef<DimensionTy> Outer = getDimensions();
    int64_t Bytes = ElementSize;
    for (; Outer.front().Extent == 1 || Outer.front().ByteStride == Bytes;
         Outer = Outer.drop_front())
      Bytes *= Outer.front().Extent;
    repeat(Outer, {Base, Base + Bytes}, Visit);
  }

private:
  static void repeat(llvm::ArrayRef<DimensionTy> Dimensions, RangeTy Run,
                     llvm::function_ref<void(RangeTy)> Visit) {
    if (Dimensions.empty())
      return Visit(Run);
    for (int64_t I = 0; I != Dimensions.back().Extent; ++I) {
      const int64_t Offset = I * Dimensions.back().ByteStride;
      repeat(Dimensions.drop_back(), {Run.Begin + Offset, Run.End + Offset},
             Visit);
    }
  }
};

} // namespace fortran

#endif // OMPTARGET_FORTRAN_DESCRIPTOR_H
