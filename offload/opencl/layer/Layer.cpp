//===- Layer.cpp - The entry points of the layer --------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The ICD loader calls these for each library that OPENCL_LAYERS names.
//
//===----------------------------------------------------------------------===//

#include "API.h"

#include <CL/cl_layer.h>

using namespace llvm::opencl;

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info Name, size_t Room, void *Value,
                                  size_t *Size) {
  Answer A{Room, Value, Size};
  if (Name == CL_LAYER_API_VERSION)
    return A.give<cl_layer_api_version>(CL_LAYER_API_VERSION_100);
  return Name == CL_LAYER_NAME ? A.giveText("OpenCL link layer")
                               : CL_INVALID_VALUE;
}

cl_int CL_API_CALL clInitLayer(cl_uint NumEntries, const cl_icd_dispatch *Next,
                               cl_uint *OurNumEntries,
                               const cl_icd_dispatch **Ours) {
  constexpr size_t EntrySize = sizeof(void *);
  constexpr size_t LastNeeded =
      offsetof(cl_icd_dispatch, clSetProgramSpecializationConstant);
  // Refuse a second call, as when OPENCL_LAYERS names the layer twice. Driver
  // would then hold the layer's own functions, which would recurse without end.
  if (!Next || !OurNumEntries || !Ours ||
      NumEntries <= LastNeeded / EntrySize || Driver.clBuildProgram)
    return CL_INVALID_VALUE;
  size_t Size = std::min(NumEntries * EntrySize, sizeof(Driver));
  std::memcpy(&Driver, Next, Size);

  static cl_icd_dispatch Table = Driver;
  interceptCreation(Table);
  interceptBuilds(Table);
  interceptProgramQueries(Table);
  interceptKernels(Table);
  *OurNumEntries = Size / EntrySize;
  *Ours = &Table;
  return CL_SUCCESS;
}
