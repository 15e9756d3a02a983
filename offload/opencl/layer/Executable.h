//===- Executable.h - Giving SPIR-V to the driver ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_EXECUTABLE_H
#define OFFLOAD_OPENCL_LAYER_EXECUTABLE_H

#include "Tools.h"

namespace llvm::opencl {

/// The state of a program on one of its devices.
struct DeviceBuild {
  cl_device_id Device;
  CodePtr Code = nullptr;
  cl_build_status Status = CL_BUILD_NONE;
  std::string Options = "";
  std::string Log = "";

  bool isRunnable() const {
    return Status == CL_BUILD_SUCCESS && Code->isReadyToRun();
  }
};

/// Have the driver build the executables of \p Builds as one program. Its log
/// goes to theirs. Returns null on failure.
cl_program buildWithDriver(cl_context Context, ArrayRef<DeviceBuild *> Builds);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_EXECUTABLE_H
