//===- Tools.h - Compiling and linking for a device -------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each step runs in a process of its own. A driver may have loaded another LLVM
// under the same name as ours, and a crash must not end the application.
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_TOOLS_H
#define OFFLOAD_OPENCL_LAYER_TOOLS_H

#include "Binary.h"
#include "Device.h"
#include "Options.h"

#include <memory>

namespace llvm::opencl {

/// What a program has for one device.
struct DeviceCode : Binary {
  /// Code is a module as the application gave it, which we have not linked.
  bool IsBare = false;

  bool isReadyToRun() const {
    return Kind == BinaryKind::Executable && !IsBare;
  }
};
using CodePtr = std::shared_ptr<const DeviceCode>;

/// The result of a step. It has no code if the step failed.
struct Outcome {
  CodePtr Code;
  std::string Log;
};

struct EmbeddedHeader {
  std::string Name;
  std::string Source;
};

Outcome compileSource(const DeviceProfile &Device, StringRef Source,
                      ArrayRef<EmbeddedHeader> Headers,
                      const CompileOptions &Options);

/// Link \p Inputs into code of the given \p Kind. An object is made from one
/// input, which is how SPIR-V is compiled.
Outcome linkCode(const DeviceProfile &Device, ArrayRef<CodePtr> Inputs,
                 BinaryKind Kind, const LinkOptions &Options = {});

enum class Verdict { Valid, Invalid, ForAnotherTarget };

/// Check bitcode or SPIR-V that the application gave as it is, and not in the
/// format of Binary.h, whose checksum would show damage.
Verdict judgeModule(const DeviceProfile &Device, StringRef Module);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_TOOLS_H
