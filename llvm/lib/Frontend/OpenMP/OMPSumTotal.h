//===- OMPSumTotal.h - Arithmetic that ignores order ------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The binned sums of Demmel, Ahrens and Nguyen, with integers for bins.
//
// The exponents of a double are cut into bins of 40 bits, at fixed places. Bin
// B counts in units of 2^(40 B - 1099). A term is cut into slices, one for each
// bin: the term rounded to the unit of the highest bin, then the rest rounded
// to that of the next, and so on. So a slice depends on nothing but the term
// and the bin, and a bin's sum, which is exact, on no order.
//
// A total keeps a window of three bins: the highest in which any term has a
// slice, and the two below. A larger term moves the window up. Nothing is ever
// carried from bin to bin, so a bin that drops out leaves no trace, and the
// total is as if the window had been there from the start.
//
// The largest term is at least half a unit of the highest bin, and each term
// loses at most half a unit of the lowest: 2^-80 times the largest term.
//
// Only the default floating-point environment is needed, and nothing of a
// target: a GPU and its host run the same instructions.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_FRONTEND_OPENMP_OMPSUMTOTAL_H
#define LLVM_LIB_FRONTEND_OPENMP_OMPSUMTOTAL_H

#include "llvm/IR/IRBuilder.h"
#include <array>

namespace llvm::omp::sums {

inline constexpr unsigned NumBins = 3;
inline constexpr unsigned BinBits = 40;

/// A window is an i32. These bits have the number of its lowest bin.
inline constexpr uint32_t LowestBinMask = 63;
/// These say which infinities were among the terms. A NaN counts as both.
inline constexpr uint32_t PositiveInfinityFlag = 64;
inline constexpr uint32_t NegativeInfinityFlag = 128;

/// A value for each bin of a window, the lowest first.
using PerBin = std::array<Value *, NumBins>;

/// The lowest window that holds the double \p Term.
Value *emitWindowOf(IRBuilderBase &B, Value *Term);

/// The lowest window that holds the terms of both.
Value *emitJoin(IRBuilderBase &B, Value *Window, Value *Other);

/// \p Term, or zero if it is not finite and so only counts in its window.
Value *emitFinitePart(IRBuilderBase &B, Value *Term);

/// One over the unit of the highest bin of \p Window, a double.
Value *emitScale(IRBuilderBase &B, Value *Window);

/// A double such that \p Window holds all terms of a smaller magnitude.
Value *emitLimit(IRBuilderBase &B, Value *Window);

/// Cut \p Term, which the window of \p Scale holds, into slices, and return
/// their negatives: that saves an instruction. They are doubles in units of the
/// highest bin. Each is at most 2^39 units of its own bin.
PerBin emitNegatedSlices(IRBuilderBase &B, Value *Term, Value *Scale);

/// \p Slices, a sum of those of bin \p Bin, as an i64 in that bin's units.
Value *emitUnits(IRBuilderBase &B, Value *Slices, unsigned Bin);

/// A sum, as values in a function.
struct Total {
  /// With 96 bits, a bin is exact for fewer than 2^56 terms.
  static Type *getBinType(IRBuilderBase &B) { return B.getIntNTy(96); }

  static Total ofTerm(IRBuilderBase &B, Value *Term);

  /// In memory, a total has gpu::SumTotalBytes bytes. All zeros are no terms.
  static Total load(IRBuilderBase &B, Value *Address);
  void store(IRBuilderBase &B, Value *Address) const;
  static void storeWindow(IRBuilderBase &B, Value *Window, Value *Address);

  /// Move the window up to \p Higher, which is its join with another.
  void moveTo(IRBuilderBase &B, Value *Higher);

  /// The builder must be at the end of a block without a terminator.
  void add(IRBuilderBase &B, Total Other);

  /// The nearest number of type \p Ty, with ties to even.
  Value *round(IRBuilderBase &B, Type *Ty) const;

  /// Add the number of type \p Ty at \p Address as one more term, and replace
  /// it by the result.
  void finish(IRBuilderBase &B, Type *Ty, Value *Address);

  Value *Window;
  PerBin Bins;
};

/// The floating-point type \p Ty, for the name of a function.
std::string getFormatName(Type *Ty);

/// The function \p Name of \p M, which is always inlined. If it is new, \p Body
/// emits its code, apart from the return.
Function *getHelper(Module &M, const Twine &Name, ArrayRef<Type *> Parameters,
                    function_ref<void(IRBuilderBase &, Function &)> Body);

/// Likewise for a helper that takes two pointers, which \p Body gets.
Function *getFold(Module &M, const Twine &Name,
                  function_ref<void(IRBuilderBase &, Value *, Value *)> Body);

} // namespace llvm::omp::sums

#endif // LLVM_LIB_FRONTEND_OPENMP_OMPSUMTOTAL_H
