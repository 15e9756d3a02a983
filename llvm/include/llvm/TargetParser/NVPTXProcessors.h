//===- NVPTXProcessors.h - NVIDIA GPUs past the back end --------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX for one GPU can be assembled for any later one. So a GPU that is newer
// than the back end is served with the PTX of the last that it knows, and only
// ptxas and nvlink get its own name.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_TARGETPARSER_NVPTXPROCESSORS_H
#define LLVM_TARGETPARSER_NVPTXPROCESSORS_H

#include "llvm/ADT/StringRef.h"

namespace llvm::NVPTX {

/// The 90 of `sm_90` and of `sm_90a`, or zero if \p Processor is no such name.
inline unsigned getSMNumber(StringRef Processor) {
  unsigned Number = 0;
  if (!Processor.consume_front("sm_") || Processor.consumeInteger(10, Number) ||
      !(Processor.empty() || Processor == "a" || Processor == "f"))
    return 0;
  return Number;
}

/// The processor to write PTX for, to run it on \p Processor. That is the same
/// one if the back end knows it, or if there is no such GPU.
inline StringRef getPTXProcessor(StringRef Processor) {
  if (Processor == "sm_88")
    return "sm_87";
  switch (getSMNumber(Processor)) {
  case 100:
  case 101:
  case 103:
  case 110:
  case 120:
  case 121:
    return "sm_90";
  default:
    return Processor;
  }
}

} // namespace llvm::NVPTX

#endif // LLVM_TARGETPARSER_NVPTXPROCESSORS_H
