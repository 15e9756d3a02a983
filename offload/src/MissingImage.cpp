//===- MissingImage.cpp - Telling why a GPU goes unused -------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MissingImage.h"
#include "OffloadPolicy.h"
#include "PluginManager.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

/// The processor of machine code or of bitcode.
static std::string getTarget(MemoryBufferRef Image) {
  if (auto Target = expectedToStdOptional(
          omp::target::readBitcodeTarget(Image.getBuffer())))
    return Target->Processor;
  auto Object =
      expectedToStdOptional(object::ObjectFile::createObjectFile(Image));
  if (!Object)
    return "an unknown target";
  const StringRef Family = Triple::getArchTypeName((*Object)->getArch());
  return (*Object)->tryGetCPUName().value_or(Family).str();
}

/// Each image's architecture, with the reason if no plugin can read it.
static std::string describeImages(PluginManager &Manager,
                                  __tgt_bin_desc &Desc) {
  SmallVector<std::string> Names;
  for (DeviceImageTy &Image : Manager.deviceImages()) {
    const __tgt_device_image &Code = Image.getExecutableImage();
    const StringRef Bytes(
        static_cast<const char *>(Code.ImageStart),
        omp::target::getPtrDiff(Code.ImageEnd, Code.ImageStart));
    if (&Image.getBinaryDesc() != &Desc || Bytes.empty())
      continue;
    std::string &Name = Names.emplace_back(getTarget({Bytes, ""}));
    if (Error Err = Manager.plugins().begin()->checkELFImage(Bytes).takeError())
      Name += " (" + toString(std::move(Err)) + ")";
  }
  return join(Names, ", ");
}

static std::string getAdvice(StringRef GPU) {
  if (GPU.starts_with("gfx") && !AMDGPU::parseArchAMDGCN(GPU.split(':').first))
    return "the AMDGPU back end of LLVM 19 does not have this chip";
  return ("compile with --offload-arch=" + GPU).str();
}

void warnOfMissingImage(PluginManager &Manager, __tgt_bin_desc &Desc) {
  if (Manager.plugins().empty() || __kmpc_get_target_offload() == tgt_disabled)
    return;
  const std::string Images = describeImages(Manager, Desc);
  if (Images.empty())
    return;

  StringSet<> Seen;
  for (GenericPluginTy &Plugin : Manager.plugins()) {
    if (Error Err = Plugin.init()) {
      errs() << "omptarget warning: cannot use the " << Plugin.getName()
             << " driver: " << toString(std::move(Err)) << '\n';
      continue;
    }
    for (int32_t Id = 0; Id != Plugin.number_of_devices(); ++Id) {
      const std::string GPU =
          expectedToStdOptional(Plugin.getGPUArchitecture(Id)).value_or("");
      if (!GPU.empty() && Seen.insert(GPU).second)
        errs() << "omptarget warning: the " << GPU
               << " GPU is not used, because the device code is for " << Images
               << "; " << getAdvice(GPU) << '\n';
    }
  }
}
