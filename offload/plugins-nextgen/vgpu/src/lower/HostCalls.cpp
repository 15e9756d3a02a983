//===- HostCalls.cpp - Calls from device code into the machine ------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCalls.h"
#include "machine/Operations.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <mutex>

using namespace llvm;
using namespace llvm::omp::target::vgpu;

CallInst *omp::target::vgpu::emitFailure(IRBuilderBase &B,
                                         const Twine &Message) {
  std::string Text;
  if (const DebugLoc Place = B.getCurrentDebugLocation();
      Place && Place.getLine())
    Text = (Place->getFilename() + ":" + Twine(Place.getLine()) + ": ").str();
  // The text lives as long as the process, since the module holds no variables.
  static std::mutex Mutex;
  static StringSet<> &Texts = *new StringSet<>;
  const std::lock_guard<std::mutex> Lock(Mutex);
  const char *Saved = Texts.insert(Text + Message.str()).first->getKeyData();
  return callHost(B, ops::fail, getHostAddress(Saved, B.getPtrTy()));
}
