//===- Components.cpp - Descriptors inside derived types ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang describes each derived type in a table for its own runtime. The
// structures here have the layouts that its module __fortran_type_info gives
// those tables.
//
//===----------------------------------------------------------------------===//

#include "Components.h"

using namespace fortran;
using llvm::function_ref;

namespace {
/// A Fortran pointer in one of the tables.
template <typename Ty, unsigned Rank, bool HasAddendum> struct PointerTy {
  const Ty *get() const { return reinterpret_cast<const Ty *>(Header.Base); }
  llvm::ArrayRef<Ty> elements() const {
    return {get(), static_cast<size_t>(Header.getCount())};
  }

  DescriptorTy Header;
  char Rest[DescriptorTy::getSize(Rank, HasAddendum) - sizeof(DescriptorTy)];
};

struct ValueTy {
  uint8_t Genre;
  int64_t Value;
};

struct ComponentTy {
  enum : uint8_t { Data = 1, Allocatable = 3, DerivedCategory = 5 };

  DescriptorTy Name;
  uint8_t Genre;
  uint8_t Category;
  uint8_t Kind;
  uint8_t Rank;
  uint64_t Offset;
  ValueTy CharacterLength;
  PointerTy<DerivedTypeTy, 0, true> Type;
  PointerTy<ValueTy, 1, true> Lengths;
  /// The lower and the upper one of each dimension.
  PointerTy<ValueTy, 2, true> Bounds;
  const char *Initialization;
};
} // namespace

struct fortran::DerivedTypeTy {
  PointerTy<char, 1, true> Bindings;
  DescriptorTy Name;
  uint64_t Size;
  PointerTy<DerivedTypeTy, 0, true> Uninstantiated;
  PointerTy<int64_t, 1, false> KindParameters;
  PointerTy<int8_t, 1, false> LengthKinds;
  /// The parent type is the first of these.
  PointerTy<ComponentTy, 1, true> Components;
};

static bool hasSlots(const DerivedTypeTy *Type) {
  if (Type)
    for (const ComponentTy &Component : Type->Components.elements())
      if (Component.Genre != ComponentTy::Data ||
          hasSlots(Component.Type.get()))
        return true;
  return false;
}

bool fortran::hasSlots(const DescriptorTy &Array) {
  return Array.getCount() && ::hasSlots(Array.getDerivedType());
}

static void visitObject(char *Object, const DerivedTypeTy &Type,
                        function_ref<void(const SlotTy &)> Visit) {
  for (const ComponentTy &Component : Type.Components.elements()) {
    char *Address = Object + Component.Offset;
    if (Component.Genre != ComponentTy::Data) {
      const size_t Size = DescriptorTy::getSize(
          Component.Rank, Component.Category == ComponentTy::DerivedCategory);
      Visit({{Address, Address + Size},
             llvm::StringRef(Component.Name.Base, Component.Name.ElementSize),
             Component.Rank,
             Component.Genre == ComponentTy::Allocatable});
      continue;
    }
    const DerivedTypeTy *Inner = Component.Type.get();
    if (!hasSlots(Inner))
      continue;
    int64_t Count = 1;
    const ValueTy *Bounds = Component.Bounds.get();
    for (unsigned I = 0; I != Component.Rank; ++I, Bounds += 2)
      Count *= std::max<int64_t>(Bounds[1].Value - Bounds[0].Value + 1, 0);
    for (; Count; --Count, Address += Inner->Size)
      visitObject(Address, *Inner, Visit);
  }
}

void fortran::forEachSlot(const DescriptorTy &Array,
                          function_ref<void(const SlotTy &)> Visit) {
  if (!hasSlots(Array))
    return;
  Array.forEachRun([&](RangeTy Run) {
    for (char *Object = Run.Begin; Object != Run.End;
         Object += Array.ElementSize)
      visitObject(Object, *Array.getDerivedType(), Visit);
  });
}
