//===- Maps.h - Mapping Fortran data ----------------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRAN_MAPS_H
#define OMPTARGET_FORTRAN_MAPS_H

#include "Descriptor.h"

#include "OpenMP/Mapping.h"

namespace fortran {

/// What an argument with OMP_TGT_MAPTYPE_FORTRAN points to. Flang's side of
/// this is in OMPMapItems.h.
struct ItemTy {
  /// The start of the variable or allocation that the item is a part of.
  char *Origin;
  /// The allocatable or pointer through which that is reached, or null.
  DescriptorTy *Holder;
  /// The allocatable and pointer components that a kernel uses, each name
  /// between commas. Null stands for all.
  const char *Components;
  DescriptorTy Data;
};

/// The arguments of one directive. Only its Fortran items are looked at.
struct ItemListTy {
  int32_t Count;
  void **Items;
  int64_t *Types;
  map_var_info_t *Names;

  bool hasItems() const {
    return std::any_of(Types, Types + Count, [](int64_t Type) {
      return Type & OMP_TGT_MAPTYPE_FORTRAN;
    });
  }
};

/// Map the items, after the directive's other arguments.
int begin(DeviceTy &Device, const ItemListTy &List, AsyncInfoTy &AsyncInfo);

/// Unmap them, before the others.
int end(ident_t *Loc, DeviceTy &Device, const ItemListTy &List,
        AsyncInfoTy &AsyncInfo);

int update(DeviceTy &Device, const ItemListTy &List, AsyncInfoTy &AsyncInfo);

/// What a kernel gets for item \p Index: the address of its first element.
void *getArgument(DeviceTy &Device, const ItemListTy &List, int32_t Index,
                  AsyncInfoTy &AsyncInfo);

} // namespace fortran

#endif // OMPTARGET_FORTRAN_MAPS_H
