//===- Pieces.cpp - The storage that a directive maps ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pieces.h"

using namespace fortran;
using namespace llvm;

/// A launch does not look at each element of an array of types that is longer
/// than this, if a map of the array holds all its components on the device.
static constexpr int64_t MaxCheckedElements = 256;

bool PieceTy::uses(const SlotTy &Slot) const {
  if (!Components)
    return true;
  for (StringRef Rest = Components; !Rest.empty();) {
    const auto [Used, Others] = Rest.split(',');
    if (Used == Slot.Name)
      return true;
    Rest = Others;
  }
  return false;
}

PiecesTy::PiecesTy(const ItemListTy &List, const TransfersTy &Transfers) {
  // A literal is on the device already, and the other kind is only looked up.
  constexpr int64_t Unmapped =
      OMP_TGT_MAPTYPE_LITERAL | OMP_TGT_MAPTYPE_RETURN_PARAM;
  for (const bool IsNamed : {true, false}) {
    NumNamed = Pieces.size();
    for (int32_t I = 0; I != List.Count; ++I) {
      const int64_t Type = List.Types[I];
      if (!(Type & OMP_TGT_MAPTYPE_FORTRAN) || Type & Unmapped ||
          IsNamed != !(Type & OMP_TGT_MAPTYPE_IMPLICIT))
        continue;
      const auto &Item = *static_cast<const ItemTy *>(List.Items[I]);
      // A section of an array that is not allocated has an address too.
      const RangeTy Range = Item.Origin ? Item.Data.getRange() : RangeTy();
      const PieceTy Piece = {&Item.Data,
                             Range,
                             Item.Origin,
                             Item.Holder,
                             Item.Components,
                             Type,
                             List.Names ? List.Names[I] : nullptr,
                             IsNamed};
      if (!IsNamed) {
        addImplied(Piece);
        continue;
      }
      Pieces.push_back(Piece);
      if (!Item.Data.hasGaps())
        NamedRanges.push_back(Range);
    }
  }
  for (size_t I = 0; I != Pieces.size(); ++I)
    expand(I, Transfers);
}

void PiecesTy::addImplied(const PieceTy &Piece) {
  // A named section of an allocatable stands for all of it. A named component
  // of an element does not, since a kernel may use the other components.
  auto IsSection = [&](const PieceTy &Named) {
    return Named.Holder == Piece.Holder &&
           Named.Data->getDerivedType() == Piece.Data->getDerivedType();
  };
  if (!Piece.Holder || none_of(named(), IsSection))
    Pieces.push_back(Piece);
}

void PiecesTy::expand(size_t Index, const TransfersTy &Transfers) {
  const PieceTy Parent = Pieces[Index];
  if (Parent.Range.empty() || !hasSlots(*Parent.Data))
    return;
  const PlaceTy Place = Transfers.find(Parent.Range);
  if (!Place && isMemoryShared() && !(Parent.Type & OMP_TGT_MAPTYPE_CLOSE))
    return;
  if (Place && Parent.Type & OMP_TGT_MAPTYPE_IMPLICIT &&
      Parent.Data->getCount() > MaxCheckedElements &&
      Place.Entry->getFortranState().HoldsComponents)
    return;

  Pieces[Index].IsExpanded = true;
  const int64_t Type =
      Parent.Type & ~(OMP_TGT_MAPTYPE_PRESENT | OMP_TGT_MAPTYPE_PTR_AND_OBJ |
                      OMP_TGT_MAPTYPE_TARGET_PARAM);
  forEachSlot(*Parent.Data, [&](const SlotTy &Slot) {
    auto *Component = reinterpret_cast<DescriptorTy *>(Slot.Range.Begin);
    if (!Slot.IsAllocatable || !Component->Base || !Parent.uses(Slot) ||
        (Place && !Parent.IsNamed && !Place.Range.contains(Slot.Range)) ||
        any_of(getHoles(Parent),
               [&](RangeTy Hole) { return Hole.contains(Slot.Range); }))
      return;
    addImplied({Component, Component->getRange(), Component->Base, Component,
                Parent.Components, Type, Parent.Name, /*IsNamed=*/false});
  });
}
