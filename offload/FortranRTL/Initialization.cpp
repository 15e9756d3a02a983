//===- Initialization.cpp - Default values of components ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime's own function calls itself for a component of a derived type.
// This one has a copy for each depth, so that its stack has a known size.
//
//===----------------------------------------------------------------------===//

#include "flang/Runtime/derived-api.h"
#include "terminator.h"
#include "type-info.h"

namespace Fortran::runtime {

static constexpr int MaxDepth = 8;

/// \p Object is an element of \p Variable, or lies in one.
template <int Depth>
static void initialize(char *Object, const typeInfo::DerivedType &Type,
                       const Descriptor &Variable, Terminator &Place) {
  using Genre = typeInfo::Component::Genre;
  for (size_t I = 0; I != Type.component().Elements(); ++I) {
    const auto &Part =
        *Type.component().ZeroBasedIndexedElement<typeInfo::Component>(I);
    char *Address = Object + Part.offset();
    const typeInfo::DerivedType *Nested = Part.derivedType();
    if (Part.genre() == Genre::Automatic) {
      Place.Crash("a GPU cannot initialize a type with length parameters");
    } else if (Part.initialization()) {
      __builtin_memcpy(Address, Part.initialization(),
                       Part.SizeInBytes(Variable));
    } else if (Part.genre() != Genre::Data) {
      Part.EstablishDescriptor(*reinterpret_cast<Descriptor *>(Address),
                               Variable, Place);
    } else if (Nested && !Nested->noInitializationNeeded()) {
      if constexpr (Depth == MaxDepth)
        Place.Crash("a GPU initializes types to a depth of %d", MaxDepth);
      else
        for (size_t Left = Part.GetElements(Variable); Left--;)
          initialize<Depth + 1>(Address + Left * Nested->sizeInBytes(), *Nested,
                                Variable, Place);
    }
  }
  for (size_t I = 0; I != Type.procPtr().Elements(); ++I) {
    const auto &Part =
        *Type.procPtr().ZeroBasedIndexedElement<typeInfo::ProcPtrComponent>(I);
    *reinterpret_cast<typeInfo::ProcedurePointer *>(Object + Part.offset) =
        Part.procInitialization;
  }
}

extern "C" void RTDEF(Initialize)(const Descriptor &Variable, const char *File,
                                  int Line) {
  const DescriptorAddendum *Addendum = Variable.Addendum();
  const typeInfo::DerivedType *Type =
      Addendum ? Addendum->derivedType() : nullptr;
  if (!Type || Type->noInitializationNeeded())
    return;
  Terminator Place(File, Line);
  for (size_t I = 0; I != Variable.Elements(); ++I)
    initialize<1>(Variable.ZeroBasedIndexedElement<char>(I), *Type, Variable,
                  Place);
}

} // namespace Fortran::runtime
