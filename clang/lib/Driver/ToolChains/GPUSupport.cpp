//===- GPUSupport.cpp - Why a GPU cannot be compiled for ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GPUSupport.h"
#include "clang/Basic/Cuda.h"
#include "clang/Driver/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/TargetParser/NVPTXProcessors.h"

using namespace clang;
using namespace clang::driver;
using llvm::VersionTuple;

static void report(const Driver &D, const Twine &Message) {
  D.Diag(D.getDiags().getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

/// Empty if there is nothing special to say about \p Chip.
static StringRef findObstacle(StringRef Chip) {
  const OffloadArch Known = StringToOffloadArch(Chip);
  if (Known == OffloadArch::UNKNOWN && llvm::NVPTX::getSMNumber(Chip))
    return "this compiler knows no such GPU; for one newer than sm_121, use "
           "'--offload-arch=sm_90 -fopenmp-target-jit'";
  if (!Chip.consume_front("gfx") || Chip.empty() ||
      !llvm::isDigit(Chip.front()))
    return "";
  if (Known == OffloadArch::UNKNOWN)
    return "the AMDGPU back end of LLVM 19 does not have this chip, and code "
           "for another does not run on it; use a later compiler for it, such "
           "as ROCm's, and name any other GPUs in '--offload-arch='";
  if (Chip.ends_with("-generic"))
    return "a generic target needs code object version 6, which the offload "
           "runtime does not load; name the chips in '--offload-arch='";
  if (Known < OffloadArch::GFX700)
    return "the chip has no flat addresses, which OpenMP needs; use gfx700 or "
           "a later one";
  return "";
}

bool driver::diagnoseUnsupportedGPU(const Driver &D, StringRef Arch) {
  const StringRef Chip = Arch.split(':').first;
  const StringRef Obstacle = findObstacle(Chip);
  if (!Obstacle.empty())
    report(D, "cannot offload to '" + Chip + "': " + Obstacle);
  return !Obstacle.empty();
}

/// The first release of CUDA that has the GPU, if that is later than 12.5, the
/// last that Clang can tell from its headers.
static VersionTuple getFirstRelease(StringRef Arch) {
  const unsigned SM = llvm::NVPTX::getSMNumber(Arch);
  if (SM == 88 || SM == 110)
    return VersionTuple(13, 0);
  if (SM == 103 || SM == 121 || Arch.ends_with("f"))
    return VersionTuple(12, 9);
  return SM >= 100 ? VersionTuple(12, 8) : VersionTuple();
}

/// The major version of CUDA that dropped the GPU, or zero.
static unsigned getDroppingRelease(StringRef Arch) {
  const unsigned SM = llvm::NVPTX::getSMNumber(Arch);
  if (SM < 30)
    return 9;
  if (SM < 35)
    return 11;
  if (SM < 50)
    return 12;
  // CUDA 13 calls sm_101 sm_110.
  return SM < 75 || SM == 101 ? 13 : 0;
}

/// Ask the program itself: `--ptxas-path` may name one of another toolkit.
static std::optional<VersionTuple> getRelease(StringRef Assembler) {
  SmallString<128> Path;
  if (llvm::sys::fs::createTemporaryFile("ptxas-version", "txt", Path))
    return std::nullopt;
  const llvm::FileRemover Remover(Path);
  llvm::sys::ExecuteAndWait(Assembler, {Assembler, "--version"}, std::nullopt,
                            {StringRef(), Path.str(), StringRef()});
  const auto Output = llvm::MemoryBuffer::getFile(Path);
  VersionTuple Release;
  if (!Output ||
      Release.tryParse(
          (*Output)->getBuffer().split("release ").second.split(',').first))
    return std::nullopt;
  return Release;
}

void driver::checkPTXAssembler(const Driver &D, StringRef Assembler,
                               StringRef Arch) {
  const VersionTuple First = getFirstRelease(Arch);
  const unsigned Dropping = getDroppingRelease(Arch);
  if (First.empty() && !Dropping)
    return;
  const std::optional<VersionTuple> Release = getRelease(Assembler);
  if (!Release)
    return;
  auto Refuse = [&](const Twine &Reason, const Twine &Wanted) {
    report(D, "cannot compile for '" + Arch + "' with CUDA " +
                  Release->getAsString() + " (" + Assembler + "): " + Reason +
                  "; install CUDA " + Wanted + " and pass '--cuda-path='");
  };
  if (*Release < First)
    Refuse("the GPU is newer than that toolkit",
           First.getAsString() + " or later");
  else if (Dropping && Release->getMajor() >= Dropping)
    Refuse("CUDA " + Twine(Dropping) + " dropped the GPU", Twine(Dropping - 1));
}
