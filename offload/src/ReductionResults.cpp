//===- ReductionResults.cpp - Moving a kernel's results together ----------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReductionResults.h"
#include "PluginManager.h"
#include "device.h"

#include "Shared/EnvironmentVar.h"

#include <cstring>

using namespace llvm;
using llvm::omp::target::plugin::ScratchPoolTy;

/// The alignment that the block has, on any device. No item can get more.
static constexpr uint64_t MaxAlignment = 256;

static ScratchPoolTy &getScratch(DeviceTy &Device) {
  return Device.RTL->getDevice(Device.RTLDeviceID).getScratchPool();
}

static int report(Error Err) {
  if (!Err)
    return OFFLOAD_SUCCESS;
  REPORT("%s\n", toString(std::move(Err)).data());
  return OFFLOAD_FAIL;
}

static int acquire(DeviceTy &Device, ScratchPoolTy::KindTy Kind, uint64_t Size,
                   char *&Start) {
  auto Block = getScratch(Device).acquire(Kind, Size);
  if (Block)
    Start = Block->Start;
  return report(Block.takeError());
}

ReductionResultsTy::ReductionResultsTy(DeviceTy &Device,
                                       const KernelArgsTy &Args,
                                       AsyncInfoTy &AsyncInfo)
    : Device(Device), Args(Args), AsyncInfo(AsyncInfo) {
  for (uint32_t I = 0; I != Args.NumArgs; ++I) {
    if (!(Args.ArgTypes[I] & OMP_TGT_MAPTYPE_REDUCTION) ||
        !isPrivateToLaunch(I))
      continue;
    const uint64_t ItemSize = Args.ArgSizes[I];
    const uint64_t Offset =
        alignTo(Size, std::min(PowerOf2Ceil(ItemSize), MaxAlignment));
    Items.push_back(
        {I, static_cast<char *>(Args.ArgPtrs[I]), ItemSize, Offset});
    Size = Offset + ItemSize;
  }
}

bool ReductionResultsTy::isPrivateToLaunch(uint32_t Argument) const {
  constexpr int64_t Required = OMP_TGT_MAPTYPE_REDUCTION | OMP_TGT_MAPTYPE_TO |
                               OMP_TGT_MAPTYPE_FROM |
                               OMP_TGT_MAPTYPE_TARGET_PARAM;
  constexpr int64_t Harmless =
      OMP_TGT_MAPTYPE_IMPLICIT | OMP_TGT_MAPTYPE_ALWAYS;
  void *Variable = Args.ArgPtrs[Argument];
  const int64_t VariableSize = Args.ArgSizes[Argument];
  if ((Args.ArgTypes[Argument] & ~Harmless) != Required || VariableSize <= 0 ||
      PM->getRequirements() &
          (OMP_REQ_UNIFIED_SHARED_MEMORY | OMPX_REQ_AUTO_ZERO_COPY) ||
      Device.RTL->isRecordingOrReplaying())
    return false;

  // The variable must be mapped as usual if the kernel can reach it in another
  // way: through an argument that points to it, through a lambda that captures
  // it, or through a mapper, which may map anything.
  auto Overlaps = [&](void *Other, int64_t OtherSize) {
    const int64_t Distance =
        omp::target::getPtrDiff(/*End=*/Other, /*Begin=*/Variable);
    return Distance < VariableSize &&
           Distance > -std::max<int64_t>(OtherSize, 1);
  };
  for (uint32_t I = 0; I != Args.NumArgs; ++I) {
    if (Args.ArgMappers && Args.ArgMappers[I])
      return false;
    if (I != Argument && (Overlaps(Args.ArgPtrs[I], Args.ArgSizes[I]) ||
                          (Args.ArgTypes[I] & OMP_TGT_MAPTYPE_PTR_AND_OBJ &&
                           Overlaps(Args.ArgBasePtrs[I], sizeof(void *)))))
      return false;
  }

  return !Device.getMappingInfo()
              .getTgtPtrBegin(Variable, VariableSize, /*UpdateRefCount=*/false,
                              /*UseHoldRefCount=*/false)
              .isPresent();
}

int ReductionResultsTy::send() {
  if (Items.empty())
    return OFFLOAD_SUCCESS;
  static const UInt64Envar MaxHostBytes("LIBOMPTARGET_REDUCTION_HOST_BYTES",
                                        64);
  if (acquire(Device, ScratchPoolTy::KindTy::Host, Size, HostBlock) ||
      (Size > MaxHostBytes.get() &&
       acquire(Device, ScratchPoolTy::KindTy::Device, Size, DeviceBlock)))
    return OFFLOAD_FAIL;

  Bases.assign(Args.ArgBasePtrs, Args.ArgBasePtrs + Args.NumArgs);
  Types.assign(Args.ArgTypes, Args.ArgTypes + Args.NumArgs);
  for (const ItemTy &Item : Items) {
    std::memcpy(HostBlock + Item.Offset, Item.Variable, Item.Size);
    // The kernel takes the base of an array section, not its first element.
    void *&Base = Bases[Item.Argument];
    Base = (DeviceBlock ? DeviceBlock : HostBlock) + Item.Offset -
           omp::target::getPtrDiff(Item.Variable, Base);
    Types[Item.Argument] =
        OMP_TGT_MAPTYPE_LITERAL | OMP_TGT_MAPTYPE_TARGET_PARAM;
  }
  if (!DeviceBlock)
    return OFFLOAD_SUCCESS;
  return Device.submitData(DeviceBlock, HostBlock, static_cast<int64_t>(Size),
                           AsyncInfo);
}

int ReductionResultsTy::receive() {
  if (Items.empty())
    return OFFLOAD_SUCCESS;
  if (DeviceBlock && Device.retrieveData(HostBlock, DeviceBlock,
                                         static_cast<int64_t>(Size), AsyncInfo))
    return OFFLOAD_FAIL;

  AsyncInfo.addPostProcessingFunction([&Scratch = getScratch(Device),
                                       Items = Items, HostBlock = HostBlock,
                                       DeviceBlock = DeviceBlock] {
    for (const ItemTy &Item : Items)
      std::memcpy(Item.Variable, HostBlock + Item.Offset, Item.Size);
    if (DeviceBlock && report(Scratch.release(DeviceBlock)))
      return static_cast<int>(OFFLOAD_FAIL);
    return report(Scratch.release(HostBlock));
  });
  return OFFLOAD_SUCCESS;
}
