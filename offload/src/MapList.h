//===- MapList.h - Map items that are found at run time ---------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_MAPLIST_H
#define OMPTARGET_MAPLIST_H

#include "OpenMP/Mapping.h"

#include "llvm/ADT/SmallVector.h"

/// An item's type has 16 bits for the position of its parent, and a mapper adds
/// to them. Past this position they only say that there is a parent.
inline constexpr int64_t MaxMemberOf = 0x7000;

/// The arrays that targetDataBegin and its like take.
class MapListTy {
public:
  /// With \p JoinsElements, the items that have one base are parts of one
  /// object even if that base is no pointer to attach, as `a[i]` is for each
  /// `i`.
  explicit MapListTy(bool JoinsElements = false)
      : JoinsElements(JoinsElements) {}

  void push(void *Base, void *Begin, int64_t Size, int64_t Type, void *Name,
            void *Mapper);

  /// Pass the items to \p Function, with the parts of each object joined.
  ///
  /// Items that one pointer leads to, such as `p->q->a` and `p->q->b`, must
  /// keep their distance on the device. So a new item that covers them all
  /// comes first, and takes the reference and the pointer. They become its
  /// members.
  ///
  /// \p NewBases, if not null, gets the device addresses that items ask for.
  int apply(TargetDataFuncPtrTy Function, ident_t *Loc, DeviceTy &Device,
            AsyncInfoTy &AsyncInfo, void **NewBases = nullptr) const;

  /// Whether apply would join any of these items. This allocates nothing for
  /// up to 32 of them.
  static bool hasPartsToJoin(int32_t Count, void **Bases, int64_t *Sizes,
                             int64_t *Types);

private:
  bool JoinsElements;
  llvm::SmallVector<void *> Bases, Begins, Names, Mappers;
  llvm::SmallVector<int64_t> Sizes, Types;
};

#endif // OMPTARGET_MAPLIST_H
