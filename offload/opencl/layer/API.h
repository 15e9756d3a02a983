//===- API.h - The calls that the layer answers -----------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OFFLOAD_OPENCL_LAYER_API_H
#define OFFLOAD_OPENCL_LAYER_API_H

#include "Driver.h"

namespace llvm::opencl {

// Each puts the functions of its file into the layer's dispatch table.
void interceptCreation(cl_icd_dispatch &Table);
void interceptBuilds(cl_icd_dispatch &Table);
void interceptProgramQueries(cl_icd_dispatch &Table);
void interceptKernels(cl_icd_dispatch &Table);

} // namespace llvm::opencl

#endif // OFFLOAD_OPENCL_LAYER_API_H
