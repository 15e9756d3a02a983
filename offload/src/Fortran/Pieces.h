//===- Pieces.h - The storage that a directive maps -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRAN_PIECES_H
#define OMPTARGET_FORTRAN_PIECES_H

#include "Maps.h"
#include "Transfers.h"

namespace fortran {

/// The storage of an item, or of an allocatable component below one.
struct PieceTy {
  const DescriptorTy *Data;
  RangeTy Range;
  char *Origin;
  DescriptorTy *Holder;
  const char *Components;
  /// A component has its item's type and name.
  int64_t Type;
  map_var_info_t Name;
  /// Whether a clause names just this.
  bool IsNamed;
  /// Whether the allocatable components are pieces too.
  bool IsExpanded = false;

  bool uses(const SlotTy &Slot) const;

  /// Whether another argument maps the storage, and has the reference to it.
  /// That sets the device's pointer to a DECLARE TARGET LINK variable.
  bool isLinked() const { return Type & OMP_TGT_MAPTYPE_PTR_AND_OBJ; }
};

/// What a directive maps. Where a clause names a part of what is otherwise only
/// implied, the clause decides.
class PiecesTy {
public:
  PiecesTy(const ItemListTy &List, const TransfersTy &Transfers);

  /// The named ones come first, and each comes before its components.
  llvm::ArrayRef<PieceTy> all() const { return Pieces; }
  llvm::ArrayRef<PieceTy> named() const { return all().take_front(NumNamed); }

  /// The bytes that \p Piece leaves to the clauses that name them.
  llvm::ArrayRef<RangeTy> getHoles(const PieceTy &Piece) const {
    return Piece.IsNamed ? llvm::ArrayRef<RangeTy>() : NamedRanges;
  }

private:
  void addImplied(const PieceTy &Piece);
  void expand(size_t Index, const TransfersTy &Transfers);

  llvm::SmallVector<PieceTy, 16> Pieces;
  size_t NumNamed = 0;
  llvm::SmallVector<RangeTy, 16> NamedRanges;
};

} // namespace fortran

#endif // OMPTARGET_FORTRAN_PIECES_H
