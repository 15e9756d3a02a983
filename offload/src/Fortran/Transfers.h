//===- Transfers.h - Copying Fortran data -----------------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_FORTRAN_TRANSFERS_H
#define OMPTARGET_FORTRAN_TRANSFERS_H

#include "Components.h"

#include "OpenMP/Mapping.h"

namespace fortran {

/// Storage that is present on the device.
struct PlaceTy {
  HostDataToTargetTy *Entry = nullptr;
  RangeTy Range;

  explicit operator bool() const { return Entry; }
  char *toDevice(const char *Address) const {
    return reinterpret_cast<char *>( // NOLINT(performance-no-int-to-ptr)
        Entry->TgtPtrBegin + (Address - Range.Begin));
  }
};

/// Queues the copies of one directive. Storage that is not present is skipped.
///
/// A descriptor on the device is the host's, with the device's address of its
/// storage, or null if that is not present. It has no dynamic type, since the
/// tables of types are the host's. No copy back changes a descriptor.
class TransfersTy {
public:
  TransfersTy(DeviceTy &Device, AsyncInfoTy &AsyncInfo)
      : Device(Device), AsyncInfo(AsyncInfo) {}

  /// The first place that overlaps \p Range. For an empty range, the place that
  /// a pointer to there would match.
  PlaceTy find(RangeTy Range) const;

  /// The device's address for \p Base, which belongs to the same array as
  /// \p Mapped. Null if that is not present.
  char *translate(char *Base, RangeTy Mapped) const;

  /// If the descriptor in \p Slot is present, bring the device's up to date.
  /// \p Mapped, unless empty, is the part of its storage to look for.
  void attach(const SlotTy &Slot, RangeTy Mapped = {});

  /// With \p MayFillGaps, the device holds nothing between the elements yet.
  void send(const DescriptorTy &Array, bool MayFillGaps);

  /// The host keeps its own bytes in \p Kept.
  void receive(const DescriptorTy &Array, llvm::ArrayRef<RangeTy> Kept);

  bool hasFailed() const { return HasFailed; }

private:
  /// Write the device's version of \p Slot to \p Buffer, and return its hash.
  uint64_t describe(const SlotTy &Slot, RangeTy Mapped, char *Buffer) const;
  void forEachPlace(RangeTy Range,
                    llvm::function_ref<void(const PlaceTy &)> Visit) const;
  /// Memory that lasts until the copies are complete.
  char *allocate(int64_t Size);
  void submit(const PlaceTy &Place, RangeTy Range, char *From);
  void retrieve(const PlaceTy &Place, RangeTy Range, char *To);

  DeviceTy &Device;
  AsyncInfoTy &AsyncInfo;
  bool HasFailed = false;
};

/// Whether the device can use the host's addresses.
bool isMemoryShared();

} // namespace fortran

#endif // OMPTARGET_FORTRAN_TRANSFERS_H
