//===- OMPMapItems.h - Maps that are descriptors ----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A map's bounds cannot describe an array with gaps, or the arrays that the
// elements of a derived type own. So the variable of such a map is an "item":
// an array of words in the layout of fortran::ItemTy in libomptarget, which
// ends with a descriptor. The runtime finds from that what to map.
//
// In a target region, the map's argument has the type of the program's variable
// until the pass omp-unpack-arguments.
//
//===----------------------------------------------------------------------===//

#ifndef FORTRAN_OPTIMIZER_TRANSFORMS_OMPMAPITEMS_H
#define FORTRAN_OPTIMIZER_TRANSFORMS_OMPMAPITEMS_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

namespace fir {
class FirOpBuilder;
} // namespace fir

namespace fir::offload {

using MapFlags = llvm::omp::OpenMPOffloadMappingFlags;

/// OMP_TGT_MAPTYPE_FORTRAN: the map's variable is an item.
inline constexpr uint64_t kItemFlag = 0x400000000000;

// What three of the usual flags mean for an item.

/// Its address is the device's already.
inline constexpr MapFlags kOnDevice = MapFlags::OMP_MAP_LITERAL;
/// Other items map what the region needs of it.
inline constexpr MapFlags kOnlyLookedUp = MapFlags::OMP_MAP_RETURN_PARAM;
/// The map of a DECLARE TARGET LINK variable allocates and counts it.
inline constexpr MapFlags kLinked = MapFlags::OMP_MAP_PTR_AND_OBJ;

/// The words of an item.
enum ItemWord { kOrigin, kHolder, kComponents, kDescriptor };

/// The words of a descriptor. The dynamic type follows the dimensions.
enum DescriptorWord { kBase, kElementSize, kHeader, kDimensions };
enum DimensionWord { kLowerBound, kExtent, kStride, kWordsPerDimension };

// Unit attributes of an omp.map.info, from lowering to the passes.

/// The variable is an optional argument. If it is absent, its item is zero.
inline constexpr llvm::StringLiteral kOptionalAttrName = "fir.optional";
/// The variable is a scalar whose allocatable components are as the host has
/// them, so that a kernel may take their descriptors from the host.
inline constexpr llvm::StringLiteral kHostObjectAttrName = "fir.host_object";
/// The map is implicit, and is needed even if the region ignores its argument.
inline constexpr llvm::StringLiteral kKeepAttrName = "fir.keep";
/// DEFAULTMAP(NONE) forbids the region to use the variable.
inline constexpr llvm::StringLiteral kUnlistedAttrName = "fir.unlisted";

/// On an hlfir.declare: USE_DEVICE_ADDR has given it the device's address.
inline constexpr llvm::StringLiteral kOnDeviceAttrName = "fir.on_device";

/// Whether the elements of a variable of \p type hold descriptors.
bool hasDescriptorComponents(mlir::Type type);

bool isItem(mlir::omp::MapInfoOp map);

/// Make an item of the descriptor that \p describe computes, which it does only
/// if \p isPresent is null or true.
mlir::Value createItem(FirOpBuilder &builder, mlir::Location loc,
                       mlir::Value isPresent,
                       llvm::function_ref<mlir::Value()> describe);

mlir::omp::MapInfoOp createMap(FirOpBuilder &builder, mlir::Location loc,
                               mlir::Value variable, llvm::StringRef name,
                               uint64_t flags);

/// The address of one word of an item, or of another array of words.
mlir::Value getWord(FirOpBuilder &builder, mlir::Location loc,
                    mlir::Value words, unsigned index);

/// Store \p value in a word of the descriptor at \p address.
void setDescriptorWord(FirOpBuilder &builder, mlir::Location loc,
                       mlir::Value address, unsigned index, mlir::Value value);

} // namespace fir::offload

#endif // FORTRAN_OPTIMIZER_TRANSFORMS_OMPMAPITEMS_H
