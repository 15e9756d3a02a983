//===- Limits.cpp - Launches that a GPU refuses ---------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Limits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::omp::target::vgpu;

static Error checkSharedMemory(const Launch &Request) {
  // NVIDIA's larger sizes need a setting that the CUDA plugin does not make,
  // and are only for dynamic shared memory.
  const uint64_t Limit = (Request.Kind.IsAMDGPU ? 64 : 48) << 10;
  const uint64_t Static = Request.Code.StaticSharedSize;
  if (Static + Request.SharedSize <= Limit)
    return Error::success();
  if (!Request.SharedSize)
    return createStringError("impossible launch: " + Twine(Static) +
                             " bytes of static shared memory; the limit is " +
                             Twine(Limit));
  return createStringError("impossible launch: " + Twine(Request.SharedSize) +
                           " bytes of dynamic shared memory and " +
                           Twine(Static) + " of static; the limit is " +
                           Twine(Limit) + " in all");
}

Error omp::target::vgpu::checkLimits(const Launch &Request) {
  auto Refuse = [](StringRef What, const Dimensions &D, const Twine &Limit) {
    return createStringError("impossible launch: " + Twine(D[0]) + " x " +
                             Twine(D[1]) + " x " + Twine(D[2]) + " " + What +
                             "; the limit is " + Limit);
  };
  const bool IsAMDGPU = Request.Kind.IsAMDGPU;
  const Dimensions &Threads = Request.Threads;
  const Dimensions &Teams = Request.Teams;
  if (*max_element(Threads) > MaxTeamSize ||
      getVolume(Threads) - 1 >= MaxTeamSize)
    return Refuse("threads", Threads, Twine(MaxTeamSize) + " in all");
  if (getVolume(Threads) > Request.Code.MaxThreads)
    return Refuse("threads", Threads,
                  Twine(Request.Code.MaxThreads) +
                      ", which the kernel was compiled for");
  if (!IsAMDGPU && Threads[2] > 64)
    return Refuse("threads", Threads, "64 in the third dimension");
  for (size_t D = 0; D != 3; ++D) {
    // A dispatch packet counts the grid's threads in 32 bits.
    const uint32_t NVPTXLimit = D ? 0xFFFF : 0x7FFFFFFF;
    const uint32_t Limit = IsAMDGPU ? ~0U / Threads[D] : NVPTXLimit;
    if (Teams[D] - 1 >= Limit)
      return Refuse("teams", Teams,
                    Twine(Limit) + " in dimension " + Twine(D + 1));
  }
  return checkSharedMemory(Request);
}
