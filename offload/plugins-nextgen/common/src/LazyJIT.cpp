//===- LazyJIT.cpp - The JIT, loaded at its first use ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LazyJIT.h"
#include "PluginInterface.h"

#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;
using namespace llvm::omp::target;

static Expected<const JITLibrary &> loadJIT() {
  static const JITLibrary *const Library = []() -> const JITLibrary * {
    auto Found = loadLazyLibrary("libomptarget.jit.so", "OffloadJITLibrary");
    if (Found)
      return static_cast<const JITLibrary *>(*Found);
    // An error would only make the caller skip the image, without a word.
    errs() << "omptarget warning: code built with -fopenmp-target-jit cannot "
              "run on a GPU: "
           << toString(Found.takeError()) << '\n';
    return nullptr;
  }();
  if (!Library)
    return createStringError("the JIT is not available");
  return *Library;
}

Expected<BitcodeTarget> omp::target::readBitcodeTarget(StringRef Bitcode) {
  if (identify_magic(Bitcode) != file_magic::bitcode)
    return createStringError("the image is not bitcode");
  auto Library = loadJIT();
  if (!Library)
    return Library.takeError();
  return Library->ReadTarget(Bitcode).take();
}

Expected<const __tgt_device_image *>
LazyJIT::process(const __tgt_device_image &Image,
                 plugin::GenericDeviceTy &Device) {
  const StringRef Bytes(static_cast<const char *>(Image.ImageStart),
                        getPtrDiff(Image.ImageEnd, Image.ImageStart));
  if (identify_magic(Bytes) != file_magic::bitcode ||
      Device.Plugin.runsBitcode())
    return &Image;
  auto Library = loadJIT();
  if (!Library)
    return Library.takeError();
  std::call_once(IsCreated,
                 [&] { Compiler = Library->CreateCompiler(Architecture); });
  using Code = JITCompiler::Code;
  auto Link = [&](Code Output) -> Outcome<Code> {
    return Device.doJITPostProcessing(std::move(Output));
  };
  return Compiler->compile(Image, Device.getComputeUnitKind(), Link).take();
}
