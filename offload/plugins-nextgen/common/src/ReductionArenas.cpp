//===- ReductionArenas.cpp - Memory for private copies --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReductionArenas.h"

#include "PluginInterface.h"

using namespace llvm;
using namespace llvm::omp::target::plugin;

Error ReductionArenasTy::attach(GenericDeviceTy &Device, DeviceImageTy &Image) {
  GenericGlobalHandlerTy &Globals = Device.Plugin.getGlobalHandler();
  for (const char *Kind : {"reduction_arena_teams", "reduction_arena_parallel",
                           "reduction_arena_loop", "sum_arena_teams",
                           "sum_arena_parallel", "sum_arena_loop"}) {
    const std::string Name = std::string("__omp_") + Kind;
    if (!Globals.isSymbolInImage(Device, Image, Name))
      continue;
    void *&Arena = Arenas[Name];
    if (!Arena) {
      const UInt64Envar Capacity("LIBOMPTARGET_REDUCTION_MEMORY", 256 << 20);
      ReductionArenaTy Header = {
          std::min(Capacity.get(), ReductionArenaTy::MaxCapacity - 1), 0, 0};
      // With less memory, reductions run on fewer threads. With none, only a
      // kernel that needs some fails, and says so.
      while (Header.Capacity &&
             errorToBool(Device
                             .dataAlloc(sizeof(Header) + Header.Capacity,
                                        nullptr, TARGET_ALLOC_DEVICE)
                             .moveInto(Arena)))
        Header.Capacity /= 2;
      if (!Arena)
        continue;
      if (Error Err =
              Device.dataSubmit(Arena, &Header, sizeof(Header), nullptr))
        return Err;
    }
    if (Error Err = Globals.writeGlobalToDevice(
            Device, Image,
            GlobalTy(Name, sizeof(Arena), static_cast<void *>(&Arena))))
      return Err;
  }
  return Error::success();
}

Error ReductionArenasTy::deinit(GenericDeviceTy &Device) {
  for (const auto &Entry : std::exchange(Arenas, {}))
    if (Entry.second)
      if (Error Err = Device.dataDelete(Entry.second, TARGET_ALLOC_DEVICE))
        return Err;
  return Error::success();
}
