//===- Driver.cpp - The functions of the driver below ---------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

// clInitLayer fills this in, before the loader calls anything else.
cl_icd_dispatch llvm::opencl::Driver;
