//===- MapList.cpp - Map items that are found at run time -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MapList.h"

#include "omptarget.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

/// Whether an item is storage that its base points to. The base of an item that
/// returns a device address is overwritten before the item is unmapped.
static bool isPointee(int64_t Size, int64_t Type) {
  return Size &&
         (Type & (OMP_TGT_MAPTYPE_PTR_AND_OBJ | OMP_TGT_MAPTYPE_LITERAL |
                  OMP_TGT_MAPTYPE_PRIVATE | OMP_TGT_MAPTYPE_RETURN_PARAM)) ==
             OMP_TGT_MAPTYPE_PTR_AND_OBJ;
}

bool MapListTy::hasPartsToJoin(int32_t Count, void **Bases, int64_t *Sizes,
                               int64_t *Types) {
  llvm::SmallPtrSet<void *, 32> Pointers;
  for (int32_t I = 0; I < Count; ++I)
    if (isPointee(Sizes[I], Types[I]) && !Pointers.insert(Bases[I]).second)
      return true;
  return false;
}

void MapListTy::push(void *Base, void *Begin, int64_t Size, int64_t Type,
                     void *Name, void *Mapper) {
  Bases.push_back(Base);
  Begins.push_back(Begin);
  Sizes.push_back(Size);
  Types.push_back(Type);
  Names.push_back(Name);
  Mappers.push_back(Mapper);
}

namespace {
/// The items of one object.
struct ObjectTy {
  uintptr_t Begin = UINTPTR_MAX;
  uintptr_t End = 0;
  int64_t Modifiers = 0;
  size_t Parts = 0;
  /// What makes an item a member of the covering one, once that is in the list.
  int64_t MemberOf = 0;
};
} // namespace

int MapListTy::apply(TargetDataFuncPtrTy Function, ident_t *Loc,
                     DeviceTy &Device, AsyncInfoTy &AsyncInfo,
                     void **NewBases) const {
  llvm::DenseMap<void *, ObjectTy> Pointees, Arrays;
  auto GetObject = [&](size_t I) -> ObjectTy * {
    if (isPointee(Sizes[I], Types[I]))
      return &Pointees[Bases[I]];
    const bool IsElement =
        Sizes[I] &&
        !(Types[I] & (OMP_TGT_MAPTYPE_PTR_AND_OBJ | OMP_TGT_MAPTYPE_MEMBER_OF));
    return JoinsElements && IsElement ? &Arrays[Bases[I]] : nullptr;
  };
  for (size_t I = 0; I < Types.size(); ++I)
    if (ObjectTy *Object = GetObject(I)) {
      const auto Begin = reinterpret_cast<uintptr_t>(Begins[I]);
      Object->Begin = std::min(Object->Begin, Begin);
      Object->End = std::max<uintptr_t>(Object->End, Begin + Sizes[I]);
      Object->Modifiers |=
          Types[I] & (OMP_TGT_MAPTYPE_PRESENT | OMP_TGT_MAPTYPE_CLOSE |
                      OMP_TGT_MAPTYPE_OMPX_HOLD | OMP_TGT_MAPTYPE_IMPLICIT);
      ++Object->Parts;
    }

  MapListTy Joined;
  llvm::SmallVector<size_t> Places;
  for (size_t I = 0; I < Types.size(); ++I) {
    int64_t Type = Types[I];
    if (ObjectTy *Object = GetObject(I); Object && Object->Parts > 1) {
      const int64_t Position = OMP_TGT_MAPTYPE_PTR_AND_OBJ |
                               OMP_TGT_MAPTYPE_MEMBER_OF |
                               OMP_TGT_MAPTYPE_IN_PARENT;
      if (!Object->MemberOf) {
        Joined.push(
            Bases[I],
            static_cast<char *>(Begins[I]) -
                (reinterpret_cast<uintptr_t>(Begins[I]) - Object->Begin),
            Object->End - Object->Begin, (Type & Position) | Object->Modifiers,
            Names[I], nullptr);
        Object->MemberOf = std::min<uint64_t>(Joined.Types.size(), MaxMemberOf)
                           << 48;
      }
      Type = (Type & ~Position) | Object->MemberOf;
    }
    Places.push_back(Joined.Types.size());
    Joined.push(Bases[I], Begins[I], Sizes[I], Type, Names[I], Mappers[I]);
  }

  const int Result = Function(
      Loc, Device, Joined.Types.size(), Joined.Bases.data(),
      Joined.Begins.data(), Joined.Sizes.data(), Joined.Types.data(),
      Joined.Names.data(), Joined.Mappers.data(), AsyncInfo, /*IsJoined=*/true);
  for (size_t I = 0; NewBases && I < Types.size(); ++I)
    if (Types[I] & OMP_TGT_MAPTYPE_RETURN_PARAM)
      NewBases[I] = Joined.Bases[Places[I]];
  return Result;
}
