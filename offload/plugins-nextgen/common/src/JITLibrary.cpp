//===- JITLibrary.cpp - The entry of the JIT's library --------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JITLibrary.h"
#include "JIT.h"
#include "JITBackEnd.h"

#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;
using namespace llvm::omp::target;

namespace {

class Compiler final : public JITCompiler {
public:
  explicit Compiler(Triple::ArchType Architecture) : Engine(Architecture) {}

  Outcome<const __tgt_device_image *>
  compile(const __tgt_device_image &Image, const std::string &Processor,
          function_ref<Outcome<Code>(Code)> Link) override {
    return Engine.compile(Image, Processor, [&](Code Output) {
      return Link(std::move(Output)).take();
    });
  }

private:
  JITEngine Engine;
};

} // namespace

static Outcome<BitcodeTarget> readTarget(StringRef Bitcode) {
  LLVMContext Context;
  auto M = getLazyBitcodeModule(MemoryBufferRef(Bitcode, ""), Context,
                                /*ShouldLazyLoadMetadata=*/true);
  if (!M)
    return M.takeError();
  return BitcodeTarget{Triple((*M)->getTargetTriple()).getArch(),
                       getTargetAttribute(**M, "target-cpu").str()};
}

static std::unique_ptr<JITCompiler>
createCompiler(Triple::ArchType Architecture) {
  return std::make_unique<Compiler>(Architecture);
}

extern "C" [[gnu::visibility("default")]] const JITLibrary OffloadJITLibrary = {
    readTarget, createCompiler};
