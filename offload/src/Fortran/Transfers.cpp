//===- Transfers.cpp - Copying Fortran data -------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transfers.h"

#include "PluginManager.h"
#include "device.h"

#include "llvm/Support/xxhash.h"

#include <cstring>
#include <mutex>

using namespace fortran;
using namespace llvm;

/// An array without elements needs an address that is not null, or it would not
/// count as allocated. Any access to this one faults.
static constexpr uintptr_t NoElements = 256;

/// The hash of a descriptor without storage.
static constexpr uint64_t Unallocated = 0;

/// Whether one copy with the gaps costs less than a copy for each run.
static bool isDense(const DescriptorTy &Array) {
  constexpr int64_t MaxSpread = 16;
  return Array.getRange().size() <=
         MaxSpread * Array.getCount() * Array.ElementSize;
}

bool fortran::isMemoryShared() {
  return PM->getRequirements() &
         (OMP_REQ_UNIFIED_SHARED_MEMORY | OMPX_REQ_AUTO_ZERO_COPY);
}

PlaceTy TransfersTy::find(RangeTy Range) const {
  MappingInfoTy &Mappings = Device.getMappingInfo();
  auto Table = Mappings.HostDataToTargetMap.getExclusiveAccessor();
  const LookupResult Found =
      Mappings.lookupMapping(Table, Range.Begin, Range.size());
  HostDataToTargetTy *Entry = Found.TPR.getEntry();
  // An entry without references only waits for its last copy to complete.
  if (!(Found.Flags.IsContained || Found.Flags.ExtendsBefore ||
        Found.Flags.ExtendsAfter) ||
      !Entry->getTotalRefCount())
    return {};
  char *Begin = Range.Begin +
                static_cast<intptr_t>(Entry->HstPtrBegin -
                                      reinterpret_cast<uintptr_t>(Range.Begin));
  return {Entry, {Begin, Begin + (Entry->HstPtrEnd - Entry->HstPtrBegin)}};
}

void TransfersTy::forEachPlace(
    RangeTy Range, function_ref<void(const PlaceTy &)> Visit) const {
  while (!Range.empty()) {
    const PlaceTy Place = find(Range);
    if (!Place)
      return;
    Visit(Place);
    Range.Begin = Place.Range.End;
  }
}

char *TransfersTy::translate(char *Base, RangeTy Mapped) const {
  if (!Base)
    return nullptr;
  if (const PlaceTy Place = find(Mapped))
    return Place.toDevice(Base);
  if (isMemoryShared())
    return Base;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return Mapped.empty() ? reinterpret_cast<char *>(NoElements) : nullptr;
}

char *TransfersTy::allocate(int64_t Size) {
  return static_cast<char *>(AsyncInfo.getMemory().allocate(Size));
}

void TransfersTy::submit(const PlaceTy &Place, RangeTy Range, char *From) {
  const std::lock_guard<HostDataToTargetTy> Lock(*Place.Entry);
  HasFailed |= Device.submitData(Place.toDevice(Range.Begin), From,
                                 Range.size(), AsyncInfo, Place.Entry) ||
               Place.Entry->addEventIfNecessary(Device, AsyncInfo);
}

void TransfersTy::retrieve(const PlaceTy &Place, RangeTy Range, char *To) {
  const std::lock_guard<HostDataToTargetTy> Lock(*Place.Entry);
  void *Event = Place.Entry->getEvent();
  HasFailed |= (Event && Device.waitEvent(Event, AsyncInfo)) ||
               Device.retrieveData(To, Place.toDevice(Range.Begin),
                                   Range.size(), AsyncInfo, Place.Entry);
}

uint64_t TransfersTy::describe(const SlotTy &Slot, RangeTy Mapped,
                               char *Buffer) const {
  const DescriptorTy &Host = Slot.getDescriptor();
  const size_t Size = DescriptorTy::getSize(Slot.Rank, /*HasAddendum=*/false);
  std::memset(Buffer, 0, Slot.Range.size());
  std::memcpy(Buffer, &Host, Size);
  char *Base =
      Host.Rank != Slot.Rank
          ? nullptr
          : translate(Host.Base, Mapped.empty() ? Host.getRange() : Mapped);
  std::memcpy(Buffer, static_cast<void *>(&Base), sizeof(Base));
  return Base ? xxh3_64bits(StringRef(Buffer, Size)) : Unallocated;
}

void TransfersTy::attach(const SlotTy &Slot, RangeTy Mapped) {
  const PlaceTy Place = find(Slot.Range);
  if (!Place || !Place.Range.contains(Slot.Range))
    return;
  constexpr unsigned MaxRank = 15;
  char Buffer[DescriptorTy::getSize(MaxRank, /*HasAddendum=*/true)];
  const uint64_t Hash = describe(Slot, Mapped, Buffer);

  // A DECLARE TARGET variable starts without storage, and may have got some
  // from a kernel since. Only a change on the host replaces that.
  FortranStateTy &State = Place.Entry->getFortranState();
  const auto [Known, IsFirst] =
      State.Descriptors.try_emplace(Slot.Range.Begin, Unallocated);
  if (Known->second == Hash && (!IsFirst || Place.Entry->isDynRefCountInf()))
    return;
  Known->second = Hash;
  if (Hash == Unallocated)
    State.HoldsComponents = false;
  char *Copy = allocate(Slot.Range.size());
  std::memcpy(Copy, Buffer, Slot.Range.size());
  submit(Place, Slot.Range, Copy);
}

/// Call \p Visit for the runs of \p Array, as far as they lie in \p Present.
static void forEachRunIn(const DescriptorTy &Array, RangeTy Present,
                         function_ref<void(RangeTy)> Visit) {
  Array.forEachRun([&](RangeTy Run) {
    if (Run = Run.intersect(Present); !Run.empty())
      Visit(Run);
  });
}

void TransfersTy::send(const DescriptorTy &Array, bool MayFillGaps) {
  const RangeTy Whole = Array.getRange();
  const bool HasSlots = hasSlots(Array);
  forEachPlace(Whole, [&](const PlaceTy &Place) {
    const RangeTy Present = Whole.intersect(Place.Range);
    char *From = Present.Begin;
    if (HasSlots) {
      From = allocate(Present.size());
      std::memcpy(From, Present.Begin, Present.size());
      forEachSlot(Array, [&](const SlotTy &Slot) {
        if (Present.contains(Slot.Range))
          Place.Entry->getFortranState().Descriptors[Slot.Range.Begin] =
              describe(Slot, {}, From + (Slot.Range.Begin - Present.Begin));
      });
    } else if (MayFillGaps && isDense(Array)) {
      return submit(Place, Present, From);
    }
    forEachRunIn(Array, Present, [&](RangeTy Run) {
      submit(Place, Run, From + (Run.Begin - Present.Begin));
    });
  });
}

/// Copy the elements of \p Array in \p Present from \p Buffer, but for their
/// descriptors and \p Kept.
static void unpack(const DescriptorTy &Array, RangeTy Present, char *Buffer,
                   ArrayRef<RangeTy> Kept) {
  auto Keep = [&](RangeTy Range) {
    if (Range = Range.intersect(Present); !Range.empty())
      std::memcpy(Buffer + (Range.Begin - Present.Begin), Range.Begin,
                  Range.size());
  };
  for_each(Kept, Keep);
  forEachSlot(Array, [&](const SlotTy &Slot) { Keep(Slot.Range); });
  forEachRunIn(Array, Present, [&](RangeTy Run) {
    std::memcpy(Run.Begin, Buffer + (Run.Begin - Present.Begin), Run.size());
  });
}

void TransfersTy::receive(const DescriptorTy &Array, ArrayRef<RangeTy> Kept) {
  const RangeTy Whole = Array.getRange();
  const bool NeedsBuffer =
      hasSlots(Array) || (Array.hasGaps() && isDense(Array)) ||
      any_of(Kept, [&](RangeTy Range) { return Range.overlaps(Whole); });
  forEachPlace(Whole, [&](const PlaceTy &Place) {
    const RangeTy Present = Whole.intersect(Place.Range);
    if (!NeedsBuffer)
      return forEachRunIn(Array, Present, [&](RangeTy Run) {
        retrieve(Place, Run, Run.Begin);
      });
    char *Buffer = allocate(Present.size());
    retrieve(Place, Present, Buffer);
    AsyncInfo.addPostProcessingFunction(
        [&Array, Present, Buffer, Kept = to_vector(Kept)] {
          unpack(Array, Present, Buffer, Kept);
          return OFFLOAD_SUCCESS;
        });
  });
}
