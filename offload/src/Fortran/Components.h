//===- Components.h - Descriptors inside derived types ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRAN_COMPONENTS_H
#define OMPTARGET_FORTRAN_COMPONENTS_H

#include "Descriptor.h"

#include "llvm/ADT/StringRef.h"

namespace fortran {

/// An allocatable or pointer component of one object.
struct SlotTy {
  /// Where the component's descriptor is.
  RangeTy Range;
  llvm::StringRef Name;
  uint8_t Rank;
  bool IsAllocatable;

  /// The contents are arbitrary if this is an undefined pointer.
  const DescriptorTy &getDescriptor() const {
    return *reinterpret_cast<const DescriptorTy *>(Range.Begin);
  }
};

/// Whether the elements of \p Array have allocatable or pointer components.
bool hasSlots(const DescriptorTy &Array);

/// Call \p Visit for those that are stored in the elements of \p Array, at any
/// depth. It follows none of them.
void forEachSlot(const DescriptorTy &Array,
                 llvm::function_ref<void(const SlotTy &)> Visit);

} // namespace fortran

#endif // OMPTARGET_FORTRAN_COMPONENTS_H
