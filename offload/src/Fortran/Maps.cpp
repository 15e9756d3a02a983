//===- Maps.cpp - Mapping Fortran data ------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only at run time is it known what a Fortran list item covers: it may have
// gaps, and its elements may own further arrays. So Flang passes a
// descriptor, from which a directive finds its pieces. It then counts
// references to their storage as for any other map, copies them, and points the
// device's descriptors at the device's storage.
//
// An allocatable component is mapped with its parent. A pointer's target is
// not, but the pointer is attached whenever either is mapped and the other is
// present. Mapping a component's storage does not map the parent.
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "Pieces.h"

#include "../private.h"
#include "PluginManager.h"
#include "device.h"

#include "llvm/ADT/MapVector.h"

#include <cinttypes>
#include <mutex>

using namespace fortran;
using namespace llvm;

/// Makes each directive's steps one change of the mapping table, and guards the
/// entries' FortranStateTy. It is not held while copies complete.
static std::mutex Mutex;

static int fail(const PieceTy &Piece, const char *Reason) {
  const SourceInfo Info(Piece.Name);
  MESSAGE("%s:%d: '%s' %s", Info.getFilename(), Info.getLine(), Info.getName(),
          Reason);
  return OFFLOAD_FAIL;
}

static int checkPresent(const PiecesTy &Pieces, const TransfersTy &Transfers) {
  for (const PieceTy &Piece : Pieces.all())
    if (Piece.Type & OMP_TGT_MAPTYPE_PRESENT && !Piece.Range.empty() &&
        !isMemoryShared() && !Transfers.find(Piece.Range))
      return fail(Piece, "is not on the device, which 'present' requires");
  return OFFLOAD_SUCCESS;
}

static void attachHolder(const PieceTy &Piece, TransfersTy &Transfers) {
  // A deferred construct may outlive its pointer, which is then not present.
  auto *Begin = reinterpret_cast<char *>(Piece.Holder);
  if (!Begin || !Transfers.find({Begin, Begin + sizeof(DescriptorTy)}))
    return;
  const uint8_t Rank = Piece.Holder->Rank;
  char *End = Begin + DescriptorTy::getSize(Rank, /*HasAddendum=*/false);
  if (Piece.Holder->HasAddendum && Transfers.find({Begin, End}).Range.End >=
                                       End + DescriptorTy::AddendumSize)
    End += DescriptorTy::AddendumSize;
  Transfers.attach({{Begin, End}, /*Name=*/"", Rank, /*IsAllocatable=*/false},
                   Piece.Range);
}

namespace {
/// Gives a directive's pieces their storage on the device.
class AllocatorTy {
public:
  AllocatorTy(DeviceTy &Device, const PiecesTy &Pieces,
              const TransfersTy &Transfers, AsyncInfoTy &AsyncInfo)
      : Device(Device), Pieces(Pieces), Transfers(Transfers),
        AsyncInfo(AsyncInfo), IsNew(Pieces.all().size()) {}

  /// Pieces that overlap, or are parts of one object, must keep their distance
  /// on the device. So they share a block. Each entry of the mapping table gets
  /// one reference, however many pieces it holds.
  int run();

  bool isNew(const PieceTy &Piece) const {
    return IsNew[&Piece - Pieces.all().begin()];
  }

private:
  struct ExtentTy {
    RangeTy Range;
    const PieceTy *Piece;
  };

  int check(ArrayRef<ExtentTy> Parts, RangeTy Block, const PlaceTy &Place);
  int allocate(ArrayRef<ExtentTy> Parts, RangeTy Block);

  DeviceTy &Device;
  const PiecesTy &Pieces;
  const TransfersTy &Transfers;
  AsyncInfoTy &AsyncInfo;
  SmallVector<bool, 16> IsNew;
  /// That of the block before, and whether this directive has made it.
  const HostDataToTargetTy *Entry = nullptr;
  bool IsEntryNew = false;
};
} // namespace

int AllocatorTy::run() {
  SmallVector<ExtentTy, 16> Extents;
  for (const PieceTy &Piece : Pieces.all()) {
    RangeTy Range = Piece.Range;
    if (Range.empty())
      continue;
    if (Piece.IsNamed)
      for (const PieceTy &Other : Pieces.named())
        if (Other.Origin == Piece.Origin && !Other.Range.empty())
          Range.include(Other.Range);
    Extents.push_back({Range, &Piece});
  }
  sort(Extents, [](const ExtentTy &Left, const ExtentTy &Right) {
    return std::tie(Left.Range.Begin, Left.Piece) <
           std::tie(Right.Range.Begin, Right.Piece);
  });

  for (ArrayRef<ExtentTy> Rest = Extents; !Rest.empty();) {
    RangeTy Block = Rest.front().Range;
    size_t Count = 1;
    for (; Count != Rest.size() && Block.overlaps(Rest[Count].Range); ++Count)
      Block.include(Rest[Count].Range);
    if (allocate(Rest.take_front(Count), Block))
      return OFFLOAD_FAIL;
    for (const ExtentTy &Part : Rest.take_front(Count))
      IsNew[Part.Piece - Pieces.all().begin()] = IsEntryNew;
    Rest = Rest.drop_front(Count);
  }
  return OFFLOAD_SUCCESS;
}

/// A block that is partly present cannot grow. That serves only for pieces that
/// no clause names, of which a kernel may use just the part that is there.
int AllocatorTy::check(ArrayRef<ExtentTy> Parts, RangeTy Block,
                       const PlaceTy &Place) {
  for (const ExtentTy &Part : Parts)
    if (Part.Piece->IsNamed ? !Place.Range.contains(Part.Piece->Range)
                            : !Place.Range.overlaps(Part.Piece->Range))
      return fail(*Part.Piece,
                  "cannot be mapped, since another part of the same storage "
                  "is on the device; map all of it at once");
  if (Place.Range.End < Block.End &&
      Transfers.find({Place.Range.End, Block.End}))
    return fail(
        *Parts.front().Piece,
        "is on the device in separate parts; map them in one directive");
  return OFFLOAD_SUCCESS;
}

int AllocatorTy::allocate(ArrayRef<ExtentTy> Parts, RangeTy Block) {
  const PlaceTy Place = Transfers.find(Block);
  if (Place && !Place.Range.contains(Block) && check(Parts, Block, Place))
    return OFFLOAD_FAIL;
  if (Place && Place.Entry == Entry)
    return OFFLOAD_SUCCESS;

  const PieceTy &First = *Parts.front().Piece;
  int64_t Types = 0;
  for (const ExtentTy &Part : Parts)
    Types |= Part.Piece->Type;
  // The block keeps its alignment within the object.
  constexpr uintptr_t MaxAlignment = 16;
  const auto Padding = static_cast<int64_t>(
      static_cast<uintptr_t>(Block.Begin - First.Origin) % MaxAlignment);
  MappingInfoTy &Mappings = Device.getMappingInfo();
  auto Table = Mappings.HostDataToTargetMap.getExclusiveAccessor();
  const TargetPointerResultTy Result = Mappings.getTargetPointer(
      Table, Block.Begin, First.Origin, Padding, Block.size(), First.Name,
      /*HasFlagTo=*/false, /*HasFlagAlways=*/false,
      /*IsImplicit=*/Place && !Place.Range.contains(Block),
      /*UpdateRefCount=*/!First.isLinked(), Types & OMP_TGT_MAPTYPE_CLOSE,
      /*HasPresentModifier=*/false, /*HasHoldModifier=*/false, AsyncInfo);
  Entry = Result.getEntry();
  IsEntryNew = Result.Flags.IsNewEntry;
  if (!Result.TargetPointer || (IsEntryNew && !Entry->TgtAllocBegin))
    return fail(First, "could not be given memory on the device");
  return OFFLOAD_SUCCESS;
}

/// Bring the descriptors in \p Piece up to date, which was present before.
static int attachComponents(const PieceTy &Piece, TransfersTy &Transfers) {
  const PlaceTy Place = Transfers.find(Piece.Range);
  bool IsMissing = false;
  forEachSlot(*Piece.Data, [&](const SlotTy &Slot) {
    if (!Piece.uses(Slot))
      return;
    IsMissing |= !Place.Range.contains(Slot.Range);
    Transfers.attach(Slot);
  });
  if (IsMissing && Place && Piece.Components && !Piece.Data->Rank)
    return fail(Piece, "is on the device without a component that this region "
                       "uses; map the whole variable");
  return OFFLOAD_SUCCESS;
}

int fortran::begin(DeviceTy &Device, const ItemListTy &List,
                   AsyncInfoTy &AsyncInfo) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  TransfersTy Transfers(Device, AsyncInfo);
  const PiecesTy Pieces(List, Transfers);
  AllocatorTy Allocator(Device, Pieces, Transfers, AsyncInfo);
  if (checkPresent(Pieces, Transfers) || Allocator.run())
    return OFFLOAD_FAIL;

  auto IsSent = [&](const PieceTy &Piece) {
    return Piece.Type & OMP_TGT_MAPTYPE_TO &&
           (Allocator.isNew(Piece) || Piece.Type & OMP_TGT_MAPTYPE_ALWAYS);
  };
  // The gaps of these may hold descriptors, so those are written afterwards.
  for (const PieceTy &Piece : Pieces.all())
    if (!Piece.IsExpanded && !Piece.Range.empty() && IsSent(Piece))
      Transfers.send(*Piece.Data, /*MayFillGaps=*/Allocator.isNew(Piece));
  for (const PieceTy &Piece : Pieces.all()) {
    if (!Piece.IsExpanded)
      continue;
    // New storage needs its descriptors even if it needs no values.
    if (IsSent(Piece) || Allocator.isNew(Piece))
      Transfers.send(*Piece.Data, /*MayFillGaps=*/false);
    else if (attachComponents(Piece, Transfers))
      return OFFLOAD_FAIL;
    if (const PlaceTy Place = Transfers.find(Piece.Range);
        Place && !(Piece.Type & OMP_TGT_MAPTYPE_IMPLICIT) &&
        Piece.Range.contains(Place.Range) && !Piece.Data->hasGaps())
      Place.Entry->getFortranState().HoldsComponents = true;
  }
  for (const PieceTy &Piece : Pieces.all())
    attachHolder(Piece, Transfers);
  return Transfers.hasFailed() ? OFFLOAD_FAIL : OFFLOAD_SUCCESS;
}

int fortran::end(ident_t *Loc, DeviceTy &Device, const ItemListTy &List,
                 AsyncInfoTy &AsyncInfo) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  TransfersTy Transfers(Device, AsyncInfo);
  const PiecesTy Pieces(List, Transfers);
  if (checkPresent(Pieces, Transfers))
    return OFFLOAD_FAIL;

  struct ReleaseTy {
    RangeTy Range;
    int64_t Types = 0;
  };
  SmallMapVector<HostDataToTargetTy *, ReleaseTy, 16> Releases;
  SmallVector<HostDataToTargetTy *, 16> Entries;
  for (const PieceTy &Piece : Pieces.all()) {
    const PlaceTy Place =
        Piece.Range.empty() ? PlaceTy() : Transfers.find(Piece.Range);
    Entries.push_back(Place.Entry);
    if (!Place)
      continue;
    Releases[Place.Entry].Range = Place.Range;
    Releases[Place.Entry].Types |= Piece.Type;
  }
  for (auto [Piece, Entry] : zip_equal(Pieces.all(), Entries))
    if (Entry && Piece.Type & OMP_TGT_MAPTYPE_FROM &&
        (Piece.Type & OMP_TGT_MAPTYPE_ALWAYS ||
         Entry->decShouldRemove(/*UseHoldRefCount=*/false,
                                Releases[Entry].Types &
                                    OMP_TGT_MAPTYPE_DELETE)))
      Transfers.receive(*Piece.Data, Pieces.getHoles(Piece));

  SmallVector<void *, 16> Begins;
  SmallVector<int64_t, 16> Sizes, Types;
  for (const auto &[Entry, Release] : Releases) {
    if (Release.Types & OMP_TGT_MAPTYPE_PTR_AND_OBJ)
      continue;
    Begins.push_back(Release.Range.Begin);
    Sizes.push_back(Release.Range.size());
    Types.push_back(Release.Types & OMP_TGT_MAPTYPE_DELETE);
  }
  if (targetDataEnd(Loc, Device, static_cast<int32_t>(Begins.size()),
                    Begins.data(), Begins.data(), Sizes.data(), Types.data(),
                    /*ArgNames=*/nullptr, /*ArgMappers=*/nullptr, AsyncInfo,
                    /*IsJoined=*/true))
    return OFFLOAD_FAIL;

  // A descriptor that stays must not point to storage that goes.
  for (const PieceTy &Piece : Pieces.all())
    if (!Piece.Range.empty() && !Transfers.find(Piece.Range))
      attachHolder(Piece, Transfers);
  return Transfers.hasFailed() ? OFFLOAD_FAIL : OFFLOAD_SUCCESS;
}

int fortran::update(DeviceTy &Device, const ItemListTy &List,
                    AsyncInfoTy &AsyncInfo) {
  const std::lock_guard<std::mutex> Lock(Mutex);
  TransfersTy Transfers(Device, AsyncInfo);
  const PiecesTy Pieces(List, Transfers);
  if (checkPresent(Pieces, Transfers))
    return OFFLOAD_FAIL;
  for (const PieceTy &Piece : Pieces.all()) {
    if (Piece.Range.empty())
      continue;
    if (Piece.Type & OMP_TGT_MAPTYPE_FROM) {
      Transfers.receive(*Piece.Data, Pieces.getHoles(Piece));
      continue;
    }
    Transfers.send(*Piece.Data, /*MayFillGaps=*/false);
    attachHolder(Piece, Transfers);
  }
  return Transfers.hasFailed() ? OFFLOAD_FAIL : OFFLOAD_SUCCESS;
}

void *fortran::getArgument(DeviceTy &Device, const ItemListTy &List,
                           int32_t Index, AsyncInfoTy &AsyncInfo) {
  const auto &Item = *static_cast<const ItemTy *>(List.Items[Index]);
  if (List.Types[Index] & OMP_TGT_MAPTYPE_LITERAL)
    return Item.Data.Base;
  // Other sections of an array may be present beside the one that is named.
  RangeTy Mapped = Item.Data.getRange();
  for (int32_t I = 0;
       I != List.Count && List.Types[Index] & OMP_TGT_MAPTYPE_IMPLICIT; ++I) {
    const auto *Named = static_cast<const ItemTy *>(List.Items[I]);
    if ((List.Types[I] & (OMP_TGT_MAPTYPE_FORTRAN | OMP_TGT_MAPTYPE_IMPLICIT |
                          OMP_TGT_MAPTYPE_LITERAL)) ==
            OMP_TGT_MAPTYPE_FORTRAN &&
        Named->Origin == Item.Origin && Named->Data.getCount())
      Mapped = Named->Data.getRange();
  }
  return TransfersTy(Device, AsyncInfo).translate(Item.Data.Base, Mapped);
}

/// For `use_device_addr`: how far the device's copy of \p Item is from the
/// host's. Zero if it has none.
EXTERN int64_t __tgt_fortran_device_offset(int64_t DeviceId,
                                           const ItemTy *Item) {
  if (!Item->Origin || checkDeviceAndCtors(DeviceId, /*Loc=*/nullptr))
    return 0;
  auto Device = PM->getDevice(DeviceId);
  if (!Device)
    FATAL_MESSAGE(DeviceId, "%s", toString(Device.takeError()).c_str());
  AsyncInfoTy AsyncInfo(*Device);
  const PlaceTy Place =
      TransfersTy(*Device, AsyncInfo).find(Item->Data.getRange());
  return Place ? Place.toDevice(Item->Origin) - Item->Origin : 0;
}
