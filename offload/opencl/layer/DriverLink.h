//===- DriverLink.h - Links with the driver's own code ----------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_DRIVERLINK_H
#define OFFLOAD_OPENCL_LAYER_DRIVERLINK_H

#include "Program.h"

namespace llvm::opencl {

/// Have the driver compile \p P again, with the last options and headers.
///
/// Only the driver can link a binary of its own. Our IR would not do as the
/// other input, since the driver's compiler may pass arguments in another way.
/// Returns null if \p P has no source or IL, or does not compile.
cl_program recompileWithDriver(Program &P, ArrayRef<cl_device_id> Devices);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_DRIVERLINK_H
